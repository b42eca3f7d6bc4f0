"""Wishes in other words than a table's, and labels that a model gets wrong or leaves out."""

from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy

from jtod.policy.encoder import FILES
from jtod.workdir import Workdir
from tests.bot.cars import CARS, CLASSES, FLATS, GAMES, PLANTS
from tests.bot.test_policy import after

FERN, BOSTON, OLD_MAN, JUST_ONE, UP = PLANTS.attributes["plant"]["name"].column.values


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("under [below:half an hour] or so", []),
        ("I have [at_most:half an hour]", ["Azul"]),
        ("nothing longer than an hour and a half", ["Azul", "Root"]),
        ("nothing [avoid:longer] than [is:an hour]", ["Azul"]),
        ("over [above:a couple of hours]", ["Risk 2"]),
        ("under a fiver", ["Azul", "Risk 2"]),
        ("under [below:£5] a day", ["Azul", "Risk 2"]),
        ("[at_least:8] out of [at_least:10] or better", ["Root"]),
        ("[is:80s strategy]", ["Risk 2"]),
        ("[at_least:2018] or [beyond:newer]", ["Root"]),
        ("we have [at_most:2 players]", ["Azul", "Risk 2"]),
        ("one that is not [avoid:sold out]", ["Root", "Risk 2"]),
        ("open after [detail:9pm]", ["Root"]),
        ("open in the [is:evening]", ["Risk 2", "Root"]),
        ("a [prefer:quick] one, [prefer:cheap] as possible", ["Azul", "Root"]),
    ],
)
def test_amounts_in_words_and_by_their_sense(message, names):
    assert after(GAMES, f"{message} <search>").names == names


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("any [is:cacti]?", [OLD_MAN, JUST_ONE]),
        ("over [is:a metre] [prefer:tall]", [BOSTON, UP]),
        ("for the [entity:kitchen]", [BOSTON, OLD_MAN]),
        ("a [is:hard] one", [FERN]),
        ("that won't [is:poison] my [not:cat]", [FERN, JUST_ONE, UP]),
        ("[is:non toxic]", [FERN, JUST_ONE, UP]),
        ("it can't be a [any:fern]", [OLD_MAN, JUST_ONE, UP]),
        ("no ferns", [OLD_MAN, JUST_ONE, UP]),
        ("I want no [not:ferns] or [is:cacti]", [UP]),
        ("I am allergic to [is:pollen]", [BOSTON, OLD_MAN]),
        ("[is:latex] free", [FERN, JUST_ONE, UP]),
    ],
)
def test_a_wish_keeps_its_sense(message, names):
    assert after(PLANTS, f"{message} <search>").names == names


@pytest.mark.parametrize(
    "message", ["one that won't upset my [not:cat]", "I worry that it is toxic to my [is:dog]"]
)
def test_it_asks_where_it_cannot_tell_which_way_a_wish_points(message):
    say = after(PLANTS, f"{message} <search>")
    assert say.last.text == "Do you want only plants with pet safe: yes?"
    assert not say.responder.context.state
    say("yes <affirm>")
    assert say.names == [FERN, JUST_ONE, UP]


@pytest.mark.parametrize(
    ("message", "word"),
    [
        ("do you have a triffid", "triffid"),
        ("a [is:fern] from Peru", "peru"),
        ("one with thorns", "thorns"),
    ],
)
def test_a_wish_that_is_dropped_is_named(message, word):
    assert f'nothing for "{word}"' in after(PLANTS, f"{message} <search>").last.text


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("Tell me about Just One <describe>", JUST_ONE),
        ("tell me about just one <describe>", JUST_ONE),
        ("do you have Up? <search>", UP),
        ("is [ask:old] man any good? <ask>", OLD_MAN),
        ("does the [entity:maidenhair tolerate] an [ask:office]? <ask>", FERN),
        ("and the [entity:maidenhair version]?", FERN),
    ],
)
def test_a_name_is_found_whatever_its_labels(message, name):
    assert after(PLANTS, "[entity:Boston Fern]", message).names == [name]


def test_a_name_that_the_table_lacks_gets_a_suggestion():
    say = after(PLANTS, "[entity:Boston Ivy]")
    assert say.last.text.endswith('called "boston ivy". Do you mean Boston Fern?')
    assert say("yes <affirm>").startswith("Here is Boston Fern")


def test_a_message_may_lean_on_the_last_one():
    say = after(PLANTS, "is the [entity:Boston Fern] [ask:pet safe]? <ask>")
    assert say("and [entity:Just One]?") == "Just One is pet safe."
    say("which [is:ferns] are? <search>")
    assert say.names == [FERN]
    similar = after(PLANTS, "[entity:Old Man]", "similar but [prefer:smaller] <search>")
    assert similar.names == [JUST_ONE]
    assert "Another is Boston" in after(PLANTS)("anything like the [entity:Maidenhair Fern]?")


