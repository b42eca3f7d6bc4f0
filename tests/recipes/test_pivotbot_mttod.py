from dataclasses import replace

import pytest

from jtod.config.loading import load_config
from jtod.dialogue.types import Dialogue, chat_turn
from jtod.pipeline.preparation import new_recipe
from jtod.recipes.jobs import Decoded
from jtod.recipes.pivotbot_mttod import CHAT, SEARCH
from jtod.recipes.pivotbot_mttod_conversation import ChatTurn
from jtod.recipes.tokenizer import EOS
from jtod.search.base import RECORDED
from tests.fixtures import corpus_at

CORPUS = corpus_at("example-chat")
DIALOGUES = CORPUS.dialogues("dev")
PLAIN = {"recipe.vocabulary": "backbone", "recipe.damage": 0}
PLAIN |= {"recipe.values": "labelled", "recipe.names": "labelled"}


@pytest.fixture(scope="module")
def recipe():
    return new_recipe(load_config("pivotbot-warm", PLAIN), CORPUS)


def recited(conversation, examples):
    """The prediction of a model that writes the examples' targets."""
    while True:
        example, written = next(examples), []
        assert conversation.input_ids == example["input"]
        for target in example["belief"], example["response"]:
            prefix = list(conversation.next_request(written).prefix)
            assert target[: len(prefix)] == prefix
            written.append(target)
        if prediction := conversation.advance(Decoded(written, None)):
            return prediction


def test_live_inputs_are_those_of_training(recipe):
    for dialogue in DIALOGUES:
        examples = iter(recipe.examples(dialogue, CORPUS.database))
        conversation = recipe.converse(CORPUS.database, RECORDED)
        for turn in dialogue.turns:
            conversation.observe(turn.user.upper(), turn)
            said = recited(conversation, examples)
            assert (said.mode, said.query) == (turn.mode, turn.query.lower())
            assert (said.state, said.response) == (turn.state, turn.delexicalized)


def test_a_task_turn_is_mttods_and_any_chat_leaves_its_context(recipe):
    mttod = new_recipe(load_config("mttod-fast", PLAIN), CORPUS)
    first, second = [turn for turn in DIALOGUES[0].turns if turn.mode == "task"][:2]
    chats = [chat_turn("nice weather .", "it is .", first.state)] * 600
    tasks, mixed = (Dialogue("a", (first, *between, second), {}) for between in ([], chats))
    usual, own = (each.examples(tasks, CORPUS.database) for each in (mttod, recipe))
    for name in ("input", "belief", "response", "response_weights"):
        assert [example[name] for example in own] == [example[name] for example in usual]
    after = recipe.examples(mixed, CORPUS.database)[-1]
    before, later = (" ".join(recipe.tokenizer.decode(e["input"])) for e in (own[-1], after))
    assert later == before.replace("<bos_user>", "<chat> nice weather . <bos_user>")
    assert after["belief"] == own[-1]["belief"]


def test_an_unanswered_turn_teaches_only_its_mode_and_query(recipe):
    asked = chat_turn("who was ada ?", "", {}, "ada")
    (example,) = recipe.examples(Dialogue("a", (asked,), {}), CORPUS.database)
    assert recipe.tokenizer.decode(example["belief"]) == [CHAT, SEARCH, "ada"]
    assert example["belief_weights"][:2] == [4, 1] and not any(example["response_weights"])


@pytest.mark.parametrize(
    ("written", "query"),
    [
        ([], ""),
        ([SEARCH, "lovlace born born zebra"], "lovelace born"),
        ([SEARCH, "zebra"], "born"),
    ],
)
def test_a_query_has_only_words_that_were_said(recipe, written, query):
    ids, last = recipe.tokenizer.encode([CHAT, *written]), ChatTurn("who was lovelace ?", "", "")
    assert recipe.read_query([*ids, EOS], last, "When was she born?") == query


def test_no_input_is_too_long_or_loses_the_last_words(recipe):
    turn = chat_turn("early " * 900 + "last words", "yes .", {}, "early", "fact " * 900)
    dialogue = Dialogue("a", (replace(turn, query="early " * 400), turn), {})
    for example in recipe.examples(dialogue, CORPUS.database):
        assert len(example["input"]) <= recipe.config.max_input_tokens
        assert "early last words <eos_user>" in " ".join(recipe.tokenizer.decode(example["input"]))


def test_a_bot_can_force_the_task_mode(recipe):
    conversation = recipe.converse(CORPUS.database)
    conversation.observe("Friday", mode="task")
    assert recipe.tokenizer.decode(conversation.next_request([]).prefix) == ["<bos_belief>"]
