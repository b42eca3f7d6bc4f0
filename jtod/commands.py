"""The commands. Each imports what it needs, so that `score` and `inspect` never load JAX."""

import contextlib
import gc
import json
import logging
import os
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jtod.api import runs
from jtod.api.request import Request
from jtod.bot import warming
from jtod.config import loading
from jtod.corpora.load import open_corpus
from jtod.corpora.selection import Selection
from jtod.dialogue.grammar import write_acts, write_state
from jtod.errors import UserError
from jtod.serving.limits import Limits
from jtod.workdir import Workdir

if TYPE_CHECKING:
    from jtod.bot.bot import Bot

logger = logging.getLogger(__name__)

_SECONDS_TO_EXIT = 3
_SECONDS_TO_WARM_UP = 3  # about enough to read all of a server's programs from the cache
_UNMATCHED_SHOWN = 20  # for each split


def _request(args: Namespace, needs_workdir: bool = True) -> Request:
    folder = _folder(args) if needs_workdir or args.config else args.workdir
    return Request.of(args.config or None, folder, _given(args))


def _given(args: Namespace) -> dict[str, Any]:
    data = {} if args.data is None else {"data.path": args.data}
    return data | loading.parse_overrides(args.set)


def _folder(args: Namespace) -> Path:
    if not args.config and not args.workdir:
        start = "synthesis-small" if args.command == "synthesize" else "quickstart"
        raise UserError(f"give --config or --workdir; --config {start} is a good start")
    return args.workdir or Path("runs") / Path(args.config).name.removesuffix(".yaml")


def _silence_followers() -> None:
    """Of several hosts, all but the first would only repeat the results."""
    from jtod.runtime import hosts

    if not hosts.is_leader():
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _show(result: Any) -> None:
    print(json.dumps(result, indent=1, ensure_ascii=False))


def everything(args: Namespace) -> None:
    run = runs.run_to_train(_request(args))
    _silence_followers()

    from jtod.pipeline import prediction, training
    from jtod.pipeline.evaluation import Evaluation
    from jtod.pipeline.summary import summarize_run

    if not run.recipe.conversation:
        training.train(run)
        predict(args)
        return
    evaluation = Evaluation(run.config, run.corpus, args.split)  # checks its data before training
    training.train(run)
    metrics, predictions = prediction.predict(run, evaluation)
    print(summarize_run(metrics, evaluation.dialogues, predictions))
    logger.info("\nThe report is %s", run.workdir.report_file(args.split))


def init(args: Namespace) -> None:
    if not args.source or not args.to:
        raise UserError("init needs --from TABLE and --to DIR")

    from jtod.corpora.drafting.folder import init

    print(init(str(args.source), args.to))


def prepare(args: Namespace) -> None:
    request = _request(args)
    config, corpus = request.config, request.corpus()
    unmatched = corpus.check(config.data.max_dialogues)
    for domain, types in corpus.types().items():
        logger.info("Types of %s: %s", domain, json.dumps(types, ensure_ascii=False))
    for cell in corpus.doubtful_cells():
        logger.warning("%s", cell)
    run = runs.open_run(request, corpus)
    _silence_followers()

    from jtod.pipeline.run import prepare

    counts = prepare(run)
    for split, values in unmatched.items():
        counts[split]["values_not_found"] = len(values)
        for value in values[:_UNMATCHED_SHOWN]:
            logger.info("Not found: %s", value)
    _show(counts)


def train(args: Namespace) -> None:
    runs.train(_request(args).config, _folder(args))


def predict(args: Namespace) -> None:
    metrics = runs.predict(_folder(args), args.split, settings=_given(args), config=args.config)
    _silence_followers()
    _show({args.split: metrics})


def synthesize(args: Namespace) -> None:
    print(runs.synthesize(_request(args), args.to, saves_config=bool(args.config)))


def experiment(args: Namespace) -> None:
    if not args.config:
        raise UserError("experiment needs a --config, such as paper/end-to-end-2.0")
    config = _request(args).config
    if config.published.full_combined is not None and not config.data.chats:
        raise UserError("this experiment needs MultiWOZChat's files: set data.chats")
    if config.data.synthesize:
        raise UserError("run `synthesize` first, and give experiment its output as data.path")
    config.recipe.require_conversation("an experiment")
    corpus = open_corpus(config.data)

    runs.set_up_devices()
    _silence_followers()
    from jtod.pipeline.experiment import Experiment
    from jtod.pipeline.summary import summarize_experiment

    print(summarize_experiment(Experiment(config, _folder(args), corpus, args.split).run()))


@contextlib.contextmanager
def _bot(args: Namespace, ledger: Path | None, **defaults: object) -> Iterator["Bot"]:
    from jtod.bot.booking import demonstration, find_function
    from jtod.bot.booking_service import BookingService
    from jtod.bot.ledger import Ledger

    workdir = Workdir(_folder(args))
    config = loading.overridden(workdir.settings() | defaults, _given(args))
    if args.cancel and not args.book:
        raise UserError("--cancel needs --book, as a demonstration has no bookings to cancel")
    book = find_function("--book", args.book) if args.book else demonstration
    cancel = find_function("--cancel", args.cancel) if args.cancel else None
    bookings = BookingService(book, cancel, args.book_seconds, Ledger(ledger))

    from jtod.bot.bot import Bot

    try:
        gc.freeze()  # a collection would hold up all turns, to look through the libraries' objects
        yield Bot.from_config(workdir, config, bookings)
    finally:
        gc.unfreeze()
        if bookings.is_calling:  # Python would wait for any threads of the function that hangs
            logger.error("A call of the booking function has not ended. Its outcome is unknown.")
            ending = threading.Timer(_SECONDS_TO_EXIT, os._exit, [0])
            ending.daemon = True
            ending.start()


