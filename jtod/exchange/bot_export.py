"""A trained bot as a small workdir that needs nothing outside itself.

It has the weights in bfloat16 and the tables' public columns, and no dialogue of the corpus.
"""

import json
from dataclasses import replace
from pathlib import Path

from jtod.config import Config, DataConfig, loading
from jtod.corpora.corpus import Corpus
from jtod.corpora.load import open_corpus
from jtod.corpora.multiwoz.reader import MultiWoz
from jtod.corpora.own.writer import write_schema
from jtod.exchange.trained import TrainedModel
from jtod.exchange.weights import save_weights
from jtod.search.documents import read_passages
from jtod.search.load import open_answerer, open_search
from jtod.utils import files
from jtod.utils.markup import as_markup
from jtod.workdir import Workdir

_TABLES, _DOCUMENTS, _EXTRACTOR = "data", "documents.jsonl", "extractor"
# How the model reads, writes and searches. The others are about its training, or name paths.
_KEPT_SETTINGS = (
    *("recipe.", "predict.", "search.", "data.rules", "data.version"),
    *("model.precision", "model.tiny", "model.decoder_layers"),
)


def export_bot(model: TrainedModel, step: int | None, destination: Path) -> int:
    """Returns the step, which is by default the best."""
    config, data = model.config, model.config.data
    corpus = open_corpus(DataConfig(path=data.path, version=data.version, rules=data.rules))
    model.require_bot(corpus)
    with files.new_folder(destination) as folder:
        bot = Workdir(folder)
        step, weights = model.weights(step)
        run = model.workdir
        if getattr(config.recipe, "thesaurus", None):
            for file in run.thesaurus_files():
                files.write(bot.thesaurus / file.name, file.read_bytes())
        if ngrams := run.load_ngrams():
            bot.save_ngrams(ngrams)
        bot.save_model(replace(model.manifest, data_digest=""), model.recipe.tokenizer.model)
        save_weights(bot.weights_file, weights, step)
        if isinstance(corpus, MultiWoz):
            corpus.write_tables(folder / _TABLES)
        else:
            write_schema(corpus, folder / _TABLES, without_dialogues=True)
        kept = {k: value for k, value in config.flat().items() if k.startswith(_KEPT_SETTINGS)}
        backbone = Path(config.model.backbone)  # of a folder, only its name
        named = backbone.name if backbone.is_absolute() or backbone.exists() else str(backbone)
        own = loading.build(kept | {"model.backbone": named})
        # These paths are relative to the folder, so that it can be moved.
        found = {
            "documents": _write_documents(config, corpus, folder),
            "extractor": _write_extractor(config, corpus, folder),
        }
        sections = {
            "data": own.data.model_copy(update={"path": _TABLES}),
            "search": own.search.model_copy(update=found),
        }
        bot.save_config(own.model_copy(update=sections))
    return step


def _write_documents(config: Config, corpus: Corpus, folder: Path) -> str | None:
    """Only the passages that a search can find, and nothing else that their files hold."""
    source = config.search.documents or corpus.documents
    if not source or not config.recipe.chats or config.search.backend != "local":
        return None
    records = (
        {"title": as_markup(title), "url": url, "text": as_markup(text)}
        for title, url, text in read_passages(Path(source))
    )
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    files.write(folder / _DOCUMENTS, "".join(lines))
    return _DOCUMENTS


def _write_extractor(config: Config, corpus: Corpus, folder: Path) -> str | None:
    answerer = open_answerer(config, open_search(config, corpus.documents))
    if not answerer or not answerer.extractor:
        return None
    for file in answerer.extractor.files:
        files.write(folder / _EXTRACTOR / file.name, file.read_bytes())
    return _EXTRACTOR
