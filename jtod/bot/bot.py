"""A trained model with its tables, which answers users.

Use it as `Bot.load(workdir).chat().send("Hello").text`.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from jtod.bot.booking import BookingFunction, CancelFunction, demonstration
from jtod.bot.booking_service import BookingService
from jtod.bot.chat import Chat
from jtod.bot.ledger import Ledger
from jtod.bot.limits import BOOK_SECONDS
from jtod.config import EXAMPLES, Config, loading
from jtod.corpora.corpus import Corpus
from jtod.corpora.load import open_corpus
from jtod.decoding.dispatcher import Dispatcher
from jtod.dialogue.types import Act
from jtod.errors import UserError
from jtod.exchange.trained import TrainedModel
from jtod.policy.encoder import SentenceEncoder
from jtod.policy.knowledge import Knowledge
from jtod.policy.mentions import matcher_of
from jtod.policy.thesaurus import thesaurus_of
from jtod.recipes.base import Conversation
from jtod.runtime import devices
from jtod.search.load import open_answerer, open_search
from jtod.search.vocabulary import Vocabulary
from jtod.utils import files
from jtod.workdir import Workdir


def _encoder(model: TrainedModel) -> SentenceEncoder | None:
    """From the workdir's copy, unless that is in a bucket."""
    if not (name := getattr(model.config.recipe, "thesaurus", None)):
        return None
    copy = model.workdir.thesaurus_files()[0].parent
    return SentenceEncoder(name if files.is_remote(copy) else str(copy))


class Bot:
    """Its chats may be used from many threads, and their turns are then decoded together."""

    def __init__(self, model: TrainedModel, corpus: Corpus, bookings: BookingService) -> None:
        model.require_bot(corpus)
        config = model.config
        self.search = open_search(config, corpus.documents)
        self.answerer = open_answerer(config, self.search)
        self.vocabulary = Vocabulary(model.recipe.tokenizer.model)
        self.recipe, self.corpus, self.bookings = model.recipe, corpus, bookings
        self.drafts = config.predict.draft
        words = frozenset(model.recipe.tokenizer.words)
        self.knowledge = Knowledge(
            corpus.domains, corpus.listings(), corpus.phrasebook(), words, _encoder(model)
        )
        self.sentences: dict[Act, list[list[str]]] = {}  # with which a reader words each act
        matcher_of(self.knowledge)  # indexes the tables now, so that no turn has to
        self.dispatcher = Dispatcher(model.stages, model.loaded(), config.predict.batch_size)

    @classmethod
    def load(
        cls,
        workdir: str | os.PathLike[str],
        data: str | os.PathLike[str] | None = None,
        book: BookingFunction = demonstration,
        settings: Mapping[str, object] | None = None,
        *,
        cancel: CancelFunction | None = None,
        book_seconds: float = BOOK_SECONDS,
        ledger: str | os.PathLike[str] | None = None,
    ) -> Self:
        """With the run's best checkpoint. `data` is the folder with its tables, if that moved.

        `settings` are as for --set, such as {"search.documents": "notes"}. Bookings are recorded in
        the file `ledger`, or else only in memory.
        """
        records = Ledger(None if ledger is None else Path(ledger))
        bookings = BookingService(book, cancel, book_seconds, records)
        folder = Workdir(files.location(os.fspath(workdir)))
        moved = {} if data is None else {"data.path": os.fspath(data)}
        config = loading.overridden(folder.settings(), {**moved, **(settings or {})})
        return cls.from_config(folder, config, bookings)

    @classmethod
    def from_config(cls, workdir: Workdir, config: Config, bookings: BookingService) -> Self:
        workdir.check(config)
        workdir.load_model()
        path = config.data.path
        if path not in (None, *EXAMPLES) and not Path(str(path)).exists():
            raise UserError(f"the tables are not in {path}; name their folder with --data or data=")
        devices.keep_compiled_programs()
        return cls(TrainedModel(workdir, config), open_corpus(config.data), bookings)

    def warm_up(self) -> None:
        """Compiles now all that the first turns of each length and batch size would compile."""
        self.dispatcher.warm_up()
        for domain in self.knowledge.listings:
            thesaurus_of(self.knowledge, domain)

    def chat(self, id: str | None = None) -> Chat:
        """With the `id` of an earlier chat, it has that one's bookings; see `Chat.replay`."""
        return Chat(self, id)

    def converse(self) -> Conversation:
        """The model's side of a chat."""
        return self.recipe.converse(self.corpus.database, self.search, drafts=self.drafts)
