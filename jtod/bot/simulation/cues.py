"""The English by which a clause shows what it does.

The patterns are matched on `pieces.words`, in which NAME, VALUE and so on stand for a table's text.
"""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


_THINGS = r"NOUN|VALUE|match\w*|results?|options?|ones?|places?|rows?|others?|more"
NO_MATCH = _cue(
    rf"(?:^|(?:found|find|there (?:are|is)|(?:i|we) (?:have|see|know of)|sorry ,|afraid"
    rf"|unfortunately(?: ,)?|,|:) )no(?= (?:such |other )?(?:\w+ )?(?:{_THINGS})(?!\S))"
    r"|nothing(?! (?:is|was|has been) (?:really )?(?:booked|reserved)| to cancel"
    r"| for (?:, |or )*in )"  # for a quoted word that the table lacks
    r"|(?:^|(?:found|have|are|is|but|sorry ,) )none|none(?= (?:of|that|match\w*|fit\w*|ha\w+)\b)"
    r"|(?:i|we) (?:\w+ )?(?:not|cannot|unable to) (?:\w+ ){0,3}?(?:find|have|see)(?= an?y?\w* )"
    r"|there (?:are|is) not"
)
NOT_KNOWN = _cue(
    r"unknown|not (?:\w+ )?(?:know|known|understand|understood|sure|catch|follow|read|listed"
    r"|recogni[sz]e|say|tell|search)|cannot (?:say|tell|read|search)|no (?:information|record|data)"
    r"|not have (?:that|the|this|its|any information)"
)
ASIDE = _cue(
    r"can (?:also )?(?:help|ask|search|filter|narrow|look|sort|say|tell|give|find)|e \. g"
    r"|for example(?! (?:, )?NAME)|thank|thanks|enjoy|welcome|goodbye|feel|if you|whether"
)
ASKING = _cue(r"tell me|let me know|(?:give|send) me|i (?:still |just |also )?need|please say")
SEARCH = _cue(
    r"search\w*|look(?:ing|ed)|filter\w*|you (?:asked|want|wanted|said)|sorted|ordered|showing"
)
BOOKING = _cue(
    r"book\w*|reserv\w*|confirm\w*|yours|your order|go ahead|(?:that|this) (?:right|correct)"
)
BOOKED = _cue(
    r"(?:^|(?:have|ve|is|was|been|are|all|i) )(?:(?:now|successfully|already) )?"
    r"(?:booked|reserved|confirmed)|(?:booking|reservation) (?:was|is) (?:successful|complete|made)"
    r"|is yours (?:on|for) DATE|able to (?:book|reserve)|still stands"
)
DENIED = _cue(r"(?<!: )(?:not|no)|nothing|cannot|once|when|until|cancel\w*")
EXISTS = _cue(
    r"there (?:are|is)|(?:i|we) (?:also |do )?(?:have|offer|found)|ranges? (?:from|between)"
    r"|options|choose|choices|others?|another|some|they are|available (?:are|:)"
)
OF_ALL = _cue(r"(?:they|are|which) (?:all|both)(?! set)|(?:all|both) (?:of|are|have)")
PRONOUN = _cue(r"it|its|they|their|he|she|his|her|that one|this one")
RELAXED = _cue(r"nearest|closest|instead|without the|drop\w*|ignor\w*|relax\w*|otherwise|apart")
_LOWEST = r"cheapest|least expensive|lowest|fewest|smallest|shortest|earliest|soonest|least|oldest"
_HIGHEST = r"most expensive|dearest|priciest|highest|largest|biggest|longest|latest|newest|most"
SUPERLATIVE = _cue(rf"(?<!at )(?<!at the )(?<!next )(?<!second )(?:({_LOWEST})|{_HIGHEST})")
OFFERING = _cue(r"(?:recommend|suggest|try|how about|what about|i found)(?: the)?$")
