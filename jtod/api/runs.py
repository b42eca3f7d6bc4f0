"""Training and predicting. JAX is imported only once the caller's arguments have been checked."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jtod.api.request import PathLike, Request, Settings, check_split
from jtod.config import Config
from jtod.corpora.corpus import Corpus, Split
from jtod.corpora.load import open_corpus
from jtod.errors import UserError
from jtod.utils import files

if TYPE_CHECKING:
    from jtod.pipeline.run import Run
    from jtod.training.metrics import Callback

logger = logging.getLogger(__name__)


def train(config: Config | PathLike, workdir: PathLike, callback: "Callback | None" = None) -> None:
    """Trains in `workdir`, resumes there, or finds that nothing is left to do.

    `callback(step, figures)` gets each logged step's figures, such as "train/loss" or "dev/loss".
    """
    run = run_to_train(Request.of(config, workdir))

    from jtod.pipeline import training

    training.train(run, callback)


def predict(
    workdir: PathLike,
    split: Split = "test",
    *,
    data: PathLike | None = None,
    settings: Settings | None = None,
    config: Config | PathLike | None = None,
) -> dict[str, Any]:
    """Decodes a split with the best checkpoint, saves the results, and returns their metrics.

    The results on other `data` than the run's own are saved under a name of their own.
    """
    check_split(split)
    request = Request.of(config, workdir, settings, data)
    _check(request)
    request.workdir.load_model()
    run = open_run(request, request.corpus())

    from jtod.pipeline import prediction
    from jtod.pipeline.evaluation import Evaluation, results_name

    name = results_name(run.config, run.workdir, split)
    if name != split:
        logger.info("This is not the run's own data, so its results are saved as %s", name)
    run.config.recipe.require_conversation("predict")
    return prediction.predict(run, Evaluation(run.config, run.corpus, split, name))[0]


def synthesize(request: Request, folder: Path | None = None, saves_config: bool = True) -> str:
    """Returns its statistics as text. By default it writes into the workdir."""
    config, workdir = request.config, request.workdir
    if files.is_remote(workdir.path):
        raise UserError("a synthesis needs a workdir on a disk, not in a bucket")
    if not workdir.is_trained:
        workdir.check(config)
    corpus = open_corpus(config.data)

    set_up_devices()
    from jtod.synthesis.statistics import as_text
    from jtod.synthesis.synthesizer import Synthesizer

    folder = folder or workdir.synthesized(config.data.setting)
    synthesizer = Synthesizer(config, corpus, folder)
    if saves_config and not workdir.is_trained:
        with workdir.locked():
            workdir.save_config(config)
    report = synthesizer.run()
    return f"{as_text(report)}\n{report['credit']}"


def run_to_train(request: Request) -> "Run":
    """With data.synthesize, this synthesizes its corpus first."""
    _check(request)
    if request.config.data.synthesize:
        logger.info("%s\n", synthesize(request))
    return open_run(request, request._replace(names_data=False).corpus())


def open_run(request: Request, corpus: Corpus) -> "Run":
    _check(request)
    set_up_devices()
    from jtod.pipeline import run

    return run.open_run(request.config, request.workdir, corpus)


def set_up_devices() -> None:
    from jtod.runtime import devices

    devices.tune_process()


def _check(request: Request) -> None:
    config = request.config
    if config.experiment.target_domain:
        raise UserError("adapting to experiment.target_domain takes two runs: use `experiment`")
    if config.experiment.settings:
        raise UserError("experiment.settings takes several runs: use `experiment`")
    _ = config.recipe.recipe_class  # refuses one that may not be imported
    request.workdir.check(config)
