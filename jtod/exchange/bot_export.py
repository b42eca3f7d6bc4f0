"""A trained bot as a small workdir that needs nothing outside itself.

It has the weights in bfloat16 and the tables' public columns, and no dialogue of the corpus.
"""

import html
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
from jtod.utils import files
from jtod.workdir import Workdir

_TABLES, _DOCUMENTS = "data", "documents.jsonl"
# How the model reads, writes and searches. The others are about its training, or name paths.
_KEPT_SETTINGS = ("recipe.", "predict.", "search.", "data.rules", "data.version", "model.precision")


def export_bot(model: TrainedModel, step: int | None, destination: Path) -> int:
    """Returns the step, which is by default the best."""
    config, data = model.config, model.config.data
    corpus = open_corpus(DataConfig(path=data.path, version=data.version, rules=data.rules))
    model.require_bot(corpus)
    with files.new_folder(destination) as folder:
        bot = Workdir(folder)
        step, weights = model.weights(step)
        for file in model.workdir.model_folder.iterdir():
            if file != model.workdir.weights_file:
                files.write(bot.model_folder / file.name, file.read_bytes())
        bot.save_model(replace(model.manifest, data_digest=""), model.recipe.tokenizer.model)
        save_weights(bot.weights_file, weights, step)
        if isinstance(corpus, MultiWoz):
            corpus.write_tables(folder / _TABLES)
        else:
            write_schema(corpus, folder / _TABLES, without_dialogues=True)
        has_documents = _write_documents(config, corpus, folder / _DOCUMENTS)
        kept = {k: value for k, value in config.flat().items() if k.startswith(_KEPT_SETTINGS)}
        bot.save_config(_with_own_paths(loading.build(kept), has_documents))
    return step


def _with_own_paths(config: Config, has_documents: bool) -> Config:
    """They are relative to the folder, so that it can be moved."""
    documents = _DOCUMENTS if has_documents else None
    return config.model_copy(
        update={
            "data": config.data.model_copy(update={"path": _TABLES}),
            "search": config.search.model_copy(update={"documents": documents}),
        }
    )


def _write_documents(config: Config, corpus: Corpus, file: Path) -> bool:
    """Only the passages that a search can find, and nothing else that their files hold."""
    source = config.search.documents or corpus.documents
    if not source or not config.recipe.chats or config.search.backend != "local":
        return False
    records = (
        {"title": html.escape(title, False), "url": url, "text": html.escape(text, False)}
        for title, url, text in read_passages(Path(source))
    )
    files.write(file, "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records))
    return True
