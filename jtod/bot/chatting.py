"""A chat turn's reply: a quotation for a question, and the model's checked words for the rest."""

from dataclasses import replace
from typing import NamedTuple

from jtod.bot.inquiry import Finding, Inquiry
from jtod.bot.responder import Responder, Response
from jtod.bot.routing import ABOUT_THE_BOT, plain_mode, speaks_of_the_task
from jtod.bot.small_talk import is_sayable
from jtod.dialogue.phrasebook import Phrasebook, capitalized_words
from jtod.dialogue.prose import Prose, Sentence, delexicalized, sentence, split_sentences
from jtod.dialogue.text import respace
from jtod.dialogue.types import Mode, Prediction
from jtod.search.answers import Answerer
from jtod.search.english import WORD, subject_of, terms
from jtod.search.questions import Question
from jtod.search.quotes import Quote
from jtod.search.vocabulary import Vocabulary

SEARCH_FAILED = sentence("my search failed , so i could not look that up .")
NOT_FOUND = sentence("i could not find the answer to that in my sources .")
UNCLEAR = sentence("who or what do you mean ?")
GO_ON = sentence("is there anything that you would like to know ?")
NO_OPINION = sentence("i am a bot , so i cannot say .")
A_BOT = sentence("i am a bot , and not a person .")

_MOST_HEARD = 5000  # words


class ChatTurn(NamedTuple):
    response: Response
    prediction: Prediction  # with all that was looked up, and the quoted passage first


class Chatter:
    def __init__(self, responder: Responder, answerer: Answerer, vocabulary: Vocabulary) -> None:
        self._responder, self._vocabulary = responder, vocabulary
        self._inquiry = Inquiry(answerer, vocabulary)
        self._heard: dict[str, str] = {}  # the user's words, and any capitals that they had
        self._is_chatting = False

    def plain_mode(self) -> Mode | None:
        return plain_mode(self._responder, self._inquiry, self._is_chatting)

    def turn(self, prediction: Prediction) -> ChatTurn | None:
        """None if the turn is part of a task."""
        typed = self._responder.context.utterance.typed
        own = dict.fromkeys(WORD.findall(typed.lower()), "")
        own |= {w.lower(): w for w in capitalized_words([typed]) if w.istitle() and terms(w)}
        self._heard = dict([*(self._heard | own).items()][-_MOST_HEARD:])
        question = self._inquiry.read(typed)
        if prediction.mode != "chat":
            turn = self._overruled(question, prediction) if question else None
        else:
            turn = self._chat(question, prediction)
        self._is_chatting = turn is not None
        if not turn:
            self._inquiry.note_task()
        return turn

    def _chat(self, question: Question | None, prediction: Prediction) -> ChatTurn:
        if self._responder.context.utterance.has(ABOUT_THE_BOT):
            return self._reply([A_BOT], None, prediction)
        if not question:
            return self._small_talk(prediction)
        if prediction.search_failed:
            return self._answer(question, Finding("", has_failed=True), prediction)
        is_casual = question.may_be_small_talk and not prediction.query
        if is_casual and self._inquiry.is_remote:
            return self._small_talk(prediction)
        finding = self._inquiry.find(question, prediction.sources)
        if is_casual and not finding.quote:
            return self._small_talk(prediction)
        return self._answer(question, finding, prediction)

    def _answer(self, question: Question, finding: Finding, prediction: Prediction) -> ChatTurn:
        self._inquiry.note(question, finding.quote)
        query = prediction.query or finding.query
        prediction = replace(prediction, query=query, search_failed=finding.has_failed)
        excuse = (
            SEARCH_FAILED if finding.has_failed else UNCLEAR if question.is_unclear else NOT_FOUND
        )
        return self._reply([] if finding.quote else [excuse], finding.quote, prediction)

    def _small_talk(self, prediction: Prediction) -> ChatTurn:
        utterance, written = self._responder.context.utterance, split_sentences(prediction.response)
        known = self._responder.context.known
        things = [w for name in known.domains for w in known.phrasebook.words_for(name)]
        said: list[Sentence] = [
            [*words]
            for words in written
            if is_sayable(words, self._heard, self._vocabulary, things)
        ]
        quote = self._inquiry.note_remark(utterance.typed, prediction.query, prediction.sources)
        if said and len(said) == len(written):
            quote = None  # it only stands in for what the model may not say
        if quote:
            self._inquiry.note_said(quote)
        elif prediction.search_failed:
            said = [SEARCH_FAILED, *said]
        elif not said:
            said = [NO_OPINION if utterance.is_question else GO_ON]
        return self._reply(said, quote, prediction)

    def _overruled(self, question: Question, prediction: Prediction) -> ChatTurn | None:
        """The model took it for a task, but it has nothing of one and the documents answer it."""
        responder, context = self._responder, self._responder.context
        is_of_a_task = (
            (prediction.state or {}) != context.state
            or speaks_of_the_task(responder)
            or responder.is_answered
        )
        if is_of_a_task or self._inquiry.is_remote:  # a task's words never leave the machine
            return None
        is_free = not context.policy.topics and question.kind != "yes_no"
        is_named = question.names and not question.follows_up
        if not (is_free or is_named):
            return None
        finding = self._inquiry.find(question)
        title = set(terms(subject_of(finding.quote.source.title))) if finding.quote else set()
        is_its_subject = title & set(terms(" ".join(question.names)))
        if finding.quote and (is_free or is_its_subject):
            return self._answer(question, finding, prediction)
        return None

    def _reply(self, said: list[Sentence], quote: Quote | None, prediction: Prediction) -> ChatTurn:
        """It ends on any open question about a booking, and then asks no other."""
        context, pending = self._responder.context, self._responder.booking.ask_again()
        said = [each for each in said if not pending or each[-1] != "?"]
        names = (*context.known.phrasebook.names, *self._heard.values())
        parts, remembered = [Prose(Phrasebook(names=names)).write(said)], delexicalized(said)
        prediction = replace(prediction, mode="chat")
        source = quote.source if quote else None
        if quote and source:
            name = f'"{source.title}"' if source.title else source.url or "my sources"
            opening = "The closest that I found is in" if quote.is_a_guess else "According to"
            parts.append(f"{opening} {name}: {quote.text}")
            remembered = f"{remembered} {respace(quote.text)}".strip()
            sources = tuple(dict.fromkeys([source, *prediction.sources]))
            prediction = replace(prediction, sources=sources)
        text = " ".join(filter(None, [*parts, context.prose.write(pending)]))
        return ChatTurn(Response(text, remembered, (), source), prediction)
