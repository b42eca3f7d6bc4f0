"""Choosing the reader for a path."""

from pathlib import Path

from jtod.config import EXAMPLES, DataConfig
from jtod.corpora.augmentation import Augmentation
from jtod.corpora.corpus import Corpus
from jtod.corpora.multiwoz.chat import MultiWozChat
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
    if data.weave or data.copies > 1:
        corpus.augmentation = Augmentation(corpus, data)
    return corpus


def _open(data: DataConfig) -> Corpus:
    is_example = data.path in EXAMPLES
    if data.path is None and data.generate:
        raise UserError(f"name the folder that has your {SCHEMA_FILE} with --data")
    if data.path is None:
        path = fetch(data.version)
    else:
        path = Path(__file__).parent / EXAMPLES[data.path] if is_example else Path(data.path)
    if not path.exists():
        raise UserError(f"the data path {path} does not exist")
    if (path / SCHEMA_FILE).is_file():
        if data.chats:
            raise UserError("data.chats is for MultiWOZ; an own corpus has its chat turns in it")
        name = f"the synthetic {data.path}" if is_example else None
        if not data.generate:
            return OwnCorpus(path, name)

        from jtod.corpora.generator.corpus import GeneratedCorpus

        return GeneratedCorpus(path, name, data)
    if data.generate:
        raise UserError(f"data.generate needs a folder with {SCHEMA_FILE}, and {path} has none")
    if data.chats:
        return MultiWozChat(Release(path), RULES[data.rules], data)
    return MultiWoz(Release(path), RULES[data.rules])
