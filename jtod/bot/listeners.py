"""A model's part in a bot's turn. A reader labels the message; any other model proposes a reply."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from jtod.bot.chatting import Chatter
from jtod.bot.grounding import Grounding
from jtod.bot.proposals import hear_proposal
from jtod.bot.responder import Heard, Responder, Response, Sentences
from jtod.bot.utterance import LabelledUtterance, Utterance
from jtod.dialogue.types import Act, Prediction
from jtod.policy.interpreting import interpret
from jtod.policy.mentions import matcher_of
from jtod.policy.reading import Reading
from jtod.recipes.jobs import Decoded, Job
from jtod.recipes.reader import Labels, Reader
from jtod.recipes.tokenizer import EOS

if TYPE_CHECKING:
    from jtod.bot.bot import Bot

_PLAIN_YES = 2  # words


class Usage(NamedTuple):
    """The tokens that the model read and wrote for a turn."""

    read: int = 0
    written: int = 0


class Listener(ABC):
    def __init__(self, bot: "Bot", responder: Responder) -> None:
        self._bot, self._responder = bot, responder
        self.usage = Usage()  # of the last turn

    def turn(self, utterance: Utterance) -> tuple[Response, Prediction]:
        self.usage = Usage()
        self._responder.observe(utterance)
        return self._respond(utterance)

    @abstractmethod
    def _respond(self, utterance: Utterance) -> tuple[Response, Prediction]: ...

    def _decode(self, job: Job) -> Decoded:
        decoded, (read, written) = self._bot.dispatcher.decode(job), self.usage
        self.usage = Usage(read + len(job.input_ids), written + sum(map(len, decoded.written)))
        return decoded


class ReaderListener(Listener):
    def __init__(self, bot: "Bot", responder: Responder, recipe: Reader) -> None:
        super().__init__(bot, responder)
        self._recipe = recipe

    def _respond(self, utterance: Utterance) -> tuple[Response, Prediction]:
        responder, matcher = self._responder, matcher_of(self._bot.knowledge)
        policy, message = responder.context.policy, matcher.match(utterance.text)
        job = self._recipe.reading(message, policy.cue)
        labels = self._recipe.read_labels(job, self._decode(job))
        response = hear_labels(responder, labels, self._sentences)
        return response, Prediction("", spans=labels.roles)

    def _sentences(self, act: Act) -> list[list[str]]:
        """They depend on the act alone, so all chats share them."""
        if act not in self._bot.sentences:
            decoded = self._decode(self._recipe.wording(act))
            self._bot.sentences[act] = self._recipe.read_sentences(decoded)
        return self._bot.sentences[act]


def hear_labels(responder: Responder, labels: Labels, sentences: Sentences) -> Response:
    context, booking = responder.context, responder.booking
    policy, utterance, matcher = context.policy, context.utterance, matcher_of(context.known)
    # The rules and the model must both take it for a yes, unless it is only a word or two.
    is_short = sum(any(map(str.isalnum, word)) for word in utterance.text.split()) <= _PLAIN_YES
    if not is_short and {"affirm", "book", "cancel"}.isdisjoint(labels.intents):
        booking.agreement = None
    is_read_back = booking.question and booking.question.proposal
    awaited = [*context.known.details[policy.topic]] if is_read_back else booking.awaited
    if responder.agreed:
        return responder.respond(Heard(Reading(responder.agreed, {"affirm"}), sentences))
    topic = policy.topic if policy.topics else None
    reading = interpret(
        *(matcher, utterance.text, *labels, topic, policy.today(), awaited, utterance.capitalized),
        recent=policy.recent,
    )
    reading.intents |= {"ask"} if "status" in reading.intents else set()
    context.utterance = LabelledUtterance(utterance, reading)
    name = reading.domain or topic
    is_an_order = (
        name and name not in context.known.listings and (reading.domain or reading.details)
    )
    wants_booking = bool(context.utterance.wants_booking or is_an_order)
    return responder.respond(Heard(reading, sentences, wants_booking=wants_booking))


class ProposingListener(Listener):
    def __init__(self, bot: "Bot", responder: Responder) -> None:
        super().__init__(bot, responder)
        self._conversation = bot.converse()
        self._chatter = bot.answerer and Chatter(responder, bot.answerer, bot.vocabulary)

    def _respond(self, utterance: Utterance) -> tuple[Response, Prediction]:
        bot, conversation, responder = self._bot, self._conversation, self._responder
        ground = Grounding(bot.knowledge, responder.context.policy, utterance, responder.agreed)
        text = bot.corpus.read_typed(bot.recipe.uniform(utterance.typed))
        mode = self._chatter.plain_mode() if self._chatter else None
        conversation.observe(text, ground=ground, mode=mode)
        prediction = None
        while prediction is None:  # any search runs here, in the chat's own thread
            decoded = self._decode(conversation)
            prediction = conversation.advance(decoded)
        if decoded.written[-1][-1] != EOS and prediction.mode != "chat":  # it ran out of room
            prediction = replace(prediction, response="", acts=())
        chat = self._chatter.turn(prediction) if self._chatter else None
        response, prediction = chat or (hear_proposal(responder, prediction), prediction)
        conversation.replace_reply(response.acts, response.delexicalized)
        return response, prediction
