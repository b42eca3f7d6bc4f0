"""The commands. Each imports what it needs, so that `score` and `inspect` never load JAX."""

import json
import logging
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jtod import config as configs
from jtod.config import Config
from jtod.corpora.opening import open_corpus
from jtod.corpora.selection import Selection
from jtod.dialogue.grammar import write_acts, write_state
from jtod.errors import UserError
from jtod.workdir import Workdir

if TYPE_CHECKING:
    from jtod.run import Run

logger = logging.getLogger(__name__)


def _config(args: Namespace) -> Config:
    if args.config:
        settings = configs.read_settings(configs.find(args.config))
    else:
        settings = Workdir(args.workdir).settings() if args.workdir else {}
    given = {} if args.data is None else {"data.path": args.data}
    return configs.build(settings | given | configs.parse_overrides(args.set))


def _folder(args: Namespace) -> Path:
    if not args.config and not args.workdir:
        raise UserError("give --config or --workdir; --config quickstart is a good start")
    return args.workdir or Path("runs") / Path(args.config).name.removesuffix(".yaml")


def _run(args: Namespace, needs_checkpoint: bool = False) -> "Run":
    workdir, config = Workdir(_folder(args)), _config(args)
    if config.experiment.target_domain:
        raise UserError("adapting to experiment.target_domain takes two runs: use `experiment`")
    workdir.check(config)
    if needs_checkpoint:
        workdir.load_model()
    corpus = open_corpus(config.data)

    from jtod import devices
    from jtod.run import Run

    devices.tune_process()
    return Run(config, workdir, corpus)


def _show(result: Any) -> None:
    print(json.dumps(result, indent=1, ensure_ascii=False))


def everything(args: Namespace) -> None:
    from jtod.evaluation import Evaluation
    from jtod.summary import summarize_run

    run = _run(args)
    evaluation = Evaluation(run.config, run.corpus, args.split)
    run.train()
    metrics, predictions = run.predict(evaluation)
    print(summarize_run(metrics, evaluation.dialogues, predictions))
    logger.info("\nThe report is %s", run.workdir.report_file(args.split))


def prepare(args: Namespace) -> None:
    _show(_run(args).prepare())


def train(args: Namespace) -> None:
    _run(args).train()


def predict(args: Namespace) -> None:
    from jtod.evaluation import Evaluation

    run = _run(args, needs_checkpoint=True)
    metrics, _ = run.predict(Evaluation(run.config, run.corpus, args.split))
    _show({args.split: metrics})


def experiment(args: Namespace) -> None:
    if not args.config:
        raise UserError("experiment needs a --config, such as paper/end-to-end-2.0")
    config = _config(args)
    corpus = open_corpus(config.data)

    from jtod import devices
    from jtod.experiment import Experiment
    from jtod.summary import summarize_experiment

    devices.tune_process()
    print(summarize_experiment(Experiment(config, _folder(args), corpus, args.split).run()))


def inspect(args: Namespace) -> None:
    config = _config(args)
    corpus = open_corpus(config.data)
    for dialogue in Selection.of(config, args.split).read(corpus, args.split):
        for number, turn in enumerate(dialogue.turns):
            line = {
                "id": dialogue.id,
                "turn": number,
                "user": turn.user,
                "belief": " ".join(write_state(turn.state)),
                "domain": turn.domain,
                "db": corpus.database.summarize(turn.domain, turn.state),
                "act": " ".join(write_acts(turn.acts)),
                "response": turn.delexicalized,
            }
            print(json.dumps(line, ensure_ascii=False))


def score(args: Namespace) -> None:
    from jtod.scoring.predictions import read_predictions
    from jtod.scoring.scorer import Scorer

    if not args.predictions and not args.workdir:
        raise UserError("give --predictions FILE, or the --workdir of a run")
    paths = args.predictions or [Workdir(args.workdir).predictions_file(args.split)]
    if len(paths) > 2:
        raise UserError("score takes one predictions file, or two to compare")
    if args.report and args.report.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"--report takes the name of an .html file, not {args.report}")
    config = _config(args)
    corpus = open_corpus(config.data)
    predictions = [read_predictions(path, corpus.domains) for path in paths]
    selection = Selection.of(config, args.split)
    scorer = Scorer(corpus, args.split, args.protocol, selection)
    first, *others = map(scorer.score, predictions)
    summary = first.summary | {"predictions": str(paths[0])}
    if not args.predictions:
        summary["oracle"] = Workdir(args.workdir).metrics().get(args.split, {}).get("oracle")
    for second in others:
        summary["second"] = second.summary | {"predictions": str(paths[1])}
        summary["paired_test"] = scorer.compare(first, second)
    if args.report:
        from jtod.report.page import write_report

        facts = {"predictions": paths[0].name, "states": summary["states"]}
        if summary.get("oracle") is not None:
            facts["oracle"] = ", ".join(summary["oracle"]) or "none"
        dialogues = selection.read(corpus, args.split)
        write_report(args.report, [first], dialogues, predictions[0], facts)
    _show(summary)
