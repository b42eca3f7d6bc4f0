"""Scoring saved predictions. This needs neither JAX nor a recipe's code."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jtod.api.request import PathLike, Request, Settings, check_split
from jtod.config import Config
from jtod.corpora.corpus import Split
from jtod.corpora.selection import Selection
from jtod.errors import UserError
from jtod.pipeline.evaluation import predicted_name
from jtod.scoring.conditions import SAVED, conditions
from jtod.scoring.judge import PROTOCOLS
from jtod.scoring.predictions import read_predictions
from jtod.scoring.report.page import file_facts, write_report
from jtod.scoring.scorer import Scorer


def score(
    workdir: PathLike | None = None,
    split: Split = "test",
    *,
    predictions: PathLike | Sequence[PathLike] = (),
    protocol: str = "standard",
    report: PathLike | None = None,
    data: PathLike | None = None,
    settings: Settings | None = None,
    config: Config | PathLike | None = None,
) -> dict[str, Any]:
    """The scores of a run's predictions or of a file of `predictions`, or a comparison of two.

    They are scored against `data`, which is by default the run's, or else MultiWOZ.
    """
    given = [predictions] if isinstance(predictions, str | os.PathLike) else predictions
    check_split(split)
    if protocol not in PROTOCOLS:
        raise UserError(f"a protocol is one of {', '.join(PROTOCOLS)}, not {protocol!r}")
    if not given and (workdir is None or Path(workdir).is_file()):
        raise UserError("give --predictions FILE, or the --workdir of a run")
    if len(given) > 2:
        raise UserError("score takes one predictions file, or two to compare")
    if report and Path(report).suffix.lower() not in (".html", ".htm"):
        raise UserError(f"--report takes the name of an .html file, not {report}")
    request = Request.of(config, workdir, settings, data)
    corpus, selection = request.corpus(), Selection.of(request.config, split)
    name = "" if given else predicted_name(request.config, request.workdir, split)
    paths = [*map(Path, given)] or [request.workdir.predictions_file(name)]
    read = [read_predictions(path, corpus.domains) for path in paths]
    scorer = Scorer(corpus, split, protocol, selection)
    first, *others = results = [*map(scorer.score, read)]
    summary: dict[str, Any] = first.summary | {"predictions": str(paths[0])}
    saved = {} if given else request.workdir.metrics().get(name, {})
    if not given:
        summary |= {"oracle": None} | {key: saved[key] for key in SAVED if key in saved}
    for second in others:
        summary["second"] = second.summary | {"predictions": str(paths[1])}
        summary["paired_test"] = scorer.compare(first, second)
    if report:
        facts = file_facts(paths)
        if summary.get("oracle") is not None:
            facts |= conditions(summary)
        dialogues, curves = selection.read(corpus, split), [] if given else request.workdir.curves()
        paired_test, step = summary.get("paired_test"), saved.get("step")
        write_report(Path(report), results, dialogues, facts, curves, paired_test, step)
    return summary
