"""From a config to a recipe and its tokenized turns."""

import logging

from jtod import cache
from jtod.config import Config
from jtod.corpora import builder
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.selection import Selection
from jtod.recipes.mttod import Mttod, markers
from jtod.recipes.tokenizer import Tokenizer, load_pieces

logger = logging.getLogger(__name__)


def new_recipe(config: Config, corpus: Corpus) -> Mttod:
    tokenizer = Tokenizer(load_pieces(config.model.backbone), markers(corpus.schema))
    return Mttod(config.recipe, corpus.schema, tokenizer)


def tokenize(
    corpus: Corpus, split: Split, selection: Selection, recipe: Mttod
) -> builder.TokenizedSplit:
    """Read from the cache if the same content was prepared in the same way before."""
    corpus.require(split)
    key = cache.key(
        corpus.fingerprint(split),
        repr(selection),
        repr(recipe.schema),
        recipe.config.model_dump_json(),
        recipe.tokenizer.fingerprint,
    )

    def examples() -> builder.Dialogues:
        logger.info("Preparing the %s split of %s", split, corpus.name)
        dialogues = selection.read(corpus, split)
        return (recipe.examples(dialogue, corpus.database) for dialogue in dialogues)

    return builder.build(key, recipe.fields, examples)
