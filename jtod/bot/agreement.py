"""Whether a message agrees to a read-back. It must do so as a whole: a doubt anywhere is no yes."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

from jtod.dialogue.values import unaccented
from jtod.policy.lexicon import WORD_SETS, patterns

Agreement = Literal[
    "whole",  # it says nothing else
    "restated",  # it repeats some of the order
    "and more",  # a clear yes, and then a remark or a further request
]


_SAYS = patterns("agreement")
_FILLERS = WORD_SETS["beside_a_yes"]
_SIGNS = {
    **dict.fromkeys("👍👌✅✔☑🆗", " yes "),
    **dict.fromkeys("👎❌✖🚫🛑", " no "),
    **dict.fromkeys("'’‘`\ufe0f", ""),
}


_GLAD = frozenset("😀😃😄😁😊🙂☺😍🥰🤩🥳😎😉🎉🎊🙏🙌👏💪💯❤♥💕💖✨⭐")


def _has_doubtful_sign(message: str) -> bool:
    """Any picture that is not plainly glad, as 🤔 and 🙄 are not."""
    pictures = {sign for sign in message if unicodedata.category(sign) == "So"}
    return bool(pictures - _GLAD - _SIGNS.keys() or re.search(r"[:;]-?[(/|]", message))


def signs_as_words(message: str) -> str:
    return message.translate({ord(sign): word for sign, word in _SIGNS.items() if word})


def _words(text: str) -> str:
    plain = unaccented(text.lower()).translate(str.maketrans(_SIGNS)).replace("100%", "yes")
    return " ".join(re.findall(r"[^\W_]+", plain))


def is_bare_agreement(text: str) -> bool:
    return read_agreement(text, "book", ()) == "whole"


def read_agreement(message: str, action: str, order_words: Iterable[str]) -> Agreement | None:
    """`order_words` are what the read-back named, which the user may say again."""
    if _SAYS["hesitation"].search(message.lower()) or _has_doubtful_sign(message):
        return None
    known = {word for text in order_words for word in _words(text).split()}
    is_clear = is_mild = is_restated = is_leaving = has_more = False
    for text, marks in _SAYS["clause"].findall(_SAYS["unmarked_end"].sub(",", message)):
        clause = _words(text)
        rest, farewells = _SAYS["farewell"].subn("", clause)
        rest, clear = _SAYS["clear"].subn("", _SAYS["opinion"].sub("", rest))
        rest, does = _SAYS[f"does_{action}"].subn("", _SAYS["pronoun"].sub("it", rest))
        is_please = rest in WORD_SETS["please"] and not _words(message.replace(text, "", 1))
        rest, mild = _SAYS["mild"].subn("", " ".join(_SAYS["thanks"].sub("", rest).split()))
        left = set(rest.split()) - _FILLERS
        is_asking = (
            "?" in marks
            and not _SAYS["request"].match(clause)
            and not _SAYS["thanks"].fullmatch(clause)
        )
        is_checking = _SAYS["checking"].match(clause)
        is_question = is_asking or is_checking or _SAYS["asks"].match(clause)
        said = _SAYS["thanks"].sub("", clause).strip()
        if _SAYS["no_yes"].search(said) or (action == "cancel" and _SAYS["keeps"].search(said)):
            return None
        if left <= known and not is_question:
            is_clear, is_mild = is_clear or bool(clear or does), is_mild or bool(mild or is_please)
            is_restated, is_leaving = is_restated or bool(left), is_leaving or bool(farewells)
            continue
        if opening := _SAYS["yes"].match(clause):  # "yes my daughter will love it"
            is_clear, clause = True, _SAYS["thanks"].sub("", clause[opening.end() :]).strip()
        if not _is_remark(clause):
            return None
        has_more = True
    if has_more:
        return "and more" if is_clear else None
    if is_clear or (is_mild and not is_leaving):
        return "restated" if is_restated else "whole"
    return None


def _is_remark(clause: str) -> bool:
    """A question about the entity, a further wish, or a word of pleasure, with no doubt in it."""
    is_further = bool(_SAYS["also"].search(clause))
    is_wish = _SAYS["receipt"].search(clause) or (
        is_further and _SAYS["further_wish"].search(clause)
    )
    kinds = (
        _SAYS["inquiry"].match(clause),
        is_wish,
        not is_further and _SAYS["pleased"].match(clause),
    )
    return any(kinds) and not _SAYS["doubt"].search(clause)
