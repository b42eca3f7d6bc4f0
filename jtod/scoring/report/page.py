"""Filling the page's template. All dialogue text is escaped, and only our script may run."""

import base64
import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import jinja2

from jtod.dialogue.types import Dialogue
from jtod.scoring import volunteered
from jtod.scoring.diagnosis import Cause
from jtod.scoring.report import curves
from jtod.scoring.report.dialogues import entries, outcomes_by_domain
from jtod.scoring.scorer import Result
from jtod.utils import files

_HERE = Path(__file__).parent


def templates(*folders: Path) -> jinja2.Environment:
    """Another report names its own folder, and may include these styles."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, _HERE]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def file_facts(paths: Sequence[Path]) -> dict[str, str]:
    """The predictions' names, with only as much of their paths as tells them apart."""
    if len(paths) == 1:
        return {"predictions": paths[0].name}
    first, second = (path.absolute().parts for path in paths)
    depth = next((n for n in range(1, len(first)) if first[-n:] != second[-n:]), 1)
    return {"file A": "/".join(first[-depth:]), "file B": "/".join(second[-depth:])}


def write_report(
    path: Path,
    results: Sequence[Result],
    dialogues: Sequence[Dialogue],
    facts: Mapping[str, object],
    points: curves.Points = (),
    paired_test: Mapping[str, Any] | None = None,
    step: int | None = None,
) -> None:
    """`results` has one for each protocol, and the failures shown are those by the first.

    With a `paired_test`, they are those of two files, and the failures of both are shown.
    `step` is that of the run's checkpoint that made the predictions.
    """
    shown = dict(zip("AB", results, strict=True)) if paired_test else {"A": results[0]}
    names = shown if paired_test else [result.summary["protocol"] for result in results]
    listed = list(entries(dialogues, shown))
    script = (_HERE / "filter.js").read_text(encoding="utf-8")
    template = templates().get_template("page.html")
    page = template.render(
        data=Path(results[0].summary["data"]).name,  # reports get passed on; paths stay private
        facts=facts,
        first=results[0].summary,
        summaries={name: result.summary for name, result in zip(names, results, strict=True)},
        volunteered=volunteered.TITLES,
        paired_test=paired_test,
        wins=Counter(entry.winner for entry in listed),
        files={label: result.summary for label, result in shown.items()},
        causes=get_args(Cause),
        outcomes={label: outcomes_by_domain(listed, label) for label in shown},
        points=points,
        charts=curves.charts(points, None if step is None else results[0].summary | {"step": step}),
        curves=curves,
        entries=listed,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    files.write(path, page)
