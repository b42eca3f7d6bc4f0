"""The read-back, the yes and the details, whatever the model writes."""

from dataclasses import replace
from datetime import date, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jtod.bot.booking import BookingRefused
from jtod.dialogue.database import Table
from jtod.dialogue.listing import Listing
from jtod.policy.knowledge import Knowledge
from tests.bot.scripted import DOMAINS, KNOWLEDGE, Calls, Scripted, offered

CONFIRMS = "booking was successful . your reference is [value_reference] ."
MONDAY = "Monday 11 January 2027"
READ_BACK = f"Shall I book Elm Lodge for {MONDAY}?"
BOOKED = f"I have booked Elm Lodge for {MONDAY}. Your reference is R1."
DECLINED = "All right, I will not book it."
ASKS_THE_DAY = "To book it, please tell me the day."


@pytest.fixture
def calls():
    return Calls()


def read_back(book, **options):
    say = offered(book, **options)
    assert say("Book it for Monday", CONFIRMS, day="monday") == READ_BACK
    return say


@pytest.mark.parametrize(
    "typed",
    [
        "Book that one for Monday.",
        "Yes, on Monday",
        "Monday.",
        "I'll take it on Monday",
        "Can you reserve Elm Lodge for Monday?",
    ],
)
def test_an_order_is_read_back_and_then_booked_once(calls, typed):
    say = offered(calls)
    assert (say(typed, CONFIRMS, day="monday", name="oak yard"), calls) == (READ_BACK, [])
    assert say("Yes please", "anything else ?", "general") == BOOKED
    assert say("Did you book it? Book it.", CONFIRMS) == say("Yes", CONFIRMS) == BOOKED
    say("In the west?", "try [value_name] .", area="west")
    assert say("What was my reference?", "goodbye .") == BOOKED
    (request,) = calls
    assert (request.domain, request.entity["name"]) == ("hotel", "Elm Lodge")
    assert (request.details, request.values) == ({"day": "Monday"}, {"day": date(2027, 1, 11)})
    assert (request.conversation, [request.key]) == (say.account.id, [*say.account.bookings])


@pytest.mark.parametrize("written", [{"day": "yes"}, {"area": "west"}, {"name": "yes"}])
def test_a_yes_books_what_was_read_back_whatever_the_model_makes_of_it(calls, written):
    say = offered(calls)
    asked = say("Book a viewing for Tuesday next week at 2pm", CONFIRMS, day="tuesday")
    assert asked == "Shall I book Elm Lodge for Tuesday 12 January 2027?"
    assert say("yes", "try [value_name] .", **written).startswith("I have booked Elm Lodge for Tue")
    assert [each.details for each in calls] == [{"day": "Tuesday next week"}]


@pytest.mark.parametrize(
    "typed",
    [
        "Yes, Monday is fine",
        "Book Elm Lodge for Monday",
        "Yes, 11 January",
        "Yes, the hotel",
        "Great, see you Monday",
        "Yes please, my name is Anna Berg",
    ],
)
def test_a_yes_may_say_the_order_again(calls, typed):
    assert read_back(calls)(typed, "ok .") == BOOKED


def test_a_yes_may_go_on_to_something_else(calls):
    assert read_back(calls)("Yes. What is the phone number?", "it is [value_phone] .") == (
        f"It is 01632 111. {BOOKED}"
    )
    say = read_back(Calls())
    said = say(
        "Yes, and I also need a Thai restaurant", "try [value_name] .", "restaurant", food="thai"
    )
    assert said == f"{BOOKED} I found 1 restaurant with food: Thai. Try Red Pot."
    doubt = "Yes, but first a Thai restaurant"
    assert read_back(Calls())(doubt, "try [value_name] .", "restaurant", food="thai") == READ_BACK


@pytest.mark.parametrize(
    "typed",
    [
        "No thanks.",
        "Please cancel.",
        "Please wait",
        "Not yet.",
        "No, don't book it.",
        "I do not need a reservation.",
        "Booking isn't necessary.",
        "I'll book it later",
        "Book it. No, wait.",
        "Ok, I'll think about it",
        "OK bye",
        "yeah no",
        "Please don't",
        "I'd rather not",
        "Let me check with my wife first",
        "Yes I will get back to you tomorrow",
    ],
)
def test_a_declined_order_is_not_booked_then_or_later(calls, typed):
    say = read_back(calls)
    assert say(typed, CONFIRMS) == DECLINED
    assert say("Yes", CONFIRMS) == READ_BACK
    assert not calls


