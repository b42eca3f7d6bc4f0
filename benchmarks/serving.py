"""`serve` under load, over HTTP: one user, then 8, then 64 for ten rounds."""

import contextlib
import functools
import http.client
import itertools
import json
import math
import mmap
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.ours import without_reference
from benchmarks.workload import Trained
from jtod.corpora.load import open_corpus

USERS, ROUNDS = 64, 10
ROUND_SECONDS = 4.0
_SCRIPTS = 16  # dialogues. What a lone user is told in them is what all should be told
_IDLE_TICKS = 5  # of the 100 in a second

Script = Sequence[str]


class Server(NamedTuple):
    port: int
    process: int
    seconds_until_ready: float

    @property
    def resident_gib(self) -> float:
        pages = int(Path(f"/proc/{self.process}/statm").read_text().split()[1])
        return round(pages * mmap.PAGESIZE / 2**30, 2)

    def wait_until_idle(self) -> None:
        """It goes on compiling once it is ready, which would slow the lone user most."""
        before = -math.inf
        while (ticks := self._ticks) > before + _IDLE_TICKS:
            before = ticks
            time.sleep(1)

    @property
    def _ticks(self) -> int:
        """Of processor time, in its own code and the kernel's."""
        fields = Path(f"/proc/{self.process}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])


class Exchange(NamedTuple):
    place: tuple[int, int]  # the numbers of its script and its turn
    reply: str
    seconds: float
    ended: float


@contextlib.contextmanager
def served(trained: Trained) -> Iterator[Server]:
    command = [sys.executable, "-m", "jtod.main", "serve", f"--workdir={trained.workdir}"]
    command += [f"--set={k}={'null' if v is None else v}" for k, v in trained.settings.items()]
    began = time.perf_counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [*command, "--port=0", f"--ledger={folder}/ledger"], stdout=subprocess.PIPE, text=True
        ) as process,
    ):
        try:
            assert process.stdout is not None
            if not (ready := process.stdout.readline()):
                raise RuntimeError("the server ended before it was ready")
            port = int(ready.rpartition(":")[2])
            yield Server(port, process.pid, round(time.perf_counter() - began, 1))
        finally:
            process.terminate()


def scripts_of(trained: Trained) -> list[Script]:
    dialogues = open_corpus(trained.config.data).dialogues("dev", _SCRIPTS)
    return [[turn.user for turn in dialogue.turns] for dialogue in dialogues]


def play(port: int, script: Script, number: int = 0) -> Iterator[Exchange]:
    """One conversation. Any status but success raises."""
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:

        def call(method: str, path: str, **body: str) -> Any:
            headers = {"Content-Type": "application/json"}
            connection.request(method, f"/v1/conversations{path}", json.dumps(body), headers)
            response = connection.getresponse()
            if response.status >= 300:
                raise RuntimeError(f"status {response.status}: {response.read().decode()}")
            return json.loads(response.read() or "null")

        own = f"/{call('POST', '')['id']}"
        for turn, text in enumerate(script):
            began = time.perf_counter()
            reply = without_reference(call("POST", f"{own}/messages", text=text)["text"])
            ended = time.perf_counter()
            yield Exchange((number, turn), reply, ended - began, ended)
        call("DELETE", own)


def _figures(exchanges: Sequence[Exchange], seconds: float) -> dict[str, Any]:
    waits = [1000 * each.seconds for each in exchanges]
    return {
        "turns": len(exchanges),
        "turns_per_second": round(len(exchanges) / seconds, 2),
        "median_reply_ms": round(statistics.median(waits), 1) if waits else None,
    }


def _crowd(
    server: Server, scripts: Sequence[Script], users: int, rounds: int, seconds: float
) -> tuple[dict[str, Any], list[Exchange]]:
    """Each user talks without a pause, so a round has no start-up and no stragglers.

    One more round comes first and does not count, as in it all are at their first turns.
    """
    stop, heard = threading.Event(), list[Exchange]()

    def talk(user: int) -> None:
        for number in itertools.count(user):
            for exchange in play(
                server.port, scripts[number % len(scripts)], number % len(scripts)
            ):
                heard.append(exchange)
                if stop.is_set():
                    return

    with ThreadPoolExecutor(users) as threads:
        talking, marks = [threads.submit(talk, user) for user in range(users)], []
        try:
            for _ in range(1 + rounds):
                time.sleep(seconds)
                marks.append((time.perf_counter(), server.resident_gib))
        finally:
            stop.set()
    for each in talking:
        each.result()

    def between(start: float, end: float) -> dict[str, Any]:
        return _figures([each for each in heard if start < each.ended <= end], end - start)

    each_round = [
        between(start, end) | {"resident_gib": memory}
        for (start, _), (end, memory) in itertools.pairwise(marks)
    ]
    return between(marks[0][0], marks[-1][0]) | {"rounds": each_round}, heard


def under_load(server: Server, scripts: Sequence[Script], seconds: float) -> dict[str, Any]:
    """By the number of users. A round lasts so many seconds."""
    alone = functools.partial(play, server.port)
    server.wait_until_idle()
    # Untimed, so that the lone user too meets only messages that the bot has matched before.
    began = time.perf_counter()
    for number, script in enumerate(scripts):
        list(alone(script))
        if time.perf_counter() - began > 2 * seconds:
            scripts = scripts[: number + 1]
            break
    began = time.perf_counter()
    lone = [each for number, script in enumerate(scripts) for each in alone(script, number)]
    one = _figures(lone, time.perf_counter() - began) | {"resident_gib": server.resident_gib}
    report, expected = {"1": one}, {each.place: each.reply for each in lone}
    for users, rounds in ((8, 1), (USERS, ROUNDS)):
        figures, heard = _crowd(server, scripts, users, rounds, seconds)
        report[str(users)] = {
            "times_one_user": round(figures["turns_per_second"] / one["turns_per_second"], 2),
            "other_replies": sum(each.reply != expected[each.place] for each in heard),
            **figures,
        }
    return report


def measure(trained: Trained, seconds: float) -> dict[str, Any]:
    scripts = scripts_of(trained)
    with served(trained) as server:
        users = under_load(server, scripts, seconds)
    return {"seconds_until_ready": server.seconds_until_ready, "users": users}
