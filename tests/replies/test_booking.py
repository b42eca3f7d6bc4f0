import pytest

from jtod.replies.booking import BookingRefused
from tests.replies.scripted import Scripted, offered

CONFIRMS = "booking was successful . your reference is [value_reference] ."
PROPOSAL = "Shall I book Elm Lodge (day: Monday)?"


class Ledger(list):
    def __call__(self, request):
        self.append(request)
        return f"R{len(self)}"


@pytest.fixture
def ledger():
    return Ledger()


@pytest.mark.parametrize(
    "typed", ["Book that one for Monday.", "Yes, on Monday", "Monday.", "I'll take it on Monday"]
)
def test_a_booking_is_made_once_and_keeps_its_reference(ledger, typed):
    say = offered(ledger)
    confirmed = "Booking was successful. Your reference is R1."
    assert say(typed, CONFIRMS, day="monday", name="oak yard") == confirmed
    assert say("Did you book it? Book it.", CONFIRMS) == confirmed
    say("In the west?", "try [value_name] .", area="west")
    assert say("What was my reference?", "goodbye .") == (
        "I have booked Elm Lodge (day: Monday). The reference is R1."
    )
    assert [(r.domain, r.entity["name"], r.details) for r in ledger] == [
        ("hotel", "Elm Lodge", {"day": "Monday"})
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "No thanks.",
        "Actually, cancel that",
        "Not yet.",
        "No, don't book it.",
        "I do not need a reservation.",
        "Booking isn't necessary.",
        "I'll book it later",
        "Book it. No, wait.",
    ],
)
def test_a_declined_offer_is_not_booked_then_or_later(ledger, typed):
    say = Scripted(ledger)
    say("East, on Monday", "try [value_name] . shall i book it ?", area="east", day="monday")
    assert say(typed, CONFIRMS) == "All right, I will not book it."
    assert say("Thanks", CONFIRMS) == PROPOSAL
    assert say("No", "ok .") == "All right, I will not book it."
    assert not ledger


@pytest.mark.parametrize(
    "typed", ["Is it free on Monday?", "Before I book for Monday, what is the price?"]
)
def test_a_question_is_no_order(ledger, typed):
    say = offered(ledger)
    assert (say(typed, CONFIRMS, day="monday"), ledger) == (PROPOSAL, [])
    assert say("Yes please", "anything else ?", "general") == (
        "I have booked Elm Lodge (day: Monday). The reference is R1."
    )


def test_a_wish_to_book_does_not_pass_to_another_offer(ledger):
    say = offered(ledger)
    say("Book it", "for which day ?", acts="request day")
    say("Is there one in the west?", "try [value_name] .", area="west")
    assert say("Is Monday free?", CONFIRMS, day="monday") == "Shall I book iStay (day: Monday)?"
    assert not ledger


def test_what_is_missing_unsaid_or_unseen_is_asked_first(ledger):
    say = offered(ledger)
    assert say("Book it", CONFIRMS) == "To book it, please tell me the day."
    assert say("Tomorrow", CONFIRMS, day="monday") == "To book it, please tell me the day."
    say = Scripted(ledger)
    assert (
        say("Book a room in the east for Monday", CONFIRMS, area="east", day="monday") == PROPOSAL
    )
    say = Scripted(ledger)
    say("East on Monday", "[value_name] or [value_name] ?", area="east", day="monday")
    assert say("Book that one", CONFIRMS) == "Which shall I book: Elm Lodge or The Plaza?"
    assert not ledger
    assert say("The second", "ok .").startswith("I have booked The Plaza")


def refuse(_):
    raise BookingRefused("We are full on Monday.")


@pytest.mark.parametrize(
    ("book", "reason"),
    [
        (refuse, "We are full on Monday. "),
        (lambda _: None, ""),
        (lambda _: False, ""),
        (lambda _: {"car": "x"}, ""),
        (lambda _: {}["secret"], ""),
    ],
)
def test_a_failure_is_never_confirmed(book, reason):
    say = offered(book)
    assert say("Book it for Monday", f"done ! {CONFIRMS}", day="monday") == (
        f"Sorry, I could not book Elm Lodge (day: Monday). {reason}"
        "Would you like to book something else?"
    )
    assert [act.intent for act in say.last.acts] == ["nobook"]


@pytest.mark.parametrize(
    "written", ["sorry , the booking was unsuccessful .", "it is booked . the code is ab12 ."]
)
def test_the_function_decides_and_not_the_model(ledger, written):
    assert offered(ledger)("Book it for Monday", written, day="monday") == (
        "I have booked Elm Lodge (day: Monday). The reference is R1."
    )


def test_a_taxis_car_comes_from_the_booking():
    say = offered(
        lambda request: {"reference": 7, "car": f"van to {request.details['destination']}"}
    )
    taxi = "the taxi (starting point: Elm Lodge, destination: Bath)"
    asked = say("A taxi from there to Bath", "it is a [value_car] .", "taxi", destination="bath")
    assert asked == f"Shall I book {taxi}?"
    assert say("Yes", "it is a [value_car] .", "taxi") == (
        f"I have booked {taxi}. The reference is 7. The car is van to Bath."
    )


def test_the_default_says_that_it_is_a_demonstration():
    text = offered()("Book it for Monday", CONFIRMS, day="monday")
    assert "reference is DEMO-" in text
    assert text.endswith("This is a demonstration, so nothing was really booked.")
