"""From a config to a recipe and its tokenized turns."""

import logging
from collections.abc import Iterator

from jtod.config import Config
from jtod.config.warm_start import warm_start_config
from jtod.corpora import builder
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.load import open_corpus
from jtod.corpora.selection import Selection
from jtod.dialogue.text import normalize
from jtod.dialogue.types import Dialogue
from jtod.errors import UserError
from jtod.pipeline.initial import describe
from jtod.recipes.base import Example, Recipe, make_recipe
from jtod.recipes.objective import TURN
from jtod.recipes.tokenizer import load_pieces, name_words
from jtod.recipes.vocabulary import cut_pieces
from jtod.utils import cache
from jtod.utils.fingerprint import code_fingerprint

logger = logging.getLogger(__name__)


def new_recipe(config: Config, corpus: Corpus) -> Recipe:
    return make_recipe(config.recipe, corpus.schema, _pieces(config, corpus))


def _pieces(config: Config, corpus: Corpus) -> bytes:
    inherited = _inherited_pieces(config)
    if inherited and config.recipe.vocabulary != "extended":
        return inherited
    whole = load_pieces(config.model.backbone)
    if config.recipe.vocabulary == "backbone":
        return whole
    corpus.require("train")
    selection = Selection.of(config, "train")
    uncut = make_recipe(config.recipe, corpus.schema, whole)

    def cut() -> bytes:
        logger.info("Cutting the vocabulary to the train split of %s", corpus.name)
        return cut_pieces(whole, _texts(uncut, corpus, selection), inherited)

    key = cache.digest(_key(corpus, "train", selection, uncut), inherited)
    return cache.entry("vocabularies", key, cut)


def _inherited_pieces(config: Config) -> bytes:
    """Those of the run that it starts from. A warm start need not be trained for this."""
    if config.model.start_from:
        return describe(config.model.start_from)[1]
    warm = warm_start_config(config)
    return _pieces(warm, open_corpus(warm.data)) if warm else b""


def _dialogues(corpus: Corpus, split: Split, selection: Selection) -> list[Dialogue]:
    if corpus.augmentation and split != "test":
        return corpus.augmentation.dialogues(split, selection)
    return selection.read(corpus, split)


def _key(corpus: Corpus, split: Split, selection: Selection, recipe: Recipe) -> str:
    patches = {name: value for name, value in vars(recipe).items() if callable(value)}
    return cache.key(
        corpus.fingerprint(split),
        corpus.augmentation.fingerprint if corpus.augmentation else "",
        repr(selection),
        repr(recipe.schema),
        recipe.config.model_dump_json(),
        recipe.tokenizer.fingerprint,
        code_fingerprint(type(recipe), patches),
    )


def _texts(recipe: Recipe, corpus: Corpus, selection: Selection) -> Iterator[str]:
    """What the model reads and writes in training, and the values that users may search for."""
    yield from (word for text in recipe.tokenizer.markers for word in name_words(text))
    for dialogue in _dialogues(corpus, "train", selection):
        for turn in dialogue.turns:
            yield from recipe.texts(turn)
            yield from (value for slots in turn.state.values() for value in slots.values())
            yield from (act.slot for act in turn.acts)
    for table in corpus.database.tables.values():
        cells = {row.get(slot, "") for row in table.rows for slot in table.domain.slots}
        yield from map(normalize, cells)


def tokenize(
    corpus: Corpus, split: Split, selection: Selection, recipe: Recipe
) -> builder.TokenizedSplit:
    """Read from the cache if the same content was prepared in the same way before."""
    corpus.require(split)

    def examples() -> builder.Dialogues:
        logger.info("Preparing the %s split of %s", split, corpus.name)
        dialogues = _dialogues(corpus, split, selection)
        return (list(checked_examples(recipe, dialogue, corpus)) for dialogue in dialogues)

    return builder.build(_key(corpus, split, selection, recipe), _stored_names(recipe), examples)


def _stored_names(recipe: Recipe) -> list[str]:
    """In the order that the digest of a run's data has always had."""
    return ["input", *recipe.fields(), *recipe.decoders]


def checked_examples(recipe: Recipe, dialogue: Dialogue, corpus: Corpus) -> Iterator[Example]:
    """As the cache stores them. A user's recipe may not keep to what it declares."""
    fields, names, most = recipe.fields(), _stored_names(recipe), recipe.config.max_input_tokens
    fault = f"the recipe's example for dialogue {dialogue.id}"
    for example in recipe.examples(dialogue, corpus.database):
        if example.keys() != set(names):
            raise UserError(
                f"{fault} has {sorted(example)}, and the recipe declares {sorted(names)}"
            )
        if not 0 < len(example["input"]) <= most:
            raise UserError(f"{fault} has {len(example['input'])} input tokens, not 1 to {most}")
        stored = dict(example)
        for name, field in fields.items():
            count = None if field.along == TURN else len(example[field.along])
            try:
                stored[name] = field.stored(example[name], count)
            except ValueError as error:
                raise UserError(f"in {fault}, '{name}' {error}") from error
        yield stored
