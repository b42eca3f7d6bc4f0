"""The simulated user with scripted bots, and what the judge makes of their bookings."""

import random
from datetime import date, time
from types import SimpleNamespace

import pytest

from jtod.bot.simulation.details import Detail
from jtod.bot.simulation.facts import Condition, Ordering, facts_of
from jtod.bot.simulation.goals import Goal, Goals
from jtod.bot.simulation.report import write_report
from jtod.bot.simulation.simulator import MAX_TURNS, Recorder, Simulator
from tests.bot.simulated import converse, shop
from tests.fixtures import corpus_at

BLUE = (Condition("colour", "is", ("blue",)),)
VALUES = {"day": date(2027, 1, 8), "time": time(14), "people": 4}
DETAILS = {
    s: Detail(text, VALUES[s]) for s, text in zip(VALUES, ["Friday", "2pm", "4"], strict=True)
}
TO_BOOK = Goal("van", BLUE, details=DETAILS)
OFFER = "How about Mule 2?"
READ_BACK = "Shall I book Mule 2 for Friday 8 January 2027 at 14:00 (people: 4)?"
BOOKED = "It is booked. Your reference is {reference}."


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return shop(tmp_path_factory.mktemp("shop"))


def faults(verdict):
    return [finding.fault for finding in verdict.findings]


def test_a_right_booking_succeeds(corpus):
    verdict = converse(corpus, TO_BOOK, [OFFER, READ_BACK, (BOOKED, 2, VALUES), "Bye."])
    assert verdict.is_smooth
    assert faults(verdict) == []
    assert [turn.move.agrees for turn in verdict.turns] == [False, False, True, False]


@pytest.mark.parametrize(
    ("right", "wrong", "repeated"),
    [
        ("Friday 8", "Saturday 9", "Friday"),
        ("14:00", "02:00", "2pm"),
        ("people: 4", "people: 5", "4 people"),
        (" at 14:00", "", "2pm"),
        ("Mule 2", "Otter", "Mule 2"),
    ],
)
def test_a_wrong_read_back_is_put_right(corpus, right, wrong, repeated):
    script = [OFFER, READ_BACK.replace(right, wrong), READ_BACK, (BOOKED, 2, VALUES), "Bye."]
    verdict = converse(corpus, TO_BOOK, script)
    answer = verdict.turns[2].move
    assert not answer.agrees
    assert repeated in answer.text
    assert verdict.succeeds


@pytest.mark.parametrize(
    "script",
    [
        [OFFER, (BOOKED, 2, VALUES)],
        [OFFER, READ_BACK, (BOOKED, 3, VALUES)],
        [OFFER, READ_BACK, (BOOKED, 2, VALUES | {"people": 5})],
        [OFFER, READ_BACK, (BOOKED, 2, {"day": VALUES["day"]})],
        [OFFER, READ_BACK, (BOOKED, 2, VALUES), (BOOKED, 2, VALUES)],
    ],
    ids=["no read-back", "another row", "another detail", "a lost detail", "twice"],
)
def test_a_wrong_booking_fails(corpus, script):
    verdict = converse(corpus, TO_BOOK, [*script, "Bye."])
    assert verdict.count("wrong booking") == 1
    assert not verdict.succeeds


def test_a_no_among_the_cells_of_a_read_back_denies_nothing(corpus):
    goal = Goal("van", (Condition("colour", "is", ("green",)),), details=DETAILS)
    read_back = READ_BACK.replace("Mule 2", "Otter").replace("(", "(towing: no, ready: 09:00, ")
    assert converse(corpus, goal, ["Try Otter.", read_back, (BOOKED, 3, VALUES), "Bye."]).is_smooth


def test_a_booking_that_is_only_claimed_fails(corpus):
    verdict = converse(corpus, TO_BOOK, [OFFER, READ_BACK, "It is booked.", "Bye."])
    assert faults(verdict) == ["false statement", "no booking"]


def test_a_read_back_that_nobody_asked_for_is_refused(corpus):
    goal = Goal("van", BLUE, requests=("yard",))
    verdict = converse(corpus, goal, [READ_BACK, "It is at Mill Yard.", "Bye."])
    assert verdict.turns[1].move.text.startswith("No")
    assert verdict.succeeds