def chat(args: Namespace) -> None:
    with _bot(args, args.ledger, **{"predict.batch_size": 1}) as bot:
        from jtod.bot.terminal import converse

        # A person leaves time between messages, and a pipe leaves none.
        with warming.in_background(bot.dispatcher.compilations() if sys.stdin.isatty() else ()):
            converse(bot, args.show)


def serve(args: Namespace) -> None:
    from jtod.bot.ledger import default_path
    from jtod.serving import server

    if bool(args.study) != bool(args.system):
        raise UserError("a human evaluation needs both --study DIR and --system NAME")
    token = os.environ.get(server.TOKEN_VARIABLE, "").strip() or None
    with (
        server.reserve(args.host, args.port, token) as reserved,
        _bot(args, args.ledger or default_path()) as bot,
    ):
        from jtod.scoring.ratings.entry import StudyEntry
        from jtod.scoring.ratings.study import Study
        from jtod.serving.app import make_app

        study_entry = None
        if args.study:
            study_entry = StudyEntry(Study(args.study), args.system, bot.corpus)
        limits = Limits(args.max_conversations, args.max_queue, args.idle_seconds)
        app = make_app(bot, limits, token, study_entry)
        with warming.in_background(bot.dispatcher.compilations(), _SECONDS_TO_WARM_UP):
            server.serve(app, reserved, args.book_seconds)


def simulate(args: Namespace) -> None:
    workdir = Workdir(_folder(args))
    config = loading.overridden(workdir.settings(), _given(args))

    from jtod.bot.bot import Bot
    from jtod.bot.simulation.report import write_report
    from jtod.bot.simulation.simulator import Recorder, Simulator

    recorder = Recorder()
    bot = Bot.from_config(workdir, config, recorder.service)
    simulator = Simulator(bot.corpus, bot.chat, recorder)
    verdicts = simulator.run(args.dialogues, args.seed)
    _show(figures := simulator.figures(verdicts))
    write_report(report := args.report or workdir.report_file("simulated"), figures, verdicts)
    logger.info("The report is %s", report)


def ratings(args: Namespace) -> None:
    from jtod.scoring.ratings import tables
    from jtod.scoring.ratings.study import Study

    if not args.study:
        raise UserError("ratings needs --study DIR")
    study = Study(args.study)
    if not (dialogues := study.dialogues()):
        raise UserError(f"{args.study} holds no ratings")
    comparisons = study.comparisons(dialogues)
    first, second = tables.first_phase(dialogues), tables.second_phase(comparisons)
    if args.json:
        _show({"first_phase": first, "second_phase": second})
    else:
        print(tables.as_text(first, second))


def compile_(args: Namespace) -> None:
    request = _request(args)
    config, corpus = request.config, request.corpus()

    from jtod.pipeline.estimate import estimate

    _show(estimate(config, corpus, args.gpus))


def profile(args: Namespace) -> None:
    logs = Workdir(_folder(args)).logs

    from jtod.runtime.trace_report import report_traces

    print(report_traces(logs))


def export(args: Namespace) -> None:
    workdir = Workdir(_folder(args))
    if not args.to:
        raise UserError("export needs --to DIR")
    if args.step not in ("best", "latest") and not args.step.isdecimal():
        raise UserError(f"--step takes best, latest or a number, not '{args.step}'")
    config = loading.overridden(workdir.settings(), _given(args))
    config.recipe.require_conversation("export")
    workdir.check(config)
    workdir.load_model()

    from jtod.exchange.trained import TrainedModel
    from jtod.runtime import devices

    if args.bot:
        from jtod.exchange.bot_export import export_bot as export
    else:
        from jtod.exchange.export import export

    devices.keep_compiled_programs()
    named = {"best": None, "latest": workdir.latest_step}
    step = named[args.step] if args.step in named else int(args.step)
    _show({"folder": str(args.to), "step": export(TrainedModel(workdir, config), step, args.to)})


def import_(args: Namespace) -> None:
    if not args.source or not args.workdir:
        raise UserError("import needs --from DIR, and the new --workdir")

    from jtod.exchange.importing import import_model

    import_model(args.source, Workdir(args.workdir), _given(args))
    _show({"workdir": str(args.workdir)})


def inspect(args: Namespace) -> None:
    request = _request(args, needs_workdir=False)
    corpus = request.corpus()
    for dialogue in Selection.of(request.config, args.split).read(corpus, args.split):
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
            if turn.mode == "chat":
                line |= {"mode": turn.mode, "query": turn.query, "knowledge": turn.knowledge}
            print(json.dumps(line, ensure_ascii=False))


def score(args: Namespace) -> None:
    from jtod.api.scores import score

    if not args.predictions and not args.workdir:
        raise UserError("give --predictions FILE, or the --workdir of a run")
    folder = _folder(args) if args.config else args.workdir
    options = {name: getattr(args, name) for name in ("protocol", "report", "config")}
    _show(
        score(
            folder, args.split, predictions=args.predictions or (), settings=_given(args), **options
        )
    )
