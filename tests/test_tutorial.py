"""docs/tutorial.md, command by command, with a tiny model that recites its words."""

import contextlib
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.fixtures import ROOT

TINY = """
extends: {}
data: {{generate: 12}}
model: {{tiny: true, precision: float32}}
recipe: {{max_input_tokens: 64, thesaurus: null}}
train: {{max_steps: 2, max_shapes: 1}}
predict: {{batch_size: 1}}
"""


def test_the_tutorial_ends_with_a_server_that_finishes_its_requests(tmp_path):
    page = (ROOT / "docs" / "tutorial.md").read_text()
    text = page.replace("launch/run.sh", f"{sys.executable} -m tests.serving.reciting").replace(
        "8000", "0"
    )
    *steps, serving = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    (tmp_path / "bookings.py").write_text(*re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    shutil.copytree(ROOT / "docs" / "tutorial", tmp_path / "docs" / "tutorial")
    (tmp_path / "bot").write_text(TINY.format(ROOT / "configs" / "bot.yaml"))  # a file comes first
    here = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(ROOT)}, "text": True}

    done = subprocess.run(["bash", "-ec", "".join(steps)], capture_output=True, **here)
    assert done.returncode == 0, done.stderr
    found, price = done.stdout.splitlines()[-2:]
    assert found.startswith("I found 2 courses with cuisine: Mexican. I recommend Jalapeño Salsas")
    assert price == "The price of Jalapeño Salsas is 25."

    with contextlib.ExitStack() as stack:
        server = subprocess.Popen(["bash", "-c", f"exec {serving}"], stdout=subprocess.PIPE, **here)
        stack.callback(server.kill)
        address = server.stdout.readline().removeprefix("Ready at ").strip()
        assert address.startswith("http://127.0.0.1:")
        client = stack.enter_context(httpx.Client(base_url=address, timeout=60, trust_env=False))

        def book(people):
            path = f"/v1/conversations/{client.post('/v1/conversations').json()['id']}/messages"
            for text in ("Any Italian courses?", f"Book it for {people} people.", "Yes"):
                reply = client.post(path, json={"text": text})
            return reply.json()["text"]

        assert "A course takes 1 to 8 people." in book(9)
        database = stack.enter_context(
            contextlib.closing(sqlite3.connect(tmp_path / "bookings.sqlite"))
        )
        database.execute("BEGIN EXCLUSIVE")  # holds the booking up
        reply = stack.enter_context(ThreadPoolExecutor()).submit(book, 4)
        waiting = [0]
        while sum(waiting[-20:]) < 20 and not reply.done():  # longer than a turn takes to decode
            waiting.append(client.get("/health").json()["waiting"])
            time.sleep(0.05)
        server.send_signal(signal.SIGTERM)
        time.sleep(0.5)
        database.commit()
        assert ("COOK-1" in reply.result(), server.wait(60)) == (True, 0)
        assert database.execute("SELECT course, people FROM bookings").fetchall() == [
            ("Pasta from Scratch", 4)
        ]
