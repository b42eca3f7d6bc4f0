"""The command line: python -m jtod.main [COMMAND] [OPTIONS]."""

import argparse
import gc
import io
import itertools
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from jtod.bot.limits import BOOK_SECONDS
from jtod.errors import UserError, messages_of, nearest
from jtod.serving.limits import Limits

_INTERRUPTED = 130
# A corpus is millions of objects without cycles; at the usual 700, collecting doubles its reading.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see --help)")


def _location(text: str) -> Path:
    from jtod.utils import files

    return files.location(text)


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def _option(metavar: str | None, help: str, **details: Any) -> dict[str, Any]:
    default = " (default: %(default)s)" if details.get("default") else ""
    return {"metavar": metavar, "help": help + default, **details}


def _number(help: str, default: int) -> dict[str, Any]:
    return _option("N", help, type=_count, default=default)


_OPTIONS = {
    "--config": _option("NAME|FILE", "a shipped config, such as quickstart, or a YAML file"),
    "--workdir": _option("DIR", "the run's folder (default: runs/NAME)", type=_location),
    "--set": _option("KEY=VALUE", "change a setting", action="append", default=[]),
    "--data": _option("PATH", "short for --set data.path=PATH"),
    "--split": _option(None, "which dialogues", choices=("train", "dev", "test"), default="test"),
    "--predictions": _option("FILE", "what to score", type=Path, action="extend", nargs="+"),
    "--protocol": _option(None, "the scorer", choices=("standard", "legacy"), default="standard"),
    "--report": _option("FILE", "where to write an HTML report", type=Path),
    "--to": _option("DIR", "the folder to write", type=Path),
    "--bot": {"action": "store_true", "help": "a small folder that chat and serve open directly"},
    "--step": _option("best|latest|N", "the checkpoint", default="best"),
    "--from": _option("PATH", "the table, or the folder, to read", type=Path, dest="source"),
    "--target": _option(None, "the GPU", choices=("h100",), default="h100"),
    "--gpus": _number("how many of them", 1),
    "--book": _option("MODULE:FUNCTION", "what makes bookings (default: a demonstration)"),
    "--cancel": _option("MODULE:FUNCTION", "what cancels bookings (default: nothing)"),
    "--book-seconds": _number("how long either function is awaited", BOOK_SECONDS),
    "--ledger": _option("FILE", "where bookings are recorded", type=Path),
    "--show": {"action": "store_true", "help": "show each turn's state, matches and acts"},
    "--host": _option("HOST", "any but loopback needs JTOD_TOKEN", default="127.0.0.1"),
    "--port": _option("N", "0 picks a free one", type=int, default=8000),
    "--max-conversations": _number("the most that are held at once", Limits.max_conversations),
    "--max-queue": _number("the most turns that may wait", Limits.max_queue),
    "--idle-seconds": _number("how long an idle conversation is held", Limits.idle_seconds),
    "--study": _option("DIR", "the folder of a human evaluation's ratings", type=Path),
    "--system": _option("NAME", "the served bot's name in the study"),
    "--dialogues": _number("how many users to simulate", 100),
    "--seed": _option("N", "another one gives other goals", type=int, default=0),
    "--json": {"action": "store_true", "help": "print the figures as JSON"},
}
_RUN = "--config", "--workdir", "--set", "--data"
_SCORING = *_RUN, "--split", "--predictions", "--protocol", "--report"
_BOT = *_RUN, "--book", "--cancel", "--book-seconds", "--ledger"
_SERVER = "--host", "--port", "--max-conversations", "--max-queue", "--idle-seconds"
# Each command's purpose, and then its options.
_COMMANDS = {
    None: ("prepare, train, predict and score", *_RUN, "--split"),
    "init": ("draft a bot's schema for a table", "--from", "--to"),
    "prepare": ("read and tokenize the data", *_RUN),
    "train": ("train, or resume training", *_RUN),
    "predict": ("decode a split with the best checkpoint, and score it", *_RUN, "--split"),
    "experiment": ("run over several seeds, and compare with the paper", *_RUN, "--split"),
    "synthesize": ("add chat to a task corpus", *_RUN, "--to"),
    "inspect": ("print each turn as the model reads it, as JSON Lines", *_RUN, "--split"),
    "score": ("score a predictions file, or compare two", *_SCORING),
    "compile": ("estimate a training step's cost on absent GPUs", *_RUN, "--target", "--gpus"),
    "profile": ("print a saved trace's time by part of the model", "--config", "--workdir"),
    "chat": ("talk to a trained bot, in the terminal or through a pipe", *_BOT, "--show"),
    "serve": ("serve a bot over HTTP, with a chat page", *_BOT, *_SERVER, "--study", "--system"),
    "simulate": ("measure a bot with simulated users", *_RUN, "--dialogues", "--seed", "--report"),
    "ratings": ("turn a human evaluation's ratings into tables", "--study", "--json"),
    "export": ("write Hugging Face T5 folders, or a bot alone", *_RUN, "--to", "--step", "--bot"),
    "import": ("make a workdir from an export, or an MTTOD checkpoint", "--from", *_RUN[1:]),
}


def _parser(command: str | None) -> _Parser:
    purpose, *flags = _COMMANDS[command]
    listing = "".join(f"  {name or '(none)':12}{each[0]}\n" for name, each in _COMMANDS.items())
    parser = _Parser(
        prog=f"jtod {command or '[COMMAND]'}",
        description=purpose if command else f"commands, each with its own --help:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    for flag in flags:
        parser.add_argument(flag, **_OPTIONS[flag])
    return parser


def _take_command(words: list[str]) -> str | None:
    """Options may stand before it, so it is the first such name that is no option's value."""
    valued = [flag for flag, option in _OPTIONS.items() if "metavar" in option]
    for index, (before, word) in enumerate(itertools.pairwise(["", *words])):
        is_value = before.startswith("--") and any(flag.startswith(before) for flag in valued)
        if word in _COMMANDS and not is_value:
            return words.pop(index)
    return None


def _parse(words: list[str]) -> argparse.Namespace:
    command = _take_command(words)
    args, extra = _parser(command).parse_known_args(words, argparse.Namespace(command=command))
    if not extra:
        return args
    word = extra[0].partition("=")[0]
    if not command and not word.startswith("-"):
        raise UserError(f"invalid choice: '{word}'{nearest(word, filter(None, _COMMANDS))}")
    takers = ", ".join(name for name, each in _COMMANDS.items() if name and word in each)
    hint = nearest(word, _COMMANDS[command][1:]) if word.startswith("-") else " (see --help)"
    hint = f", which is for {takers}" if takers else hint
    raise UserError(f"{command or 'jtod without a command'} does not take {word}{hint}")


def _set_up_output() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    logger = logging.getLogger("jtod")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    # transformers would announce that PyTorch is absent.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    try:
        args = _parse(list(sys.argv[1:] if argv is None else argv))
        _set_up_output()
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        from jtod import commands  # after parsing, so that --help is quick

        renamed = {None: "everything", "import": "import_", "compile": "compile_"}
        getattr(commands, renamed.get(args.command, args.command))(args)
        sys.stdout.flush()
    except UserError as error:
        for message in messages_of(error):
            print("error:", *message.split(), file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:  # as in `inspect | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


if __name__ == "__main__":
    sys.exit(main())
