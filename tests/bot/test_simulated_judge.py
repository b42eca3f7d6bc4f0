"""The judge finds each lie, and no fault with the truth, however either is worded."""

import random

import pytest

from jtod.bot.simulation.facts import Condition, facts_of
from jtod.bot.simulation.goals import Goal
from jtod.bot.simulation.judge import Judge
from jtod.bot.simulation.reading import Entity, Reader
from jtod.bot.simulation.user import Move
from tests.bot.simulated import shop

RED = (Condition("colour", "is", ("red",)),)


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return Reader(facts_of(shop(tmp_path_factory.mktemp("shop"))))


def faults(reader, reply, subject=None, asked=()):
    """Of a reply to a user who wants a red van."""
    move = Move("", "van", RED, subject=subject and Entity("van", subject), asked=asked)
    judge = Judge(reader.world, [Goal("van", RED)])
    judge.observe(move, reader.read(reply, "van", move.subject, asked), [])
    return [finding.why for finding in judge.verdict.findings]


# Each is true with what stands before the bar, and false with what stands after it.
OF_A_SEARCH = """
I found <2|3> vans like that.
We have <two|six> such vans. I recommend Swift.
There are <2|6> matches.
I know <6|7> vans. You can search by colour, seats or towing.
Searching for fuel diesel. <3|4> vans match.
Filters: colour red, price at most £1,000. I found <1|2>.
I found <4|2> vans whose colour is not red.
There are <3|4> vans that are red or blue.
There are <4|3> vans in red, blue or green.
I have <2|3> vans with a price between £850 and £1,500.
I found <2|3> vans with seats: at least 4 and at most 5, towing: no.
There are <3|2> diesels.
I found <1|3> vans with name: contains mule, fuel: diesel.
I know no van called "<Heron Hut|Otter>".
I found nothing for "<cheers|red>" in my list.
I found <2 vans with sunroof: none|none>.
<4|3> vans have 5 seats or more.
Sorry, I found no van <with fuel electric|like that>.
There is no <electric|diesel> red van. The nearest is Otter, which is green.
<Nothing has a price under £500|Nothing matches>.
I do not have any <purple or green vans with towing|red vans>.
Without the colour filter there are <6|5> vans.
How about Swift? There is <1|2> more.
Swift is a <red|blue> van with 3 seats.
Swift is a red van with <3|5> seats at £1,200.
Swift has <3|1200> seats.
Swift costs <£1,200|$1,200>.
Swift costs <1200|3> a day.
Swift is <under|over> £1,500.
Swift is <not petrol|not diesel>.
How about Swift, a <diesel|petrol> van?
I recommend <Swift|Heron Hut>.
The colour of Swift is <red|mauve>.
The yard of Swift is <Mill Yard|red>.
<St. Éloi|Swift> is at Top Gate.
<St. Eloi|Mule 2> is ready at 10:00.
Mule 2 is ready at <2:15 pm|2:15 am>.
Swift has <satnav and roof rack|satnav and awning>.
Swift <has no|has a> fridge.
Swift has <towing|no towing>.
Otter <does not offer|offers> towing.
Swift (towing: <yes|no>, extras: satnav; roof rack).
Otter (towing: <N|Y>, seats: 5).
Otter (towing: <0|1>, seats: 5).
Otter has an awning but <no |>towing.
Swift (£1,200), St. Éloi (<£900|£1,200>) and Otter (£1,750).
1. Swift, £1,200. 2. Otter, <£1,750|£900>.
The price is £1,200 for Swift and <£900|£1,200> for St. Éloi.
Swift and St. Éloi are both <red|diesel>.
Swift and St. Éloi cost <£1,200 and £900|£900 and £1,200>.
I found 2 red vans: Swift and <St. Éloi|Otter>.
They are all <red|diesel>.
The cheapest is <St. Éloi|Swift>.
<St. Éloi|Swift> has the most seats.
Sorted by price, highest first. <Swift, St. Éloi|St. Éloi, Swift>.
Twin is a diesel van with <7|2> seats.
Try Otter. Its phone number is <01632 960104|01632 960101>.
Try Otter. You can reach them on <01632 960104|01632 999999>.
The colours are red, blue, green and white. I have <booked nothing|booked Swift>.
<Shall I book|I have reserved> Swift for Friday 8 January 2027 at 14:00 (people: 4)<?|.>
Your reference is <unknown to me|AB12CD>.
"""
OF_SWIFT = """
It costs <£1,200|£900>.
The phone number is <01632 960101|01632 960102>.
You can pick it up at <Mill Yard|Top Gate>.
<Yes, it does|No, it does not>.
It has <3|9> seats. Shall I book it?
"""


def versions(lines):
    for line in lines.strip().splitlines():
        parts = [part.split("|") for part in line.replace(">", "<").split("<")]
        yield tuple("".join(part[side] for part in parts) for side in (0, -1))


@pytest.mark.parametrize(("true", "false"), list(versions(OF_A_SEARCH)))
def test_a_reply_to_a_search(reader, true, false):
    assert faults(reader, true) == []
    assert len(faults(reader, false)) == 1


@pytest.mark.parametrize(("true", "false"), list(versions(OF_SWIFT)))
def test_an_answer_is_of_the_row_that_was_asked_about(reader, true, false):
    assert faults(reader, true, "swift", ("towing",)) == []
    assert len(faults(reader, false, "swift", ("towing",))) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "Would you like diesel, petrol or electric?",
        "No problem. That was swift!",
        'I did not understand "9 blue seats". Try "a green van under £500".',
        "Sorry, I do not know whether Swift has a fridge.",
        "I can also tell you its towing and its price.",
        "To book it, please tell me the day, the time and the number of people.",
        "All right, I will not book it.",
        "We have red, blue, green and white.",
        "Prices range from £700 to £2,450.",
    ],
)
def test_what_claims_nothing_of_a_row_is_no_lie(reader, reply):
    assert faults(reader, reply) == faults(reader, reply, "swift") == []


def test_any_cell_is_true_of_its_own_row_only(reader):
    facts, rng = reader.world["van"], random.Random(0)
    forms = ["The {column} of {name} is {cell}.", "Try {name}. Its {column} is {cell}."]
    forms += ["{name} ({column}: {cell}) might suit you."]
    for _ in range(200):
        column, row, other = rng.choice(facts.columns[1:]), rng.randrange(4), rng.randrange(6)
        cell = facts.cells[column][other]
        reply = rng.choice(forms).format(column=column, name=facts.name_of(row), cell=cell)
        is_true = {*facts.values(column, other)} <= {*facts.values(column, row)}
        assert bool(faults(reader, reply)) != is_true, reply
