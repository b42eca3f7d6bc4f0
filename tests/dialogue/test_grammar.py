from hypothesis import given
from hypothesis import strategies as st

from jtod.dialogue.grammar import (
    Marker,
    parse_acts,
    parse_state,
    read_markers,
    write_acts,
    write_reply,
    write_state,
)
from jtod.dialogue.types import Act

DOMAINS = ["bike", "cabin", "general"]
slots = st.sampled_from(["kind", "day", "name"])
values = st.sampled_from(["road", "two words", "[cabin]", "[value_day]", "<eos_belief>", "寿司"])
states = st.dictionaries(st.sampled_from(DOMAINS), st.dictionaries(slots, values, min_size=1))
acts = st.builds(Act, st.sampled_from(DOMAINS), st.sampled_from(["inform", "greet"]), slots)
markers = st.sampled_from(["[bike]", "[value_kind]", "[inform]", "<bos_db>", "[db_0]"]).map(Marker)


@given(states)
def test_a_state_reads_back_even_if_its_values_spell_markers(state):
    assert parse_state(write_state(state), DOMAINS) == state


@given(st.lists(acts))
def test_acts_read_back(some):
    assert parse_acts(write_acts(some), DOMAINS) == tuple(some)


@given(st.lists(markers | values))
def test_any_output_parses_to_known_domains(parts):
    assert set(parse_state(parts, DOMAINS)) <= {"bike"}
    assert {act.domain for act in parse_acts(parts, DOMAINS)} <= {"bike"}


def test_stray_words_are_passed_over_and_a_repeated_slot_is_replaced():
    text = "junk [value_day] x [bike] [value_kind] city [db_0] [value_kind] road bike [cabin] y"
    assert parse_state(read_markers(text), DOMAINS) == {"bike": {"kind": "road bike"}}


def test_a_greeting_is_its_own_group():
    written = write_acts([Act("general", "greet"), Act("general", "reqmore")])
    assert " ".join(written) == "[general] [greet] [general] [reqmore]"


def test_a_reply_is_cut_at_known_placeholders_only():
    parts = write_reply("[value_choice] nice [value_kind]s <eos_resp>", ["kind"])
    assert parts == ["[value_choice] nice", "[value_kind]", "s <eos_resp>"]
    assert [isinstance(part, Marker) for part in parts] == [False, True, False]