def test_filters_are_kept_and_dropped_as_the_user_means():
    say = after(PLANTS, "a [is:fern] <search>", "[is:easy], I kill everything <search> <restart>")
    assert say.names == [BOSTON]
    say("never mind, show me [is:cacti] <search>")
    assert say.names == [OLD_MAN, JUST_ONE]
    say("anything [beyond:cheaper]? <search>"), say("a [is:palm] <search>")
    assert say.names == [UP]
    assert say("how many [topic:plants] in total? <list>") == "I have 5 plants."
    say("no [not:pollen] <search>"), say("[is:pollen] is fine after all <search>")
    assert not say.responder.context.state
    say = after(CARS, "under [below:£1000] <search>")
    assert say("a [is:Ford] <search>").startswith('To find any, I relaxed the filter on "price".')


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("[ask:pet safe]?", "Old Man is not pet safe."),
        ("[ask:pests]?", "For Old Man, pests are included."),
        ("is it for a [ask:hall]?", 'I see no "hall" in its entry. The rooms of Old Man are kitch'),
    ],
)
def test_a_cell_is_worded_by_its_columns_name(question, answer):
    assert after(PLANTS, "[entity:Old Man]")(f"{question} <ask>").startswith(answer)


def test_a_bookings_counts_may_be_in_words_and_a_repeated_question_has_a_reason():
    say = after(GAMES, "book [entity:Root] for [detail:Friday] <book>")
    assert say("whenever").startswith("Nothing is booked yet, as I did not catch")
    say("a fortnight")
    assert say("me and my wife").endswith("8 January 2027 (nights: 14, people: 2)?")
    assert say("make it [is:a week], just me <search>").endswith("(nights: 7, people: 1)?")


def test_a_real_word_is_no_slip():
    assert after(CARS, "a [is:focal] <search>", "a [is:fiesat] <search>").names == ["Fiesta Zetec"]
    known = replace(CARS, dictionary={"patrol"})
    assert 'nothing for "patrol"' in after(known, "a [is:patrol] <search>").last.text


def encode(texts):
    """Each of a few words is near some others, and all other texts are apart."""
    near = {"prickly": {"Cactus": 0.8}, "leafy": {"Fern": 0.7, "Palm": 0.7}}
    near |= {"stature": {"height": 0.6}, "harmless": {"pet safe": 0.7}}
    vectors = np.zeros((len(texts), 200))
    for vector, text in zip(vectors, texts, strict=True):
        for other, likeness in near.get(text, {text: 1}).items():
            vector[AXES.setdefault(other, len(AXES))] = likeness
    return vectors


AXES = {}


def test_unknown_words_are_taken_by_their_meaning_only_if_one_value_stands_out():
    known = replace(PLANTS, encode=encode)
    say = after(known, "something [is:prickly] <search>")
    assert say.last.text.startswith('I took "prickly" to mean "Cactus". I found 2 plants')
    assert say("its [ask:stature]? <ask>").endswith("may help. The height of Old Man is 30 cm.")
    said = after(known)("something [is:leafy] <search>")
    assert 'nothing for "leafy"' in said and "the choices of type are" in said
    assert after(known)("a [is:harmless] one <search>").endswith("with pet safe: yes?")


def test_a_workdir_keeps_its_own_copy_of_the_thesaurus(tmp_path):
    for name in FILES:
        (tmp_path / name).write_text("{}")
    safetensors.numpy.save_file({"w": np.ones(4, np.float32)}, tmp_path / FILES[-1])
    (workdir := Workdir(tmp_path / "run")).save_thesaurus(str(tmp_path))
    workdir.save_thesaurus("gone")
    assert safetensors.numpy.load_file(workdir.thesaurus / FILES[-1])["w"].dtype == np.float16


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("under [below:10%]", ["Harbour View", "Corn Exchange"]),
        ("over [above:8%]", ["Mill Yard"]),
        ("it must have [is:parking]", ["Corn Exchange", "Mill Yard"]),
        ("without [not:parking]", ["Harbour View"]),
    ],
)
def test_a_percentage_and_a_column_whose_cell_may_say_none(message, names):
    assert sorted(after(FLATS, f"{message} <search>").names) == sorted(names)


def test_words_about_the_matter_at_hand_start_no_other_search():
    say = after(FLATS, "tell me about [entity:Mill Yard] <describe>")
    assert "14%" in say("what is its [ask:alcohol content]? <ask>")
    assert "Harbour" not in say("book a [is:viewing] <book>")
    say("book it for [detail:Friday] <book>")
    assert "could be 00:00 or 12:00" in say("can we make it [is:12] instead <search>")
    assert "Goodbye" in after(FLATS)("that [is:settles] things, bye <search>")


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("[detail:4 February 2027] or later", ["Core Hour", "Night Lift"]),
        ("no later than [detail:4 February 2027]", ["Core Hour", "Early Flow"]),
        ("between [detail:1 February 2027] and [detail:1 March 2027]", ["Core Hour"]),
    ],
)
def test_a_bounded_date_is_a_wish_and_no_day_to_book(message, names):
    assert sorted(after(CLASSES, f"a class {message} <search>").names) == names