@pytest.mark.parametrize(
    "typed",
    [
        "Is it free on Monday?",
        "That is too expensive.",
        "Sounds terrible",
        "Right, so Monday",
        "Can I cancel later if I book it?",
        "Thanks",
        "Yes, if it has a pool",
        "My friend already booked it for Monday.",
        "I'll book it for Monday once I have asked my wife.",
        "Book the Penny Farthing for Monday",
        "Book it for Monday",  # the same message again
    ],
)
def test_anything_else_gets_the_read_back_again(calls, typed):
    say = read_back(calls)
    assert (say(typed, "you are welcome ."), calls) == (READ_BACK, [])
    assert say("Go ahead", "goodbye .") == BOOKED


def test_a_question_is_answered_before_the_read_back_and_a_new_search_ends_it(calls):
    say = read_back(calls)
    assert say("How much is it?", "it is [value_price] .") == f"It is 40 pounds. {READ_BACK}"
    assert say("OK, how much is it?", CONFIRMS).endswith(f"Elm Lodge is 40 pounds. {READ_BACK}")
    assert say("What is the phone number?", CONFIRMS).endswith(f"01632 111. {READ_BACK}")
    assert "Try iStay" in say("No, something in the west", "try [value_name] .", area="west")
    assert (say("Yes", "ok ."), calls) == ("Would you like to book iStay?", [])


@pytest.mark.parametrize(
    ("typed", "written", "order"),
    [
        ("Yes, but on Saturday", {}, "Elm Lodge for Saturday 9"),
        ("Yes, Saturday", {"day": "saturday"}, "Elm Lodge for Saturday 9"),
        ("No, tomorrow", {}, "Elm Lodge for Thursday 7"),
        ("Change it from Monday to Friday", {}, "Elm Lodge for Friday 8"),
        ("Yes, Monday the 18th", {}, "Elm Lodge for Monday 18"),
        ("No, Oak Yard", {}, "Oak Yard for Monday 11"),
        ("Yes, book Oak Yard", {"name": "oak yard"}, "Oak Yard for Monday 11"),
        ("OK, the second one", {}, "The Plaza for Monday 11"),
    ],
)
def test_a_correction_gets_a_new_read_back(calls, typed, written, order):
    say = read_back(calls)
    assert (say(typed, "ok .", **written), calls) == (f"Shall I book {order} January 2027?", [])
    assert say("Yes", "ok .") == f"I have booked {order} January 2027. Your reference is R1."


def test_the_second_one_is_read_back_and_not_the_first(calls):
    asked = offered(calls)("Book the second one for Friday", CONFIRMS, day="friday")
    assert (asked, calls) == ("Shall I book The Plaza for Friday 8 January 2027?", [])


@pytest.mark.parametrize(
    ("typed", "written", "day"),
    [
        ("Book it for the day after tomorrow", "tomorrow", "Friday 8 January"),
        ("Not Friday. Book it for Saturday.", "friday", "Saturday 9 January"),
        ("Book it in two weeks", "two weeks", "Wednesday 20 January"),
        ("Book it for March 4th", "march", "Thursday 4 March"),
        ("Book it for Saturday instead of Friday", "friday", "Saturday 9 January"),
    ],
)
def test_a_date_is_read_whole(typed, written, day):
    assert offered()(typed, CONFIRMS, day=written) == f"Shall I book Elm Lodge for {day} 2027?"


@pytest.mark.parametrize(
    ("day", "fault"),
    [
        ("the Friday after next", "could be Friday 15 January 2027 or Friday 22 January 2027"),
        ("31 February", "is no day of the calendar"),
        ("yesterday", "is in the past"),
        ("the Friday after Easter", "is no date"),
        ("Friday or Saturday", "is more than one date"),
        ("03/04", "could be Thursday 4 March 2027 or Saturday 3 April 2027"),
    ],
)
def test_a_date_that_is_unclear_or_impossible_gets_a_question(calls, day, fault):
    say = read_back(calls)
    asked = say(f"Book it for {day}", CONFIRMS, day=day.lower().split()[-1])
    assert fault in asked and asked.endswith(ASKS_THE_DAY)
    assert say("Yes", CONFIRMS).endswith(ASKS_THE_DAY) and not calls
    assert say("Monday", "goodbye .", "general") == READ_BACK


def test_a_read_back_whose_day_has_passed_books_nothing(calls):
    say = read_back(calls)
    say.now += timedelta(7)
    assert ("is in the past" in say("Yes", CONFIRMS), calls) == (True, [])


