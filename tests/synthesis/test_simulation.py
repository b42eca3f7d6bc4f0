from dataclasses import replace

import pytest

from jtod.config import SynthesisConfig
from jtod.dialogue.targets import keywords, mentions
from jtod.dialogue.text import respace
from jtod.dialogue.types import GENERAL, Act, Dialogue, Source, Turn, chat_turn
from jtod.errors import UserError
from jtod.search.base import Search
from jtod.synthesis.faults import KnownValues, invents, repeats
from jtod.synthesis.insertion import find_insertion_points
from jtod.synthesis.personas import divided, read_personas
from jtod.synthesis.roles import Candidate, whole_sentences
from jtod.synthesis.simulation import Simulator
from jtod.synthesis.statistics import Synthesized, as_text, statistics
from jtod.synthesis.topics import Topics
from jtod.synthesis.words import speaks_of
from tests.fixtures import corpus_at
from tests.synthesis.stand_ins import Scripted, babble

CORPUS = corpus_at("example")
BIKE = {"bike": {"kind": "road"}}
BOTH = BIKE | {"cabin": {"area": "lake"}}
TOPICS = Topics(CORPUS.listings(), None)
NAME = CORPUS.listings()["bike"].rows[0]["name"]
DIALOGUE = Dialogue(
    "d",
    (
        Turn("a road bike, please.", "fine. is that all?", "", BIKE, "bike"),
        Turn("i apologize, what about a helmet?", f"{NAME} has one.", "", BIKE, "bike"),
        Turn("and a cabin by the lake.", "there are two.", "", BOTH, "cabin"),
        Turn("thank you.", "goodbye.", "", BOTH, GENERAL),
    ),
    {},
)
HONEY = "Bees make sweet honey from flowers."


class Bees(Search):
    def __call__(self, query):
        return [Source("Bee", "", HONEY)]


def simulate(setting, dialogues=(DIALOGUE,), seed=0, model=None, config=None, **jobs):
    simulator = Simulator(
        (model or Scripted(**jobs)).in_all_roles(),
        config or SynthesisConfig(),
        Bees("bees"),
        divided(["I keep bees."], {"train": dialogues}),
        KnownValues(CORPUS.database, dialogues),
        respace,
        seed,
    )
    points = [p for d in dialogues for p in find_insertion_points(d, setting, TOPICS, seed)]
    return simulator.simulate(points, lambda: None)


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("initial", [(0, None, "a road bike")]),
        ("transition", [(2, NAME, "a cabin by the lake")]),
        ("multiple", [(1, "bikes", None), (2, NAME, "a cabin by the lake"), (3, "cabins", None)]),
    ],
)
def test_each_setting_has_its_places_subjects_and_targets(setting, expected):
    points = find_insertion_points(DIALOGUE, setting, TOPICS, 0)
    phrases = [[topic and topic.phrase for topic in (p.subject, p.target)] for p in points]
    assert [(p.place, *own) for p, own in zip(points, phrases, strict=True)] == expected


def test_an_emergency_is_no_time_for_a_chat():
    robbed = Turn("i need the police.", "they are on their way.", "", {}, "police")
    dialogue = replace(DIALOGUE, turns=(robbed, DIALOGUE.turns[0]))
    for setting in ("initial", "multiple"):
        assert [p.target for p in find_insertion_points(dialogue, setting, TOPICS, 0)] == [None]


def test_one_domain_has_no_transition_and_no_chat_is_put_beside_another():
    short = replace(DIALOGUE, turns=DIALOGUE.turns[:2])
    assert not find_insertion_points(short, "transition", TOPICS, 0)
    turns = (DIALOGUE.turns[0], chat_turn("hi.", "hello.", BIKE), *DIALOGUE.turns[1:])
    points = find_insertion_points(replace(DIALOGUE, turns=turns), "multiple", TOPICS, 0)
    assert [point.place for point in points] == [3, 4]


