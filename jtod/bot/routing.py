"""Whether a message is of the task or of the chat, where its words leave no doubt."""

import re

from jtod.bot.inquiry import Inquiry
from jtod.bot.responder import Responder
from jtod.dialogue.types import Mode
from jtod.policy.mentions import Message, matcher_of
from jtod.search.english import terms
from jtod.search.questions import Question

ABOUT_THE_BOT = (
    r"are you (?:\w+ ){0,2}(?:real|human|person|bot|robot|machine|computer|ai)|who are you"
    r"|what (?:is|'s) your name"
)
_OF_THE_TABLES = {"topic", "name", "value"}
_PERSON = "s?he|him|his|her"
_NO_COUNT = re.compile(r"[^\W\d]|\d{4}")  # in a name: a letter, or a year
_FEW_TERMS = 2  # as in "how long does it take?"


def _matched(responder: Responder) -> Message:
    return matcher_of(responder.context.known).match(responder.context.utterance.text)


def speaks_of_the_task(responder: Responder) -> bool:
    utterance = responder.context.utterance
    return (
        any(each.kind in _OF_THE_TABLES for each in _matched(responder).mentions)
        or utterance.wants_booking is not None
        or utterance.wants_cancelling
    )


def _may_ask_for_a_column(responder: Responder) -> bool:
    """A mere "where" or "when" does not count."""
    message, utterance = _matched(responder), responder.context.utterance
    named = (message.text(m.start, m.end) for m in message.mentions if m.kind in ("column", "flag"))
    return any(map(terms, named)) and not utterance.has(_PERSON)


def plain_mode(responder: Responder, inquiry: Inquiry, is_chatting: bool) -> Mode | None:
    """None leaves it to the model. `is_chatting` says whether the last turn was chat."""
    utterance = responder.context.utterance
    question = inquiry.read(utterance.typed)
    if utterance.has(ABOUT_THE_BOT) and not speaks_of_the_task(responder):
        return "chat"
    if question and _goes_back(responder, inquiry, question):
        return "task"
    if question and _is_about_the_world(responder, question, is_chatting):
        return None if inquiry.is_remote else "chat"  # the rules alone send nothing away
    return "task" if responder.is_answered else None


def _is_about_the_world(responder: Responder, question: Question, is_chatting: bool) -> bool:
    """It is about something that no table has, and asks for nothing that one has."""
    kinds = {each.kind for each in _matched(responder).mentions}
    is_named = any(map(_NO_COUNT.search, question.names))
    if question.kind == "yes_no" or _may_ask_for_a_column(responder) or kinds & {"date", "time"}:
        return False
    is_only_chat = is_chatting and not responder.context.policy.topics and kinds <= {"value"}
    if is_only_chat and is_named and responder.context.utterance.has("(?:what|how) about"):
        return True  # "what about Spain?" is then no wish for Spanish food
    if speaks_of_the_task(responder):
        return False
    if is_chatting:
        return is_named or (question.follows_up and not question.is_unclear)
    return is_named and question.kind == "fact" and not question.follows_up


def _goes_back(responder: Responder, inquiry: Inquiry, question: Question) -> bool:
    """Whether its "it" is the task's entity, though a chat has come between."""
    context = responder.context
    if not context.policy.topics or not context.utterance.has("it|its|there"):
        return False
    if not question.follows_up:
        return not question.names and len(terms(question.text)) <= _FEW_TERMS
    topic = context.policy.topic
    asked = {
        m.column for each in _matched(responder).mentions for m in each.meaning(topic, "column")
    }
    is_an_answer = not asked.isdisjoint(context.known.domains[topic].answer)
    return (is_an_answer or inquiry.is_about_a_person) and not context.utterance.has(_PERSON)