def test_several_details_are_gathered_and_checked(calls):
    say = Scripted(calls)

    def tell(typed, reply="ok .", **slots):
        return say(typed, reply, "restaurant", **slots)

    tell("British food", "try [value_name] .", food="british")
    assert tell("Book Sunday Roast") == (
        "To book it, please tell me the time, the day and the number of people."
    )
    assert "could be 07:00 or 19:00" in tell("Friday at seven")
    assert tell("In the evening") == "To book it, please tell me the number of people."
    assert "is no whole number from 1 up" in tell("0")
    order = "Sunday Roast for Friday 8 January 2027 at 19:00 (number of people: {})"
    assert tell("four") == f"Shall I book {order.format(4)}?"
    assert tell("Yes, for one") == f"Shall I book {order.format(1)}?"
    assert tell("Yes, for 5 people") == f"Shall I book {order.format(5)}?"
    for typed in ("Yes, for five nights", "Yes, plus one", "Yes, and my son too"):
        assert tell(typed) == f"Shall I book {order.format(5)}?"
    assert tell("Yes, five people at 7pm").startswith(f"I have booked {order.format(5)}.")
    (request,) = calls
    assert request.values == {"time": time(19), "day": date(2027, 1, 8), "people": 5}
    assert request.details == {"time": "19:00", "day": "Friday", "people": "5"}
    assert "is in the past" in tell("Book it for today at 9am")


def test_a_count_goes_to_the_slot_that_its_noun_names():
    hotel = replace(DOMAINS["hotel"], slots=("area", "stay", "people"), book=("stay", "people"))
    listings = {"hotel": Listing(Table(hotel, KNOWLEDGE.listings["hotel"].rows))}
    say = Scripted(knowledge=Knowledge({"hotel": hotel}, listings, KNOWLEDGE.phrasebook))
    say("In the east", "try [value_name] .", area="east")
    assert say("Book it, there are 3 of us", CONFIRMS, stay="3").endswith("the number of nights.")
    order = "Shall I book Elm Lodge (number of nights: {}, number of people: {})?"
    assert say("2", "ok .") == order.format(2, 3)
    assert say("Yes, 2 people for 3 nights", "ok .") == order.format(3, 2)


def test_the_same_day_is_that_of_the_other_booking():
    say = offered()
    say("Book it for 20 January", CONFIRMS)
    say("I also need Thai food", "try [value_name] .", "restaurant", food="thai")
    assert say("Book it on the same day at noon for 2", "ok .", "restaurant") == (
        "Shall I book Red Pot for Wednesday 20 January 2027 at 12:00 (number of people: 2)?"
    )


def test_the_function_gets_the_whole_row_and_no_one_else_does(calls):
    say = Scripted(lambda request: {"reference": calls(request), **request.entity})
    said = say("Thai food", "[value_name] is [value_owner] 's .", "restaurant", food="thai")
    say("Book it for 2 people tomorrow at noon", CONFIRMS, "restaurant")
    say("Yes", "ok .")
    assert calls[0].entity["owner"] == "Pim"
    assert "Pim" not in repr([said, say.responder.context.matches(), say.account.bookings])


def test_namesakes_are_told_apart(calls):
    rows = [{"name": "Elm", "area": area, "price": "5"} for area in ("east", "west")]
    listings = {"hotel": Listing(Table(DOMAINS["hotel"], rows))}
    say = Scripted(calls, Knowledge(DOMAINS, listings, KNOWLEDGE.phrasebook))
    say("In the west", "try [value_name] .", area="west")
    assert say("Book it for Monday", CONFIRMS) == (f"Shall I book Elm for {MONDAY} (area: west)?")
    say("Yes", "ok .")
    assert [request.entity for request in calls] == rows[1:]


def test_the_entity_that_the_user_names_is_the_one(calls):
    assert offered(calls)("Book Oak Yard for Monday, not Elm Lodge", CONFIRMS, day="monday") == (
        f"Shall I book Oak Yard for {MONDAY}?"
    )


def test_a_name_from_another_table_is_not_taken_for_the_offer():
    for say in (offered(), read_back(Calls())):
        asked = say("Book Red Pot for Friday", CONFIRMS, "hotel", "offerbooked", day="friday")
        assert asked.startswith("You chose Red Pot. To book it, please tell me the time and")
        assert "Red Pot for Friday 8" in say("At noon, for 2", "ok .", "restaurant")


def test_a_correction_may_name_a_row_of_another_table(calls):
    assert read_back(calls)("No, Red Pot", "goodbye .").startswith("You chose Red Pot. To book")


