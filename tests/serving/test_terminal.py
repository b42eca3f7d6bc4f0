import io
import json
import os
import pty
import socket
import subprocess
import sys

import httpx

from tests.fixtures import BOOKING_SCRIPT, ROOT, snapshot
from tests.serving.clients import send, start


def test_simulated_users_write_a_report_and_no_ledger(jtod, taught, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    report = tmp_path / "simulated.html"
    outcome = jtod("simulate", "--workdir", taught, "--dialogues", 2, "--report", report)
    assert outcome.status == 0
    figures = json.loads(outcome.out)
    assert figures["wrong_bookings"] == 0
    assert 1 < figures["mean_turns"] <= 20
    assert list(tmp_path.iterdir()) == [report]


def test_a_pipe_gets_one_line_for_each(jtod, taught, recited, monkeypatch):
    lines = [
        BOOKING_SCRIPT[0],
        "",
        "a" * 3000,
        "/show",
        *BOOKING_SCRIPT[1:],
        "Yes",
        "/reset",
        "/quit",
        "Hi",
    ]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(lines).encode())))
    outcome = jtod("chat", "--workdir", taught)
    found, empty, long, _, price, _, booked, _ = outcome.out.splitlines()
    assert ("Swift" in found, "rephrase" in empty, "2000 characters" in long) == (True,) * 3
    assert (price, "DEMO-" in booked) == ("It costs 30 a day.", True)
    assert outcome.err.count("state    bike: kind=road") == 3


def test_a_terminal_has_line_editing(taught):
    own, theirs = pty.openpty()
    command = [sys.executable, "-m", "tests.serving.reciting", "chat", "--workdir", str(taught)]
    process = subprocess.Popen(command, cwd=ROOT, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)

    def until_the_prompt():
        shown = b""
        while b"you> " not in shown.rpartition(b"\n")[2]:
            shown += os.read(own, 4096)
        return shown.decode()

    try:
        until_the_prompt()
        os.write(own, b"road bike, please.\x01A \n")  # Ctrl-A goes to the start of the line
        assert "bot> I found 3 bikes" in until_the_prompt()
        os.write(own, b"\x04")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(own)


def test_a_server_that_cannot_start_says_why(jtod, taught, monkeypatch):
    monkeypatch.delenv("JTOD_TOKEN", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, cause in [
            (["--host", "0.0.0.0"], "set a token in JTOD_TOKEN"),
            (["--host", ""], "set a token in JTOD_TOKEN"),
            (["--port", taken.getsockname()[1]], "cannot listen on 127.0.0.1"),
            (["--port", 0, "--book", "no_such_module:book"], "No module named 'no_such_module'"),
            (["--port", 0, "--cancel", "os:getcwd"], "--cancel needs --book"),
            (["--port", 0, "--ledger", taught / "config.yaml"], "cannot keep bookings in"),
            (["--max-queue", 0], "not a positive whole number"),
        ]:
            assert cause in jtod("serve", "--workdir", taught, *arguments).refusal


HANGS = """
import threading
from concurrent.futures import ThreadPoolExecutor

def book(request):
    return ThreadPoolExecutor().submit(threading.Event().wait).result()
"""


def test_a_server_ends_although_its_function_hangs_and_leaves_the_workdir_alone(taught, tmp_path):
    (tmp_path / "hangs.py").write_text(HANGS)
    before, state = snapshot(taught), tmp_path / "state"
    options = "--port=0 --book=hangs:book --book-seconds=1 --set=predict.batch_size=1".split()
    process = subprocess.Popen(
        [sys.executable, "-m", "tests.serving.reciting", "serve", f"--workdir={taught}", *options],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "XDG_STATE_HOME": str(state)},
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        address = process.stdout.readline().removeprefix("Ready at ").strip()
        with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
            conversation = start(client)
            replies = [send(client, conversation, text) for text in (*BOOKING_SCRIPT, "Yes")]
        assert "is unknown" in replies[-1].json()["text"]
        process.terminate()
        assert process.wait(60) == 0
    finally:
        process.kill()
    assert (snapshot(taught), (state / "jtod" / "ledger.sqlite").exists()) == (before, True)
