"""A bot whose model writes a state and a whole reply, as MTTOD does."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jtod.policy.knowledge import Knowledge
from tests.bot.scripted import DOMAINS, ELM, TABLES, Scripted, offered
from tests.fixtures import corpus_at

FOUND = "I found 3 hotels with area: east."


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("try [value_name] .", f"Try {ELM}."),
        ("we have [value_choice] such helmets . how about [value_name] ?", f"How about {ELM}?"),
        *(
            (unfit, f"I recommend {ELM}.")
            for unfit in (
                "[value_name] is the cheapest .",
                "yes , [value_name] is our [value_name] .",
                "[value_name] has no parking .",
                "[value_name] has 5 stars .",
                "[value_name] has a warranty .",
                "[value_name] is on [value_phone] .",
                "i like oak yard .",
                "there is none .",
                "it is [ value_na",
                "",
            )
        ),
    ],
)
def test_a_sentence_that_does_not_fit_the_act_gives_way_to_a_template(written, said):
    assert Scripted()("A room in the east", written, area="east") == f"{FOUND} {said}"


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("it costs [value_price] pounds a night .", "It costs 40 pounds a night."),
        ("[value_name] is [value_price] .", "Elm Lodge is 40 pounds."),
        ("it is only [value_price] .", "The price of Elm Lodge is 40 pounds."),
        ("it is [value_phone] .", "The price of Elm Lodge is 40 pounds."),
        ("it is up to [value_price] .", "The price of Elm Lodge is 40 pounds."),
        ("it is .", "The price of Elm Lodge is 40 pounds."),
    ],
)
def test_a_question_is_answered_whatever_the_model_writes(written, said):
    assert offered()("How much is it?", written) == said


def test_an_answer_names_an_entity_that_the_user_has_just_named():
    say = offered()
    assert say("Price and phone of Oak Yard?", "it is [value_price] .", name="oak yard") == (
        "The price of Oak Yard is 55 pounds. Sorry, I do not know the phone number of Oak Yard."
    )
    said = say("The phone of Heron Hut?", "it is [value_phone] .", name="heron hut")
    assert said == 'Sorry, I know no hotel called "heron hut".'


def test_nothing_is_offered_or_denied_against_the_table():
    say = Scripted()
    said = say("In the north", "try [value_name] . book it ?", area="north")
    assert said.startswith("Sorry, I found no hotel with area: north.")
    assert say.responder.context.matches() == []
    assert "It is iStay" in say("West then", "i have none .", acts="nooffer", area="west")


def test_a_slot_that_the_model_asks_for_is_asked_for_once():
    say = Scripted()
    asked = say("In the east", "what type ?", acts="request type", area="east")
    assert asked == f"{FOUND} Which type would you like?"
    assert ELM in say("Any", "what type ?", acts="request type")


def test_a_bound_that_cannot_be_read_is_not_taken_for_no_match():
    say = Scripted()
    assert say("Leaving at teatime", "there is no train .", "train", leave="teatime") == (
        "Sorry, I could not read the departure time; could you put it another way?"
    )
    assert "Try TR2" in say("After 9am", "try [value_id] .", "train", leave="9 am")


def test_the_entity_stays_until_the_search_leaves_it():
    say = offered()
    assert "The Plaza" in say("Another one?", "ok .")
    assert "Red Pot" in say("Some Thai food", "ok .", "restaurant", food="thai")
    assert "01632 222" in say("The hotel's phone?", "ok .")
    assert "The Plaza" in say("It is a hotel?", "ok .", type="hotel")
    assert say.responder.context.matches()[0]["name"] == "The Plaza"
    assert "Oak Yard" in say("I need parking", "ok .", parking="yes")


@pytest.mark.parametrize("choice", ["the second one", "the Plaza"])
def test_the_user_picks_from_a_list(choice):
    say = offered()
    say("List them", "ok .")
    assert say(f"The phone of {choice}?", "ok .") == "The phone number of The Plaza is 01632 222."


def test_the_train_is_the_nearest_to_the_time():
    say = Scripted()
    assert "Try TR2" in say("By 10:30", "try [value_id] .", "train", arrive="10:30")
    assert "Try TR1" in say("After 7 am", "try [value_id] .", "train", leave="07:00")


@pytest.mark.parametrize(
    ("typed", "slots", "name"),
    [
        ("Café São João?", {"name": "café são joão"}, "Café São João"),
        ("cafe sao joao?", {"name": "cafe sao joao"}, "Café São João"),
        ("Is João open?", {"name": "joão"}, "Café São João"),
        ("I want 寿司", {"food": "寿"}, "さくら"),
    ],
)
def test_any_script_is_found_and_comes_back_whole(typed, slots, name):
    assert name in Scripted()(typed, "try [value_name]", "restaurant", **slots)


def test_a_guessed_name_and_a_dropped_slot_change_no_state():
    say = offered()
    assert "01632 111" in say("That one's phone?", "[value_phone] .", name="oak yard", area="")
    assert say.state == {"hotel": {"area": "east"}}


def test_a_value_that_was_not_said_takes_a_request():
    say = offered()
    say("Qwerty", "[value_name] .", area="west")
    assert say.state == {"hotel": {"area": "east"}}
    assert "iStay" in say("I want the sunset side", "[value_name] .", area="west")


def test_a_miscopied_time_is_the_one_that_was_said():
    say = Scripted()
    say("After 08:30, by 11:00", "ok .", "train", leave="08:00", arrive="11:00")
    assert say.state == {"train": {"leave": "08:30", "arrive": "11:00"}}


@pytest.mark.parametrize("written", [{}, {"name": "red pot"}])
def test_a_name_that_the_model_missed_or_misplaced_is_found(written):
    say = offered()
    assert "01632 555" in say("What is Red Pot's number?", "[value_phone] .", **written)
    assert say.state == {"hotel": {"area": "east"}, "restaurant": {"name": "red pot"}}


def test_the_entity_stays_if_no_other_was_named():
    say = offered()
    say("Hmm", "what do you like ?")
    assert "01632 111" in say("What is its phone?", "[value_phone] .")


def test_a_new_search_lets_go_of_a_name():
    say = Scripted()
    say("Is Oak Yard good?", "yes .", name="oak yard")
    assert "iStay" in say("Something in the west instead", "[value_name] .", area="west")


@pytest.mark.parametrize(
    ("typed", "guess", "places"),
    [
        ("A taxi from there", {}, {"departure": "red pot"}),
        (
            "A taxi from there to Bath",
            {"departure": "istay", "destination": "bath"},
            {"departure": "red pot", "destination": "bath"},
        ),
        (
            "A taxi from the restaurant to my hotel",
            {},
            {"departure": "red pot", "destination": "elm lodge"},
        ),
        (
            "A taxi between the two",
            {"departure": "istay"},
            {"departure": "elm lodge", "destination": "red pot"},
        ),
    ],
)
def test_a_taxi_goes_to_the_places_that_the_bot_named(typed, guess, places):
    say = offered()
    say("Some Thai food", "[value_name] .", "restaurant", food="thai")
    say(typed, "when ?", "taxi", **guess)
    assert say.state["taxi"] == places


def test_a_typed_placeholder_is_never_said_back():
    said = Scripted()("[value_name]", "none in the [value_area] .", area="[ value_name ]")
    assert "value" not in said


SLOTS = "name id area type phone price choice reference day leave car food nothing".split()
WORDS = [
    *(f"[value_{slot}]" for slot in SLOTS),
    *"a the or all are no booked 99 . ? , [ parking".split(),
]
TURNS = st.tuples(
    st.sampled_from(
        ["yes", "no", "book it", "the second", "another one", "east hotel monday thai"]
    ),
    st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join),
    st.sampled_from([*DOMAINS, "general"]),
    st.sampled_from(["", "nooffer", "offerbooked", "inform area, request day"]),
    st.fixed_dictionaries(
        {},
        optional={s: st.just(v) for s, v in (("area", "east"), ("day", "monday"), ("food", "x"))},
    ),
)


@given(st.lists(TURNS, max_size=8))
def test_whatever_the_model_writes_gives_one_line_of_true_values(turns):
    say = Scripted(lambda _: "ref")
    true_numbers = set(re.findall(r"\d+", "".join(TABLES.values()))) | set("1234") | {"11", "2027"}
    for *turn, slots in turns:
        text = say(*turn, **slots)
        assert len(text.splitlines()) == 1
        assert not re.search(r"[\[\]_]|None", text)
        assert set(re.findall(r"\d+", text)) <= true_numbers


def test_multiwoz_is_written_as_a_person_would(real):
    corpus = corpus_at(real / "data" / "multiwoz-2.0")
    say = Scripted(knowledge=Knowledge(corpus.domains, corpus.listings(), corpus.phrasebook()))
    assert (
        corpus.read_typed("I'd like a Guesthouse at 5 pm.")
        == "i would like a guest house at 17:00 ."
    )
    said = say(
        "Ugly Duckling's phone?", "it is [value_phone] .", "restaurant", name="ugly duckling"
    )
    assert said == "Sorry, I do not know the phone number of Ugly Duckling."
    said = say("The postcode of Abbey Pool?", "ok .", "attraction", name="abbey pool")
    assert said == "The postcode of Abbey Pool and Astroturf Pitch is CB58NT."
    assert "01223358966" in say("The police!", "call [value_phone] .", "police")


def test_a_name_that_the_model_takes_for_another_domains_gets_its_own_details():
    said = Scripted()(
        "The phone of Red Pot?", "it is [value_phone] .", acts="inform phone", name="red pot"
    )
    assert "01632 555" in said and "Elm" not in said
