"""The command line's grammar. No command is run."""

import re
import shlex
import subprocess
import sys

import pytest

from jtod import commands
from jtod.main import main
from tests.fixtures import ROOT

COMMANDS = (
    "prepare train predict experiment synthesize inspect score compile profile chat serve ratings "
    "export import init simulate"
).split()


@pytest.fixture
def parsed(monkeypatch):
    """The options that a command line gives its command."""

    def parse(line):
        calls = []
        for name in (*COMMANDS, "everything", "import_", "compile_"):
            monkeypatch.setattr(commands, name, calls.append, raising=False)
        assert main(shlex.split(line, comments=True)) == 0, line
        return vars(*calls)

    return parse


@pytest.fixture
def help_of(capsys):
    def shown(*words):
        with pytest.raises(SystemExit, match="0"):
            main(words)
        return capsys.readouterr().out

    return shown


def test_each_command_has_its_own_help(help_of):
    listing = help_of("--help")
    options = {}
    for command in COMMANDS:
        assert f"\n  {command} " in listing
        text = help_of(command, "--help")
        assert text.startswith(f"usage: jtod {command} ") and text == help_of("-h", command)
        options[command] = set(re.findall(r"\[(--[\w-]+)", text))
    assert options["ratings"] == {"--study", "--json"}
    for option, takers in [
        ("--port", ["serve"]),
        ("--to", ["synthesize", "export", "init"]),
        ("--book", ["chat", "serve"]),
        ("--split", ["predict", "experiment", "inspect", "score"]),
    ]:
        assert [command for command in COMMANDS if option in options[command]] == takers


@pytest.mark.parametrize("command", [[], ["serve"]])
def test_help_imports_nothing_slow(command):
    words = sys.executable, "-X", "importtime", "-m", "jtod.main", *command, "--help"
    done = subprocess.run(words, capture_output=True, text=True, check=True, cwd=ROOT)
    assert {"argparse"} == {"argparse", "jax", "numpy", "pydantic", "fastapi"} & set(
        done.stderr.split()
    )


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("predict", "--workdir train --split dev"),
        ("train", "--work predict --set=seed=1 --set train.epochs=2"),
        ("inspect", "--split train --data score"),
        ("score", "--predictions a.json b.json"),
        ("chat", "--workdir=run --show"),
        ("ratings", "--study ratings --json"),
    ],
)
def test_options_may_stand_before_the_command(parsed, command, options):
    args = parsed(f"{options} {command}")
    assert args == parsed(f"{command} {options}") != parsed(command)
    assert args["command"] == command
    assert parsed("--config smoke --split train")["command"] is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train --to x", "train does not take --to, which is for init, synthesize, export"),
        ("--port=1 chat", "chat does not take --port, which is for serve"),
        ("--config smoke --show", "jtod without a command does not take --show, which is for chat"),
        ("serve --prot 1", "serve does not take --prot; did you mean '--port'?"),
        ("train smoke", "train does not take smoke (see --help)"),
        ("trian --config smoke", "invalid choice: 'trian'; did you mean 'train'?"),
    ],
)
def test_what_a_command_does_not_take_is_refused(jtod, line, message):
    assert jtod(*line.split()).refusal == f"error: {message}"


def command_lines(text):
    """Those in a page's code blocks, without the launcher's name."""
    blocks = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).replace("\\\n", "")
    return re.findall(r"launch/(?:run\.sh|(?:tpu|slurm)\.sh run .* --) +([^|>\n]*)", blocks)


def test_every_command_line_in_the_docs_is_accepted(parsed):
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    lines = [line for page in pages for line in command_lines(page.read_text())]
    assert len({parsed(line)["command"] for line in lines}) > 10
