"""Every difference between `data.rules=authors` and `data.rules=mended`."""

from enum import Enum


class Defect(Enum):
    """What the MTTOD authors' preparation does wrong. The mended rules have none of these."""

    TIMES_INSIDE_WORDS = "'2 american' becomes '02:00erican', and '12:30pm' becomes '24:30'"
    CONTRACTIONS = "'re and 'll are not spelled out, and ' i d ' is glued to its neighbours"
    STRAY_SPANS = "a span past the end of the text overwrites the sixth word"
    PHRASES_INSIDE_WORDS = "a table's value is replaced even inside a longer word"
    SPACES_HIDE_VALUES = "a table's value is not replaced if two spaces part its words"
    DONT_CARE_WIPED = "'dont care' is erased from two slots"
    TIMES_UNCORRECTED = "the corrections of taxi and train times never run"
    STATE_ONLY_GROWS = "a withdrawn slot stays, and a domain outside the goal never appears"
    ACTS_OVERWRITTEN = "a repeated act loses its earlier slots"
    QUERY = (
        "trains leave before `leave` and arrive after `arrive`, a name that the table lacks is "
        "ignored, and values are compared letter by letter"
    )
    CHOICE_SPELLED_OUT = "[value_choice] has no token of its own"


Defects = frozenset[Defect]

RULES: dict[str, Defects] = {"mended": frozenset(), "authors": frozenset(Defect)}
