import pytest

from jtod.corpora.multiwoz.facts import DOMAINS
from jtod.dialogue.database import Database, LiteralTable
from jtod.recipes.snapping import snapped

ROWS = [
    {
        "name": "the elm lodge",
        "area": "east",
        "type": "guest house",
        "stars": "4",
        "parking": "yes",
    },
    {"name": "west wing", "area": "north", "type": "hotel", "stars": "2", "parking": "no"},
    {"name": "mill house", "area": "west", "type": "guest house", "stars": "2", "parking": "yes"},
]
DATABASE = Database({"hotel": LiteralTable(DOMAINS["hotel"], ROWS)})
LODGE = {"name": "the elm lodge"}


@pytest.mark.parametrize(
    ("before", "text", "written", "checked"),
    [
        ({}, "elm lodg", {"name": "elm lodg"}, LODGE),
        ({}, "south", {"area": "south", "day": "eastt"}, None),
        ({}, "4 stars , in the east", {"stars": "4"}, {"stars": "4", "area": "east"}),
        ({"area": "east"}, "no , west", {"area": "east"}, {"area": "west"}),
        ({}, "4 stars , near the west", {"stars": "4"}, None),  # no row would match
        ({}, "east or west , 2 of us , yes , a hotel", {"people": "2"}, None),
        ({}, "anywhere but not in the east", {"stars": "4"}, None),
        ({}, "no east please", {"stars": "4"}, None),
        ({}, "anything but the east", {"stars": "4"}, None),
        (LODGE, "how far is it from the west ?", LODGE, None),
        ({}, "is west wing free ?", {}, {"name": "west wing"}),
        ({}, "a 4 star hotel", {"type": "hotel", "stars": "4"}, {"stars": "4"}),
        ({}, "a 2 star hotel", {"type": "hotel", "stars": "2"}, None),
        (
            {"type": "guest house"},
            "the hotel needs 4 stars",
            {"type": "hotel", "stars": "4"},
            {"type": "guest house", "stars": "4"},
        ),
        (LODGE, "one with 2 stars", LODGE | {"stars": "2"}, {"stars": "2"}),
        (LODGE, "has it 4 stars ?", LODGE | {"stars": "4"}, None),
        (LODGE, "for 2", LODGE | {"people": "2"}, None),
    ],
)
def test_a_state_is_checked_against_the_words_and_the_table(before, text, written, checked):
    state = snapped({"hotel": before}, {"hotel": written}, "hotel", text, DATABASE)
    assert state == {"hotel": checked or written}


def test_no_value_is_added_in_a_turn_that_also_changes_another_domain():
    written = {"hotel": {"stars": "4"}, "restaurant": {"area": "east"}}
    assert snapped({}, written, "hotel", "4 stars , and food in the east", DATABASE) == written