def test_a_word_that_is_searched_for_names_no_entity():
    rows = [{"name": name, "area": "east"} for name in ("Elm Lodge", "East Gate")]
    listings = {"hotel": Listing(Table(DOMAINS["hotel"], rows))}
    say = Scripted(knowledge=Knowledge(DOMAINS, listings, KNOWLEDGE.phrasebook))
    say("A room in the east", "try [value_name] .", area="east")
    say("Book it for Monday", CONFIRMS, day="monday")
    assert say("So that is in the east", "ok .", name="east gate") == READ_BACK


@pytest.mark.parametrize("typed", ["Another one", "No, something else", "What else is there?"])
def test_a_wish_for_another_gets_the_other_rows(calls, typed):
    say = read_back(calls)
    assert say(typed, "you are welcome .") == "How about The Plaza or Oak Yard?"
    assert (say("Oak Yard", "ok ."), calls) == (f"Shall I book Oak Yard for {MONDAY}?", [])


def test_a_place_past_the_last_match_gets_a_question():
    assert offered()("Book the fifth one for Monday", CONFIRMS, day="monday") == (
        "Which shall I book: Elm Lodge, The Plaza or Oak Yard?"
    )


def test_a_yes_that_books_nothing_is_never_taken_for_done(calls):
    caveat = f"I have not booked Elm Lodge for {MONDAY}."
    assert read_back(calls)("Yes, and Friday too", CONFIRMS) == (
        f"{caveat} Shall I book Elm Lodge for Friday 8 January 2027?"
    )
    said = read_back(calls)("Yes, we love the west", "enjoy your stay .", area="west")
    assert said.startswith(f"{caveat} I found 1 hotel with area: west.") and not calls


@pytest.mark.parametrize(
    "typed",
    ["Did it go through?", "What have I booked?", "Is it confirmed?", "Booking number please"],
)
def test_each_booking_is_told_of_when_the_user_asks(calls, typed):
    assert Scripted()(typed, "goodbye .") == "I have booked nothing in this conversation."
    say = read_back(calls)
    for each in ("Yes", "Book it for Friday", "Yes"):
        say(each, CONFIRMS)
    both = say(typed, "goodbye .")
    assert both.startswith(BOOKED) and both.endswith("R2.")
    assert say("What is the reference for Monday?", "goodbye .") == BOOKED


def test_details_with_a_wish_for_the_reference_are_a_new_order():
    say = Scripted()
    say("A room in the east", "try [value_name] .", area="east")
    assert say("Monday, and I need the reference", CONFIRMS, day="monday") == READ_BACK


def test_a_no_after_the_booking_is_told_that_it_stands(calls):
    say = read_back(calls)
    say("Yes", "ok .")
    stands = f"Your booking of Elm Lodge for {MONDAY} still stands."
    assert say("No wait, don't book it", "goodbye .") == stands


def test_it_is_the_last_entity_whatever_domain_the_model_names(calls):
    assert offered(calls)("Book it for Monday", CONFIRMS, "restaurant", "book") == READ_BACK
    assert offered(calls)("Don't book it", "for which day ?") == DECLINED


def test_a_change_after_a_booking_is_a_second_one_and_says_so(calls):
    say = read_back(calls)
    say("Yes", "ok .")
    for leaving in ("No, that's all for today", "Thanks, I fly home on Friday"):
        assert "book" not in say(leaving, "goodbye .")
    assert say("Actually Friday", "you are welcome .") == (
        f"Your booking of Elm Lodge for {MONDAY} still stands. "
        "Shall I also book Elm Lodge for Friday 8 January 2027?"
    )
    assert say("Yes", "ok .").endswith("Your reference is R2.")
    assert say("Book it for 11 January", CONFIRMS) == BOOKED
    assert len({request.key for request in calls}) == len(calls) == 2


def test_what_is_missing_or_unclear_is_asked_first(calls):
    assert offered(calls)("Book it", "try [value_name] .") == ASKS_THE_DAY
    assert read_back(calls)("Hmm, not Monday", CONFIRMS) == ASKS_THE_DAY
    assert Scripted(calls)("Book it for Monday", CONFIRMS, day="monday").startswith("Which one")
    say = Scripted(calls)
    say("East on Monday", "try [value_name] .", area="east", day="monday")
    say("List them", "ok .")
    assert say("Book that one", CONFIRMS) == "Which shall I book: Elm Lodge, The Plaza or Oak Yard?"
    assert say("The second", "ok .") == f"Shall I book The Plaza for {MONDAY}?"
    assert not calls


