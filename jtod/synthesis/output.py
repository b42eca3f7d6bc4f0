"""The folder of a synthesized corpus. Until it is whole, it holds the batches that are done."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.own.schema_file import SCHEMA_FILE
from jtod.corpora.own.writer import Line, as_lines, write_schema, write_split
from jtod.errors import UserError
from jtod.search.documents import document_files
from jtod.synthesis.simulation import Outcome
from jtod.synthesis.statistics import Synthesized
from jtod.utils import files

FORMAT_VERSION = 1

_BATCH = TypeAdapter(list[Outcome])
_REPORT = TypeAdapter(dict[str, Any])


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.unfinished = folder / ".unfinished"
        self._report_file = folder / "synthesis.json"

    @property
    def is_whole(self) -> bool:
        return (self.folder / SCHEMA_FILE).exists()

    @property
    def _is_begun(self) -> bool:
        return self.is_whole or any(self.unfinished.glob("*.json"))

    def report(self) -> dict[str, Any]:
        """What synthesis.json says. Refuses a folder that holds anything else."""
        if not self._report_file.exists():
            if self.folder.is_file() or any(self.folder.glob("[!.]*")):
                raise UserError(f"{self.folder} is neither empty nor a synthesis; choose another")
            return {}
        with files.reading(self._report_file):
            report = _REPORT.validate_python(files.read_json(self._report_file))
        if report.get("format_version") != FORMAT_VERSION:
            raise UserError(f"{self._report_file} has a format that needs a newer jtod")
        return report

    def claim(self, about: Mapping[str, Any]) -> None:
        report = {"format_version": FORMAT_VERSION, **about}
        if self._is_begun:
            saved = self.report()
            if not _is_by_trained_models(saved):
                return
            report["credit"] += f" Some chats are by earlier models: {_names(saved)}."
        files.write_json(self._report_file, report)

    def check(self, about: Mapping[str, Any]) -> None:
        """Refuses a synthesis with other digests, unless none of it is done."""
        saved = self.report()
        digests = saved.get("digests", {})
        other = [name for name, digest in about["digests"].items() if digests.get(name) != digest]
        if _is_by_trained_models(saved):  # which are gone, as are some of their settings
            other = [name for name in other if name not in ("models", "settings")]
            other += ["settings"] * (_lasting_settings(saved) != _lasting_settings(about))
        if other and self._is_begun:
            raise UserError(
                f"{self.folder} holds a synthesis with other {' and '.join(other)}; "
                "remove it, or choose another folder"
            )

    def batch(self, name: str, simulate: Callable[[], list[Outcome]]) -> list[Outcome]:
        file = self.unfinished / f"{name}.json"
        if not file.exists():
            files.write(file, _BATCH.dump_json(simulate()))
        with files.reading(file):
            return _BATCH.validate_json(file.read_bytes())

    def finish(
        self,
        corpus: Corpus,
        splits: Mapping[Split, Sequence[Synthesized]],
        figures: Mapping[str, Any],
    ) -> None:
        report = self.report()
        for split, dialogues in splits.items():
            lines = as_lines(corpus, split, [each.dialogue for each in dialogues])
            mixed = (
                _with_chats(line, each.outcomes, report["credit"])
                for line, each in zip(lines, dialogues, strict=True)
            )
            write_split(self.folder, split, mixed)
        if source := corpus.documents:
            for file in document_files(source):
                files.write(self.folder / file.relative_to(source.parent), file.read_bytes())
        files.write_json(self._report_file, report | dict(figures))
        write_schema(corpus, self.folder)
        shutil.rmtree(self.unfinished, ignore_errors=True)


def _is_by_trained_models(report: Mapping[str, Any]) -> bool:
    """As the first release made it."""
    return "detector" in report.get("models", ())


def _names(report: Mapping[str, Any]) -> str:
    return "; ".join(dict.fromkeys(report["models"].values()))


def _lasting_settings(report: Mapping[str, Any]) -> list[object]:
    """Those that decide which batches there are."""
    own = report["settings"]
    return [report["setting"], report["seed"], own["dialogues"], own["batch_size"]]


def _with_chats(line: Line, outcomes: Sequence[Outcome], credit: str) -> Line:
    chats = {outcome.place: outcome.turns for outcome in outcomes if outcome.turns}
    turns = []
    for place, turn in enumerate(line["turns"]):
        turns += [*({"mode": "chat", **chat._asdict()} for chat in chats.get(place, ())), turn]
    credited = {"credit": f"{line.get('credit', '')} {credit}".strip()} if chats else {}
    return line | {"turns": turns} | credited
