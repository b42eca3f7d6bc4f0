"""Puts given words in a model's mouth, as what a trained one writes differs between processors.

`python -m tests.serving.reciting ARGUMENTS` is the command line with such a model.
"""

import contextlib
import re
import sys
from dataclasses import replace
from unittest import mock

from jtod.decoding.dispatcher import Dispatcher
from jtod.dialogue.types import Act, Dialogue, Span, Turn, chat_turn
from jtod.main import main
from jtod.recipes.jobs import Decoded
from jtod.recipes.mttod import OUTSIDE
from jtod.recipes.mttod_conversation import MttodConversation
from jtod.recipes.pivotbot_conversation import PivotBotConversation
from jtod.recipes.reader import Labels, Reader
from jtod.recipes.tokenizer import EOS


def task(reply, domain="bike", informs="", **changes):
    acts = (Act(domain, "inform", informs),) if informs else ()
    return Turn("", reply, reply, {domain: changes}, domain, acts)


# By a pattern of the message. The first that is found counts.
LINES = {
    "road bike": task(
        "we have [value_choice] such bikes . i recommend [value_name] .",
        "bike",
        "name",
        kind="road",
    ),
    "cabin by the lake": task("try [value_name] .", "cabin", "name", area="lake"),
    "mountain bike": task("i recommend [value_name] .", "bike", "name", kind="mountain"),
    "another": task("how about [value_name] ?", "bike", "name"),
    "how much": task("it costs [value_price] a day .", "general"),
    "pick it up": task("it is at [value_depot] .", "bike", "depot"),
    "monday": task("booked for [value_day] , as [value_reference] .", day="monday"),
    "friday": task("booked for [value_day] , as [value_reference] .", day="friday"),
    "hello": chat_turn("", "nice to meet you .", {}),
    "otters": chat_turn("", "under the north jetty .", {}, query="otters"),
    "": task("you are welcome .", "general"),
}


@contextlib.contextmanager
def _reciting(kind):
    observe, advance = kind.observe, kind.advance

    def observing(conversation, text, *arguments, **options):
        turn = next(turn for pattern, turn in LINES.items() if re.search(pattern, text))
        recipe, words = conversation._recipe, text.split()
        values = turn.state.get(turn.domain, {}).items()
        spans = [Span(s, words.index(v), words.index(v) + 1) for s, v in values if v in words]
        turn = replace(turn, user=text, spans=tuple(spans))
        passes = recipe.examples(Dialogue("", (turn,), {}), conversation._database)
        observe(conversation, text, *arguments, **options)
        conversation.to_write = [
            Decoded(
                [each[decoder] for decoder in recipe.decoders],
                ([OUTSIDE] * len(conversation.input_ids) + each.get("tags", []))[
                    -len(conversation.input_ids) :
                ],
            )
            for each in passes
        ]

    def advancing(conversation, _):
        return advance(conversation, conversation.to_write.pop(0))

    with mock.patch.multiple(kind, observe=observing, advance=advancing):
        yield


def _labelling():
    """A reader takes a value for a wish, a number for a detail, or a column for a question."""
    roles, reading = {"value": "is", "column": "ask", "number": "detail"}, Reader.reading

    def remembering(recipe, message, cue):
        job = reading(recipe, message, cue)
        found = [each for each in message.mentions if each.kind in roles]
        found = [each for each in found if each.kind != "column"] or found
        spans = tuple(Span(roles[each.kind], each.start, each.end) for each in found)
        job.labels = Labels(spans, ("book",) * ("book" in message.words))
        return job

    return mock.patch.multiple(
        Reader, reading=remembering, read_labels=lambda _, job, __: job.labels
    )


@contextlib.contextmanager
def reciting():
    """The recipe must write changes of the state. A bot then does not run its model at all."""
    with (
        _reciting(MttodConversation),
        _reciting(PivotBotConversation),
        _labelling(),
        mock.patch.object(Dispatcher, "decode", lambda *_: Decoded([[EOS]], None)),
    ):
        yield


if __name__ == "__main__":
    with reciting():
        sys.exit(main())