def refuse(_):
    raise BookingRefused("We are full on Monday.")


@pytest.mark.parametrize(
    ("book", "reason"),
    [
        (refuse, "We are full on Monday. "),
        (lambda _: None, ""),
        (lambda _: False, ""),
        (lambda _: {}["secret"], ""),
    ],
)
def test_after_a_failure_something_else_means_other_rows(calls, book, reason):
    say = read_back(book)
    assert say("Yes", f"done ! {CONFIRMS}") == (
        f"Sorry, I could not book Elm Lodge for {MONDAY}. {reason}"
        "Would you like to book something else?"
    )
    assert [act.intent for act in say.last.acts] == ["nobook"]
    say.service.book = calls
    assert say("yes", CONFIRMS) == "How about The Plaza or Oak Yard?"
    assert (say("Oak Yard", "ok ."), calls) == (f"Shall I book Oak Yard for {MONDAY}?", [])


def test_a_failed_order_may_be_tried_again_under_its_key(calls):
    say = read_back(lambda request: calls.append(request))
    say("Yes", "ok .")
    say.service.book = calls
    assert say("Try again", "ok .") == READ_BACK
    assert say("Yes", "ok .") == BOOKED.replace("R1", "R2")
    assert calls[0].key == calls[1].key


@pytest.mark.parametrize(
    "written",
    [
        "sorry , the booking was unsuccessful .",
        "it is booked . the code is ab12 .",
        "you are all set for [value_day] .",
    ],
)
def test_the_function_decides_and_not_the_model(calls, written):
    assert offered(calls)("Is Monday free?", written, day="monday") == READ_BACK
    assert read_back(calls)("Yes", written) == BOOKED


def test_a_taxi_needs_no_table_and_its_car_comes_from_the_booking():
    say = offered(
        lambda request: {"reference": 7, "car": f"van to {request.details['destination']}"}
    )
    taxi, written = "the taxi from Elm Lodge to Bath (departure time: {})", "it is a [value_car] ."
    typed = "A taxi from there to Bath, leaving after 17:00"
    asked = say(typed, written, "taxi", destination="bath", leave="17:00")
    assert asked == f"Shall I book {taxi.format('17:00')}?"
    assert say("Make it 6pm", written, "taxi") == f"Shall I book {taxi.format('18:00')}?"
    assert say("Yes", written, "taxi") == (
        f"I have booked {taxi.format('18:00')}. Your reference is 7. The car is van to Bath."
    )


def test_a_taxis_time_that_the_model_missed_is_taken():
    say = offered()
    say("A taxi from there to Bath", "it is a [value_car] .", "taxi", destination="bath")
    assert say("Yes, at 5pm", "ok .", "taxi").endswith("to Bath (departure time: 17:00)?")


def test_a_train_is_read_back_with_its_day_and_times():
    assert Scripted()("Book one after 9:00", CONFIRMS, "train", leave="09:00").endswith(
        "Shall I book TR2 (day: Monday, departure time: 09:15, arrival time: 10:05)?"
    )


def test_the_default_says_that_it_is_a_demonstration():
    say = offered()
    say("Book it for Monday", CONFIRMS, day="monday")
    text = say("Yes", "ok .")
    assert "reference is DEMO-" in text
    assert text.endswith("This is a demonstration, so nothing was really booked.")


MESSAGES = "yes|ok|no|book it|book it for friday|monday|yes, saturday|the second one|another one"
TURNS = st.tuples(
    st.sampled_from([*MESSAGES.split("|"), "thanks", "oak yard", "in the west", "cancel it"]),
    st.sampled_from([CONFIRMS, "try [value_name] . shall i book it ?", "ok ."]),
    st.sampled_from(["hotel", "restaurant", "general"]),
    st.dictionaries(st.sampled_from(["day", "area"]), st.sampled_from(["yes", "friday", "west"])),
)


@given(st.lists(TURNS, max_size=12))
def test_only_a_yes_to_a_read_back_calls_the_function(turns):
    calls, last = Calls(), ""
    say = offered(calls)
    for typed, reply, domain, slots in turns:
        count, asked = len(calls), last
        last = say(typed, reply, domain, **slots)
        for request in calls[count:]:
            day = request.values["day"]
            assert asked.endswith(
                f"book {request.entity['name']} for {day:%A} {day.day} January 2027?"
            )
            assert typed.startswith(("yes", "ok", "book it"))
    assert len({request.key for request in calls}) == len(calls)
