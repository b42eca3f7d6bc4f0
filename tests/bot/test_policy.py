"""What a reader's bot says, given the labels that its model is trained to write."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jtod.policy.reading import INTENTS, ROLES
from tests.bot.cars import CARS, CLASSES, HALLS, PARK
from tests.bot.scripted import Calls, Labelled

FORDS = ["Fiesta Zetec", "Focus Edge", "Kuga Vignale"]


def after(knowledge, *messages, **options):
    say = Labelled(knowledge=knowledge, **options)
    for message in messages:
        say(message)
    return say


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("a car that is not [not:diesel] under [below:9k]", "Fiesta Zetec, Swift"),
        ("over [above:£15,000]", "Kuga Vignale, Swift"),
        ("between [at_least:£8,000] and [at_most:£12,000]", "Golf Life, Fiesta Zetec"),
        ("[at_least:8] to [at_most:12k]", "Golf Life, Fiesta Zetec"),
        ("[is:diesel] or [is:hybrid] [is:fords]", "Focus Edge, Kuga Vignale"),
        ("a [prefer:cheep] [is:auto]", "Focus Edge, Golf Match, Swift, Kuga Vignale"),
        ("[is:volkswagon golfs]", "Golf Life, Golf Match"),
        ("Do you have a [is:Golf]?", "Golf Life, Golf Match"),
        ("a [is:skoda]", "Fabia"),
        ("a [is:VW] in [is:red]", "Golf Life"),
        ("a [is:Ford] with [is:heated seats]", "Fiesta Zetec, Kuga Vignale"),
        ("[is:sat nav] and [is:air con]", "Golf Life"),
        ("a [is:ford] without [not:satnav]", "Fiesta Zetec"),
        ("under [below:15k miles]", "Kuga Vignale, Swift"),
        ("mileage over [above:90000]", "Focus Edge"),
        ("under [below:six grand]", "Focus Edge"),
        ("[at_least:2022] or newer", "Kuga Vignale, Swift"),
        ("older than [above:2016]", "Focus Edge"),
        ("no older than [at_most:2023]", "Swift"),
        ("less than [below:5 years] old", "Swift"),
        ("a [is:ford] around [about:8000]", "Fiesta Zetec, Focus Edge, Kuga Vignale"),
        ("a [is:ford], [prefer:lowest mileage]", "Kuga Vignale, Fiesta Zetec, Focus Edge"),
        ("a [is:ford], not too [avoid:old]", "Kuga Vignale, Fiesta Zetec, Focus Edge"),
        ("the [prefer:least expensive] [is:ford]", "Focus Edge, Fiesta Zetec, Kuga Vignale"),
    ],
)
def test_a_search_finds_exactly_its_rows(message, names):
    say = after(CARS, f"{message} <search>")
    assert say.names == names.split(", ")
    assert f"I found {len(say.names)} car" in say.last.text
    table, slots = CARS.listings["car"].table, say.responder.context.state["car"]
    assert sorted(table.rows[row]["name"] for row in table.search(slots)) == sorted(say.names)


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("in the [is:evening]", "Night Lift"),
        ("at the [is:weekend]", "Night Lift"),
        ("on [detail:Thursday]", "Core Hour"),
        ("before [below:9am]", "Early Flow"),
        ("after [above:5]", "Night Lift"),
        ("over [above:1 hour]", "Night Lift"),
        ("a [is:free] one", "Early Flow"),
        ("with [is:childcare]", "Core Hour"),
        ("in [is:February]", "Core Hour"),
        ("after [above:1 March]", "Night Lift"),
        ("for [is:beginners]", "Early Flow"),
    ],
)
def test_each_type_of_column_can_be_searched(message, name):
    assert after(CLASSES, f"{message} <search>").names == [name]


@pytest.mark.parametrize(
    ("messages", "first", "count"),
    [
        (["a [topic:cabin] for [at_least:six] by the [is:lake]"], "Reed House", 1),
        (["a [is:road] [topic:bike]", "not a [not:road] one"], "Badger", 17),
        (["anywhere except the [not:lake]"], "Pine Hollow", 15),
        (["at most [at_most:3 gears]"], "Pepper", 1),
        (["by the [is:lake] with [is:6 beds]", "one in the [is:orchard]?"], "Cider Loft", 1),
        (["[is:lake]", "[also:beach] is fine too"], "Otter Lodge", 5),
        (["[is:lake], [is:6 beds]", "any [any:area]"], "Reed House", 6),
        (["[is:lake], [is:6 beds]", "start over <restart> [is:river]"], "Millrace", 2),
    ],
)
def test_the_quickstart_is_searched(messages, first, count):
    names = after(PARK, *messages).names
    assert (names[0], len(names)) == (first, count)


def test_it_says_what_it_is_for():
    for message in ("Hello <greet>", "What can you do? <help>", "Tell me a joke <other>"):
        said = after(PARK)(message)
        assert "find and book a bike or a cabin" in said and "by area, beds or price" in said
    said = after(PARK)("Which [values:areas] are there? <ask>")
    assert all(area in said for area in ("lake", "forest", "orchard", "harbour"))


def test_the_cheapest_is_the_cheapest_and_a_cheaper_one_is_cheaper():
    say = after(CARS, "Do you have a [is:Ford]? <search>")
    said = say("Which is the [prefer:cheapest]? <search>")
    assert "Focus Edge (price: £5,200" in said and said.endswith("has the lowest price.")
    assert say("Anything [beyond:cheaper]? <search>").startswith(
        "Sorry, I found no car with make: Ford, price: under £5,200."
    )
    say = after(CARS, "a [is:Ford] <search>", "That is too [too:expensive] <search>")
    assert say.names == ["Focus Edge"]
    assert after(CLASSES, "[entity:Core Hour]", "anything [beyond:easier]").names == ["Early Flow"]


def test_questions_are_answered_with_units():
    say = after(PARK)
    assert say("[ask:How much] is the [entity:Badger]? <ask>") == "The price of Badger is 34 a day."
    assert say("How many [ask:gears] does it have, and [ask:where] is it? <ask>") == (
        "Badger has 21 gears. The depot of Badger is Mill Yard."
    )
    assert say("Is it a [ask:road] bike? <ask>") == "No, the kind of Badger is mountain."
    say = after(CLASSES, "[entity:Core Hour]")
    assert say("[ask:weight], [ask:childcare]? <ask>") == (
        "The weight of Core Hour is 4 kg. Core Hour has childcare."
    )


def test_it_says_what_it_does_not_know():
    say = after(PARK, "a [topic:cabin] by the [is:lake] <search>")
    assert say("the [ask:phone number] of [entity:Heron Hut] <ask>") == (
        'Sorry, I know no cabin called "heron hut".'
    )
    assert say("Is a [ask:helmet] included? <ask>").startswith('Sorry, I have no information on "h')
    say = after(CARS)
    said = say("a [is:purple] [is:Ford] with [is:5 doors] at [is:Northgate] <search>")
    assert all(gap in said for gap in ('"purple"', '"5 doors"', "cannot search by branch"))
    assert (say.names, say.responder.context.state) == (FORDS, {"car": {"make": "ford"}})


def test_it_lists_gives_more_compares_and_picks():
    say = after(CARS, "a [is:Ford] <search>")
    assert "Focus Edge" in (said := say("What else? <list> <more>")) and "Fiesta" not in said
    assert say("Another <more>").startswith("I have no other car with make: Ford.")
    assert all(name in say("List them <list>") for name in FORDS)
    assert (
        say("The [ask:colour] of the [entity:last] one?") == "The colour of Kuga Vignale is grey."
    )
    assert (
        say("And of the [entity:black] one, the [ask:year]?") == "The year of Focus Edge is 2015."
    )
    said = say("Compare the [entity:Fabia] and the [entity:Golf Life] <compare>")
    assert "£15,000" in said and "£11,500" in said and "petrol" not in said
    assert say("What [ask:colour] is the [entity:second] one?") == "The colour of Golf Life is red."
    assert say("Which is [prefer:newer]? <compare>").startswith("Of those, Fabia (year: 2021)")


def test_no_match_names_the_filter_and_leads_to_the_nearest_rows():
    say = after(CARS)
    said = say("a [is:hybrid] under [below:10k] <search>")
    assert said.startswith("Sorry, I found no car with fuel: hybrid, price: under £10,000.")
    assert "Without the filter on price, the nearest" in said or "on fuel" in said
    assert say.names == []
    assert say("yes <affirm>").startswith("I found") and say.names
    say = after(CARS, "under [below:£1000] <search>", "a [is:Ford] <search>")
    assert say.names == FORDS


def test_another_one_is_a_namesake():
    say = after(CARS)
    assert "yellow" in say("the [entity:Swift]")
    say("Another one <more>")
    assert say("[ask:colour]?") == "The colour of Swift is silver."


def test_a_booking_is_read_back_and_a_change_leaves_it_standing():
    say = after(PARK, "a [is:road] [topic:bike] <search>", book=(calls := Calls()))
    assert say("Book the [entity:second] one for [detail:Friday] <book>") == (
        "Shall I book Road King for Friday 8 January 2027?"
    )
    assert say("Yes, if it has a bell <affirm>").startswith("Shall I book") and not calls
    assert "I have booked" not in say("That sounds like a plan <defer>") and not calls
    say("Book it <book>")
    assert "Wednesday 27 January" in say("No, [is:Wednesday 27 January] <search>")
    say("Make it [detail:Friday]")
    assert "I have booked Road King" in say("Yes <deny>")
    assert say("Actually [detail:Saturday]").startswith(
        "Your booking of Road King for Friday 8 January 2027 still stands."
    )
    assert len(calls) == 1


def test_a_number_in_a_question_is_no_detail():
    say = after(CLASSES, "[entity:Core Hour]", "Book it <book>")
    assert say("Is it under [ask:15]? <ask>").endswith(
        "To book it, please tell me the number of people."
    )
    assert say("[detail:3]") == "Shall I book Core Hour (people: 3)?"


def test_a_reader_words_an_act_only_with_its_placeholders():
    say = after(PARK, "[entity:Badger]")
    assert say("[ask:price]?", "it costs [value_price] .") == "It costs 34 a day."
    assert say("[ask:price]?", "it costs [value_price] a night .").startswith("The price of Badger")


WORDS = "ford golf swift cheapest price 10k 2 one second friday purple heated under , ? march 5pm"
SPANS = st.tuples(
    st.sampled_from(["", *ROLES]), st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=3)
)
TURNS = st.tuples(
    st.lists(SPANS, min_size=1, max_size=4), st.sets(st.sampled_from(INTENTS), max_size=2)
)


@given(st.sampled_from([CARS, CLASSES, PARK]), st.lists(TURNS, max_size=6))
def test_any_labels_give_one_line_whose_matches_meet_the_filters(knowledge, turns):
    say = after(knowledge, book=(calls := Calls()))
    for spans, intents in turns:
        parts = [
            f"[{role}:{' '.join(words)}]" if role else " ".join(words) for role, words in spans
        ]
        text = say(" ".join([*parts, *(f"<{intent}>" for intent in sorted(intents))]))
        assert len(text.splitlines()) == 1 and "None" not in text
        policy = say.responder.context.policy
        search = policy.searches[policy.topic]
        assert search.pinned or search.meeting(search.filters)[search.candidates].all()
    assert not calls


def test_what_a_reader_overlooks_or_miscounts_is_mended():
    assert after(CARS, "I am a fan of Ford <search>").names == FORDS
    assert len(after(PARK, "a [is:road] one", "[is:two] [topic:bikes]").names) == 3
    say = after(PARK, "the [topic:bike] with the [prefer:most gears]", "and the [prefer:fewest]?")
    assert say.names[0] == "Pepper"
    assert say("First, its gears? <ask>") == say("[entity:First], its [ask:gears]? <ask>")
    assert "heron hut" in say("Tell me about [entity:Heron] Hut <describe>")
    assert after(CLASSES, "[is:May] I see one in [is:March]? <search>").names == ["Night Lift"]
    assert after(CLASSES, "an [prefer:easy] one <search>").names == ["Early Flow"]
    assert after(PARK, "at least [at_most:27 gears]").names == ["Blue Heron"]
    assert after(PARK, "I do not want more than [at_most:3 gears]").names == ["Pepper"]
    assert "Badger is 34" in after(PARK, "[entity:Swift]")("[ask:How much] is Badger? <ask>")


def test_it_never_denies_what_the_table_has():
    assert "cannot search by branch" in after(CARS)("one at [is:Ashby] <search>")
    assert after(PARK, "[entity:Badger]")("How many [topic:bikes]? <count>") == "I have 20 bikes."
    said = after(CLASSES, "[entity:Night Lift]")("Is it in the [ask:afternoon]? <ask>")
    assert said == "The start time of Night Lift is 19:00."


def test_a_head_count_is_a_detail_in_an_order_and_a_wish_for_room_outside_one():
    assert after(HALLS, "about [detail:120 people] <search>").names == ["Elm Court", "Old Mill"]
    assert after(HALLS, "a hall for [at_most:200 guests] <search>").names == ["Old Mill"]
    say = after(HALLS, "Book [entity:Ash Barn] for [detail:Friday], [is:30 guests] <book>")
    assert say.last.text == "Shall I book Ash Barn for Friday 8 January 2027 (guests: 30)?"
    assert say("sorry, make it [is:95 people] <search>") == (
        "Please note: the capacity of Ash Barn is 40. "
        "Shall I book Ash Barn for Friday 8 January 2027 (guests: 95)?"
    )


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ("[ask:how much] is Fido? <ask>", 'Sorry, I know no hall called "fido".'),
        ("book fido for [detail:Friday] <book>", 'Sorry, I know no hall called "fido".'),
        ("Is Fido still available? <other>", 'Sorry, I know no hall called "fido".'),
        ("what is the weather in York <other>", "Sorry, I cannot help with that."),
        ("[ask:how much] on [detail:Sunday]? <ask>", "The rate of Ash Barn is 500.$"),
        ("[ask:how much] does it hold? <ask>", "The capacity of Ash Barn is 40.$"),
        ("what [ask:time] does it [ask:close]? <ask>", "Ash Barn closes at 22:00.$"),
        ("is the [ask:parking] heated? <ask>", "The features of Ash Barn are"),
        ("a haunted [topic:hall] in [is:York] <search>", 'Sorry, I found nothing for "haunted"'),
        ("within [detail:3] [at_most:km] <search>", "I found 2 halls with distance: at most 3 km"),
        (
            "another in the same [ask:town] <more>",
            "I found 2 halls with town: Leeds. Another is Old",
        ),
        ("without [not:parking] <search>", "I found 1 hall with"),
        ("the [prefer:cheapest] <search>", "I have 3 halls. Of those whose rate I know, Ash Barn"),
        (
            "is it [prefer:cheaper] than [entity:Elm Court]? <compare>",
            ".* not know the rate of Elm",
        ),
    ],
)
def test_it_passes_nothing_over_and_claims_nothing_of_a_blank(message, said):
    assert re.match(said, after(HALLS, "[entity:Ash Barn]")(message))
