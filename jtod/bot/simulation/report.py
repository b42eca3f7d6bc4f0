"""The simulated dialogues as a page, with the failures first. It runs no script."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jtod.bot.simulation.judge import Verdict
from jtod.scoring.report.page import templates
from jtod.utils import files


def write_report(path: Path, figures: Mapping[str, Any], verdicts: Sequence[Verdict]) -> None:
    numbered = sorted(enumerate(verdicts, 1), key=lambda each: not each[1].findings)
    template = templates(Path(__file__).parent).get_template("simulated.html")
    files.write(path, template.render(figures=figures, numbered=numbered))