@pytest.mark.parametrize("setting", ["initial", "transition", "multiple"])
def test_a_chat_goes_from_its_subject_to_its_target_and_ends_on_a_question(setting):
    dialogues = CORPUS.dialogues("train", 60)
    points = [p for d in dialogues for p in find_insertion_points(d, setting, TOPICS, 0)]
    outcomes = simulate(setting, dialogues)
    kept = [(p, o.turns) for p, o in zip(points, outcomes, strict=True) if o.result == "kept"]
    assert len(kept) > 5
    for point, turns in kept:
        assert len(turns) == point.length
        assert speaks_of(turns[0].user, point.subject.word if point.subject else "i keep bees")
        assert speaks_of(turns[-1].user, point.target.word) and turns[-1].system.endswith("?")


@pytest.mark.parametrize(("asked", "returns"), [("", True), ("kind", False)])
def test_the_transition_returns_to_a_question_that_the_chat_has_not_answered(asked, returns):
    acts = (Act("bike", "request", asked),)
    first = Turn("a bike, please.", "gladly , what do you have in mind ?", "", {}, "bike", acts)
    (outcome,) = simulate("multiple", [replace(DIALOGUE, turns=(first, DIALOGUE.turns[0]))])
    assert outcome.turns[-1].system.endswith(", what do you have in mind ?") == returns


def test_a_reply_keeps_its_knowledge_only_if_it_passes_it_on():
    (outcome,) = simulate("initial")
    first, *others = outcome.turns
    assert (first.query, first.knowledge) == ("bees", HONEY) and respace(HONEY) in first.system
    assert not any(turn.knowledge for turn in others)
    for told in ("bees are nice.", f"no {HONEY}", HONEY.replace("from", "from ten")):
        (outcome,) = simulate("initial", inform=lambda _, told=told: told)
        assert outcome.turns and not any(t.knowledge or "bees" in t.system for t in outcome.turns)


@pytest.mark.parametrize(
    "loser",
    [Candidate("lovely.", -1.1), Candidate("like archery with bees.", -0.5), Candidate("so?", 0)],
)
def test_the_candidate_that_follows_best_is_kept(loser):
    candidates = [loser, Candidate("busy bees.", -1.2), Candidate("rare bees.", -2), loser]
    (outcome,) = simulate("initial", reply=lambda _: candidates)
    assert "busy bees" in outcome.turns[0].system


def test_a_chat_is_cut_short_if_the_user_has_nothing_to_add():
    dialogues = CORPUS.dialogues("train", 8)
    usual, short = (
        {len(outcome.turns) for outcome in simulate("initial", dialogues, **jobs) if outcome.target}
        for jobs in ({}, {"continue": lambda _: ""})
    )
    assert (usual, short) == ({2, 3}, {2})


def test_a_chat_can_be_held_to_one_turn():
    (outcome,) = simulate("initial", config=SynthesisConfig(max_turns=1))
    (turn,) = outcome.turns
    assert turn.user.startswith("i keep bees") and "a road bike" in turn.user


def test_a_seed_gives_the_same_chats_whatever_the_batch_and_models_get_whole_batches():
    dialogues, model = CORPUS.dialogues("dev", 6), Scripted()
    together = simulate("multiple", dialogues, model=model)
    sizes = [len(batch) for batch in model.batches if batch[0].job.name == "plan"]
    assert sizes == [sum(bool(outcome.target) for outcome in together)]
    assert together == [outcome for d in dialogues for outcome in simulate("multiple", [d])]
    assert together != simulate("multiple", dialogues, seed=1)