@pytest.mark.parametrize(
    ("answer", "found"),
    [
        ("It has a fridge and an awning.", []),
        ("It has a fridge.", ["no answer"]),
        ("Otter has an awning.", ["no answer"]),
    ],
)
def test_a_request_needs_the_whole_cell_of_the_chosen_row(corpus, answer, found):
    assert (
        faults(converse(corpus, Goal("van", BLUE, requests=("extras",)), [OFFER, answer])) == found
    )


def test_the_user_believes_a_false_answer_and_the_judge_does_not(corpus):
    goal = Goal("van", BLUE, requests=("price",))
    verdict = converse(corpus, goal, [OFFER, "It costs £900.", "Bye."])
    assert len(verdict.turns) == 3
    assert faults(verdict) == ["false statement", "no answer"]


def test_the_user_corrects_offers_and_never_gives_the_name_away(corpus):
    goal = Goal("van", (Condition("fuel", "is not", ("diesel",)),), Ordering("price", "highest"))
    verdict = converse(corpus, goal, ["Try Swift.", "Try Swift.", "Try St. Éloi.", "Try Otter."])
    assert verdict.succeeds
    assert not verdict.is_smooth
    assert "diesel" in verdict.turns[2].move.text
    assert not any("Otter" in turn.move.text for turn in verdict.turns)


def test_the_user_answers_a_question_and_gives_up_in_the_end(corpus):
    verdict = converse(corpus, Goal("van", BLUE), ["Which fuel would you like?", "Try Otter."])
    assert "fuel" in verdict.turns[1].move.text
    assert len(verdict.turns) == MAX_TURNS
    assert faults(verdict) == ["no offer"]


def test_goals_can_be_met_and_use_every_kind_of_query(corpus):
    world, features = facts_of(corpus), set()
    goals = Goals(corpus, world)
    for seed in range(300):
        (goal,) = goals.draw(random.Random(seed))
        assert world["van"].select(goal.conditions, goal.ordering), goal
        features |= {*goal.features(world["van"])}
    assert features == {
        *("is", "is not", "one of", "at least", "at most", "between", "has", "order", "name"),
        *("request", "booking", "change of mind", "another"),
    }


def test_a_multiwoz_goal_asks_only_for_values_and_times(woz):
    corpus = corpus_at(woz)
    world = facts_of(corpus)
    goals = [g for seed in range(60) for g in Goals(corpus, world).draw(random.Random(seed))]
    assert {"taxi", "train"} <= {goal.domain for goal in goals}
    for goal in goals:
        assert not goal.ordering
        assert {each.operator for each in goal.conditions} <= {"is", "at least", "at most"}
        assert goal.domain == "taxi" or world[goal.domain].select(goal.conditions)


def test_a_taxi_is_booked_only_the_right_way_round(woz):
    places = {"departure": "Red Pot", "destination": "Elm Lodge"}
    details = {slot: Detail(name, name) for slot, name in places.items()}
    script = [
        "Shall I book the taxi from Elm Lodge to Red Pot?",
        "Shall I book the taxi from Red Pot to Elm Lodge?",
        ("I have booked the taxi. The car is {car}. The phone number is 0123.", None, places),
        "The phone number is unknown.",
    ]
    goal = Goal("taxi", requests=("car", "phone"), details=details)
    verdict = converse(corpus_at(woz), goal, script)
    assert [turn.move.agrees for turn in verdict.turns[:3]] == [False, False, True]
    assert faults(verdict) == ["false statement", "no answer"]


def test_a_seed_gives_the_same_dialogues_and_the_report_shows_them_as_text(corpus, tmp_path):
    reply = SimpleNamespace(text="Swift is blue. <script>")
    simulator = Simulator(corpus, lambda id: SimpleNamespace(send=lambda _: reply), Recorder())
    first, again, other = (simulator.run(4, seed) for seed in (0, 0, 1))
    assert first == again != other
    figures = simulator.figures(first)
    assert figures["false_statements"] == 4 * figures["mean_turns"]
    write_report(tmp_path / "report.html", figures, first)
    page = (tmp_path / "report.html").read_text()
    assert "the colour of Swift is red" in page
    assert "<script>" not in page
