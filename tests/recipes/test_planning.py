"""The agenda in MTTOD's input, and the acts that are planned from it."""

from dataclasses import replace

import hypothesis
import pytest
from hypothesis import strategies as st

from jtod.config.loading import build
from jtod.corpora.multiwoz.facts import make_schema
from jtod.corpora.multiwoz.labels import read_user_acts
from jtod.dialogue import grammar
from jtod.dialogue.types import Act, Dialogue, Turn
from jtod.pipeline.preparation import new_recipe
from jtod.recipes.acts import planned_acts, said_acts
from jtod.recipes.agenda import NO_AGENDA, Agenda
from jtod.recipes.jobs import Decoded
from tests.fixtures import corpus_at, write_multiwoz

SCHEMA = make_schema(frozenset())
EAST = {"hotel": {"area": "east"}}
ASKS_PHONE = (Act("hotel", "request", "phone"),)


def acts(text):
    return grammar.parse_acts(grammar.read_markers(text), [*SCHEMA.domains, "general"])


DIALOGUE = Dialogue(
    "d",
    (
        Turn("in the east", "", "try [value_name] .", EAST, "hotel", acts("[hotel] [inform] name")),
        Turn("phone ?", "", "which day ?", EAST, "hotel", user_acts=ASKS_PHONE),
        Turn("the east , i said", "", "[value_name] is on [value_phone] .", EAST, "hotel"),
        Turn("and west ?", "", "yes .", {"hotel": {"area": "west"}}, "hotel"),
        Turn("bye", "", "bye", {"hotel": {"area": "west"}}, "general"),
    ),
    {},
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_at(write_multiwoz(tmp_path_factory.mktemp("planning") / "woz"))


@pytest.fixture
def make(corpus):
    usual = {"agenda": True, "acts": "said", "belief": "changes", "history_turns": 0}
    return lambda **settings: new_recipe(
        build({f"recipe.{name}": value for name, value in (usual | settings).items()}), corpus
    )


def text(recipe, ids):
    return " ".join(recipe.tokenizer.decode(ids))


def test_the_input_has_what_is_named_and_what_is_open(make, corpus):
    recipe = make()
    examples = recipe.examples(DIALOGUE, corpus.database)
    agendas = [
        text(recipe, e["input"]).split("[hotel]", 2)[-1].split("<bos_user>")[0] for e in examples
    ]
    assert [agenda.strip() for agenda in agendas] == [
        "",
        "[hotel] named",
        "[hotel] named request [value_phone]",
        "[hotel] named",
        "",  # the hotel that was named is in the east
    ]
    assert text(recipe, examples[1]["belief"]).endswith("[hotel] [hotel] request [value_phone]")


def test_a_live_dialogue_keeps_the_agenda_that_training_had(make, corpus):
    recipe = make()
    conversation = recipe.converse(corpus.database)
    for turn, example in zip(
        DIALOGUE.turns, recipe.examples(DIALOGUE, corpus.database), strict=True
    ):
        conversation.observe(turn.user)
        assert conversation.input_ids == example["input"]
        said = conversation.advance(Decoded([example["belief"], example["response"]], None))
        assert said.user_acts == turn.user_acts


def test_damage_forgets_only_what_the_turn_says_again(make, corpus):
    recipe = make(damage=0.999)
    examples, whole = (r.examples(DIALOGUE, corpus.database) for r in (recipe, make()))
    assert [a == b for a, b in zip(examples, whole, strict=True)] == [1, 1, 0, 1, 1]
    assert text(recipe, examples[2]["input"]).startswith(
        "<bos_belief> <eos_belief> [hotel] [hotel] request [value_phone] <bos_user>"
    )
    assert "[value_area] east" in text(recipe, examples[2]["belief"])


def test_acts_and_placeholders_weigh_more(make, corpus):
    recipe = make(act_weight=3)
    example = recipe.examples(DIALOGUE, corpus.database)[0]
    pairs = zip(example["response"], example["response_weights"], strict=True)
    heavy = [token for token, weight in pairs if weight == 3]
    assert text(recipe, heavy) == "[hotel] [inform] name <eos_act> [value_name]"
    assert set(example["response_weights"]) == {1, 3}


def test_a_reply_that_breaks_the_plan_is_written_again_from_planned_acts(make, corpus):
    recipe = make()
    asking = replace(DIALOGUE.turns[1], state=EAST, acts=acts("[general] [bye]"))
    example = recipe.examples(Dialogue("d", (asking,), {}), corpus.database)[0]
    conversation = recipe.converse(corpus.database)
    conversation.plans = True
    conversation.observe(asking.user)
    assert conversation.advance(Decoded([example["belief"], example["response"]], None)) is None
    assert conversation.next_request([]).prefix == example["belief"]
    prefix = conversation.next_request([example["belief"]]).prefix
    assert text(recipe, prefix).endswith("[hotel] [inform] name phone [general] [bye] <eos_act>")
    # There is no third pass, whatever the second wrote.
    assert conversation.advance(Decoded([example["belief"], example["response"]], None))


def test_a_reply_that_loops_until_it_is_cut_off_ends_before_the_loop(make):
    recipe = make()
    looping = grammar.read_markers(
        "it is [value_area] , [value_area] , [value_area] , [value_area]"
    )
    opening, closing = grammar.Marker("<bos_resp>"), grammar.Marker("<eos_resp>")
    cut, whole = (recipe.tokenizer.encode([opening, *looping, *end]) for end in ([], [closing]))
    assert recipe.read_response(cut)[1] == "it is [value_area] ,"
    assert recipe.read_response(whole)[1] == " ".join(looping)


NAMED = Agenda({"hotel": {"area": "east"}})
DAY = {"train": {"day": "monday", "departure": "ely"}}
ROUTE = {"train": DAY["train"] | {"destination": "diss", "leave": "09:00", "people": "2"}}
MORE = "[general] [reqmore]"
ASKS_REFERENCE = NO_AGENDA.heard([Act("train", "request", "reference")])


@pytest.mark.parametrize(
    ("given", "agenda", "state", "planned"),
    [
        ("[hotel] [inform] phone", NO_AGENDA, EAST, "[hotel] [inform] name phone"),
        ("[hotel] [inform] phone", NAMED, EAST, None),
        ("[hotel] [inform] phone", NAMED, {"hotel": {"area": "east", "day": "monday"}}, None),
        (
            "[hotel] [inform] phone",
            NAMED,
            {"hotel": {"area": "west"}},
            "[hotel] [inform] name phone",
        ),
        ("[hotel] [offerbooked]", NO_AGENDA, EAST, f"[hotel] [offerbooked] name reference {MORE}"),
        ("[hotel] [inform] choice area [request] stars", NO_AGENDA, EAST, None),
        (
            "[general] [bye]",
            NAMED.heard(ASKS_PHONE),
            EAST,
            "[hotel] [inform] phone [general] [bye]",
        ),
        ("[hotel] [inform] phone", NAMED.heard(ASKS_PHONE), EAST, f"[hotel] [inform] phone {MORE}"),
        (f"[train] [offerbooked] reference {MORE}", NO_AGENDA, ROUTE, None),
        ("[train] [request] day", ASKS_REFERENCE, ROUTE, f"[train] [offerbooked] reference {MORE}"),
        ("[taxi] [inform] car", NO_AGENDA, {}, f"[taxi] [inform] car {MORE}"),
        ("[train] [request] people", ASKS_REFERENCE, DAY, None),
        ("[train] [inform] id [offerbook]", NO_AGENDA, DAY, "[train] [request] destination"),
        ("[train] [inform] id [offerbook]", NO_AGENDA, ROUTE, None),
        ("[train] [inform] leave", Agenda({"train": {}}), ROUTE, "[train] [inform] id leave"),
    ],
)
def test_the_plan_adds_the_least_that_keeps_it(given, agenda, state, planned):
    found = planned_acts(acts(given), agenda, SCHEMA, state, lambda _: True)
    assert found == (planned and acts(planned))


def test_nothing_is_planned_about_an_entity_that_does_not_exist():
    agenda = NO_AGENDA.heard(ASKS_PHONE)
    assert planned_acts(acts("[hotel] [nooffer]"), agenda, SCHEMA, EAST, lambda _: False) is None


ACTS = st.lists(
    st.builds(
        Act,
        st.sampled_from(["hotel", "train", "taxi", "general"]),
        st.sampled_from(SCHEMA.intents),
        st.sampled_from(["", *SCHEMA.placeholders]),
    ),
    max_size=5,
    unique=True,
)


@hypothesis.given(ACTS, ACTS)
def test_planned_acts_keep_the_plan_and_lose_nothing_about_the_search(given, user_acts):
    arguments = NO_AGENDA.heard(user_acts), SCHEMA, EAST, lambda _: True
    if planned := planned_acts(given, *arguments):
        assert planned_acts(planned, *arguments) is None
        assert {act for act in given if act.slot and act.domain == "hotel"} <= set(planned)


@hypothesis.given(ACTS, st.sets(st.sampled_from(["name", "phone", "address", "reference"])))
def test_said_acts_give_a_detail_just_when_the_reply_does(given, shown):
    turn = Turn("", "", " ".join(map(grammar.placeholder, shown)), {}, "hotel", tuple(given))
    told = {act.slot for act in said_acts(turn, SCHEMA) if act.intent != "request"}
    assert told & {"name", "phone", "address", "reference"} == shown


@hypothesis.given(ACTS)
def test_user_acts_are_read_as_they_were_written(given):
    slotted = {act[:2] for act in given if act.slot}
    given = tuple(act for act in given if act.slot or act[:2] not in slotted)
    assert (
        grammar.parse_user_acts(grammar.write_user_acts(given), [*SCHEMA.domains, "general"])
        == given
    )


def test_multiwozs_user_acts_have_the_schemas_names():
    annotation = {
        "restaurant-request": [["post", "?"], ["price", "?"]],
        "restaurant-inform": [["area", "east"]],
        "general-thank": [["none", "none"]],
    }
    assert " ".join(grammar.write_user_acts(read_user_acts(annotation))) == (
        "[general] thank [restaurant] inform request [value_pricerange] [value_postcode]"
    )
