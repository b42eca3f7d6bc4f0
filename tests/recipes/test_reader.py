"""A reader's tokens, and its scored conversation, with the gold labels in place of a model."""

import pytest

from jtod.config.loading import build
from jtod.corpora.load import open_corpus
from jtod.corpora.selection import Selection
from jtod.errors import UserError
from jtod.pipeline.preparation import new_recipe
from jtod.policy.lexicon import NEGATIONS
from jtod.policy.mentions import matcher_of
from jtod.recipes.jobs import Decoded
from jtod.recipes.reader_disguise import disguised
from jtod.recipes.tokenizer import EOS
from jtod.scoring.scorer import Scorer
from tests.fixtures import corpus_at

SETTINGS = {"recipe.name": "reader", "data.path": "example-park", "data.generate": 40}


@pytest.fixture(scope="module")
def parts(small_vocabulary):
    config = build(SETTINGS | {"model.backbone": str(small_vocabulary)})
    corpus = open_corpus(config.data)
    return new_recipe(config, corpus), corpus


def test_a_model_that_writes_its_examples_gives_the_gold_dialogues(parts, monkeypatch):
    monkeypatch.setattr("jtod.recipes.reader.disguised", lambda message, *_: message)
    recipe, corpus = parts
    predictions = {}
    for dialogue in corpus.dialogues("dev"):
        examples = [e for e in recipe.examples(dialogue, corpus.database) if any(e["tags"])]
        conversation, said = recipe.converse(corpus.database), []
        for turn, example in zip(dialogue.turns, examples, strict=True):
            conversation.observe(turn.user)
            assert conversation.input_ids == example["input"]
            decoded = Decoded([example["belief"], [EOS]], example["tags"])
            while not (prediction := conversation.advance(decoded)):
                decoded = Decoded([[EOS], [EOS]], None)
            said.append(prediction)
        predictions[dialogue.id] = said
    pairs = [
        (p, t)
        for d in corpus.dialogues("dev")
        for p, t in zip(predictions[d.id], d.turns, strict=True)
    ]
    assert sum(p.response == t.delexicalized for p, t in pairs) > 0.97 * len(pairs)
    assert Scorer(corpus, "dev", "legacy", Selection()).score(predictions).summary["success"] > 80


def test_a_disguise_changes_only_a_tables_words_or_a_wish(parts):
    recipe, corpus = parts
    match, changed = matcher_of(recipe.knowledge(corpus.database)).match, 0
    for turn in (turn for dialogue in corpus.dialogues("dev") for turn in dialogue.turns):
        plain = match(turn.user)
        other = disguised(plain, turn, ["zzzz"])
        assert other.mentions == plain.mentions and other == disguised(plain, turn, ["zzzz"])
        for place, (old, new) in enumerate(zip(plain.words, other.words, strict=True)):
            is_labelled = any(start <= place < end for _, start, end in turn.roles)
            assert old == new or is_labelled or plain.within(place, place + 1)
            assert old == new or old not in NEGATIONS
            changed += old != new
    assert changed > 10


def test_a_hint_cannot_be_typed_and_a_long_message_keeps_its_end(parts):
    recipe, corpus = parts
    match = matcher_of(recipe.knowledge(corpus.database)).match
    typed = recipe.tokenizer.decode(recipe.reading(match("<value> lake"), "open").input_ids)
    assert [part for part in typed if type(part) is not str] == ["<after_open>", "<value>"]
    job = recipe.reading(match("so " * 900 + "lake"), "open")
    assert len(job.input_ids) == recipe.config.max_input_tokens and 900 in job.words


def test_it_needs_generated_dialogues(small_vocabulary):
    config = build({"recipe.name": "reader", "model.backbone": str(small_vocabulary)})
    with pytest.raises(UserError, match=r"set data\.generate"):
        new_recipe(config, corpus_at("example"))
