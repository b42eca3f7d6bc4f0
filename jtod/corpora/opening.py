"""Choosing the reader for a path."""

from pathlib import Path

from jtod.config import EXAMPLE, DataConfig
from jtod.corpora.corpus import Corpus
from jtod.corpora.multiwoz.defects import RULES
from jtod.corpora.multiwoz.download import fetch
from jtod.corpora.multiwoz.reader import MultiWoz
from jtod.corpora.multiwoz.release import Release
from jtod.corpora.own.reader import OwnCorpus
from jtod.corpora.own.schema_file import SCHEMA_FILE
from jtod.errors import UserError, nearest


def open_corpus(data: DataConfig) -> Corpus:
    corpus = _open(data)
    for domain in set(data.exclude_domains) - corpus.domains.keys():
        raise UserError(
            f"data.exclude_domains: no domain '{domain}'{nearest(domain, corpus.domains)}"
        )
    return corpus


def _open(data: DataConfig) -> Corpus:
    if data.path == EXAMPLE:
        return OwnCorpus(Path(__file__).parent / "example", name="the synthetic example")
    path = fetch(data.version) if data.path is None else Path(data.path)
    if not path.exists():
        raise UserError(f"the data path {path} does not exist")
    if (path / SCHEMA_FILE).is_file():
        return OwnCorpus(path)
    return MultiWoz(Release(path), RULES[data.rules])