@pytest.mark.parametrize(
    ("job", "text", "fault"),
    [
        ("plan", "get away.", "missed_target"),
        ("react", "very very nice, and very very nice, and so on.", "repeated"),
        ("react", "a cargo bike.", "contradicted"),
        ("reply", "...", "unfinished"),
        ("reply", "fine. User: thanks", "unfinished"),
        ("offer", "one.", "unfinished"),
        ("steer", "asks, can you book it?", "wrong_speaker"),
        ("steer", "asks, so please hurry.", "refused"),
        ("reply", "like my hobby.", "wrong_speaker"),
        ("reply", "like life in Paris.", "invented"),
    ],
)
def test_a_faulty_piece_is_tried_three_times_and_then_its_chat_is_dropped(job, text, fault):
    (outcome,) = simulate("initial", **{job: lambda _: text})
    assert (outcome.result, outcome.faults, outcome.turns) == ("dropped", [fault] * 3, [])


def test_the_transition_knows_nothing_that_the_user_has_yet_to_say():
    turn = Turn("a road bike and a cabin by the lake.", "fine.", "", BOTH, "bike")
    dialogues = [replace(DIALOGUE, turns=(turn,))]
    (outcome,) = simulate("initial", dialogues, offer=lambda _: "a road to the lake?")
    assert outcome.faults == ["invented"] * 3


def test_the_statistics_count_what_happened():
    lines = iter(["", babble(1)])
    retried = simulate("multiple", react=lambda _: next(lines))
    dropped = simulate("multiple", react=lambda _: "")
    splits = {"train": [retried, simulate("multiple", seed=1)], "dev": [dropped]}
    figures = statistics(
        {s: [Synthesized(DIALOGUE, o) for o in each] for s, each in splits.items()}
    )
    expected = {
        **{"dialogues": 3, "dialogues_with_chat": 2, "spots": 9, "chats": 2, "dropped": 1},
        **{"no_target": 2 / 3, "value_target": 1 / 3},
        **{"target_reached_first_try": 1 / 3, "target_reached": 2 / 3},
        **{"mean_chat_turns": 2, "mean_mode_switches": 4 / 3, "chat_turns": 4, "task_turns": 12},
        **{"distinct_utterances": 1, "grounded": 0},
    }
    assert {key: figures[key] for key in expected} == pytest.approx(expected, abs=1e-4)
    assert figures["failed_tries"]["unfinished"] == 4
    assert as_text(figures).splitlines()[2].split()[:5] == ["train", "2", "2.00", "4", "8"]


def test_how_words_are_matched():
    assert keywords("Yes, please! I was really hoping for a swimming pool.")[0] == "swimming pool"
    assert keywords("No, thank you. That is all.") == []
    assert mentions("go east .", "east") and not mentions("at least .", "east")
    assert speaks_of("I like Museums!", "the museum") and not speaks_of("my birthday", "birth")
    assert not invents("I stay at The Willows.", "willows") and invents("at 9:15", "at 9")


def test_what_counts_as_a_repeat_and_as_a_whole_sentence():
    assert repeats("I like it a lot, I like it a lot", [])
    assert repeats("Well, I do like tea!", ["i do like tea ."])
    assert not repeats("I do like coffee.", ["i do like tea ."])
    assert whole_sentences("It is 3.5 km. Nice! And the 2.") == "It is 3.5 km. Nice! And the 2."
    assert whole_sentences("Nice! It is 3.5") == "Nice!" and not whole_sentences("It is")


def test_held_out_dialogues_open_with_personas_that_training_lacks():
    every = read_personas(None)
    personas = divided(every, {"train": [DIALOGUE], "test": [replace(DIALOGUE, id="t")]})
    assert sorted([*personas["d"], *personas["t"]]) == sorted(every)
    assert len(personas["t"]) == len(every) // 5


def test_personas_are_lines_of_text(tmp_path):
    assert len(set(read_personas(None))) == len(read_personas(None)) > 100
    file = tmp_path / "personas.txt"
    file.write_text("\ufeffI keep  bees.\r\n\r\n I sing. \r\n")
    assert read_personas(str(file)) == ["I keep bees.", "I sing."]
    for content, cause in [("\n", "has no persona"), ("a" * 151, "at most 150 characters")]:
        file.write_text(content)
        with pytest.raises(UserError, match=cause):
            read_personas(str(file))
