"""Stand-ins for a benchmark's sides and processes."""

import os
import pkgutil
import signal
import time
from concurrent.futures import Future

from benchmarks.side import Round, Side
from benchmarks.worker import Worker


class Pretending(Side):
    """A sample is a number of turns. Its speed is the product of its setting's numbers."""

    def __init__(self, speed):
        self._speed, self.facts = speed, {}

    def configure(self, setting):
        self._fault = setting.get("fault")
        self._factor = setting.get("gear", 1) * int(os.environ.get("BOOST", 1))

    def run(self, sample):
        if self._fault == "hangs":
            time.sleep(3600)
        if self._fault == "dies":
            os.kill(os.getpid(), signal.SIGKILL)
        if self._fault == "raises":
            raise ValueError("no such gear")
        return Round(sample)

    def timed(self, sample):
        return self.run(sample)._replace(seconds=sample / self._speed / self._factor)


class InThisProcess(Worker):
    """Spares each side its imports. It cuts nothing off."""

    def __init__(self, environment=None):
        self.is_open = True

    def call(self, function, *arguments):
        return _done(lambda: pkgutil.resolve_name(function)(*arguments))

    def load(self, kind, *arguments):
        return _done(lambda: setattr(self, "kept", self.call(kind, *arguments).result()))

    def ask(self, method, *arguments):
        return _done(lambda: getattr(self.kept, method)(*arguments))

    def close(self):
        self.is_open = False


def _done(work):
    answer = Future()
    try:
        answer.set_result(work())
    except Exception as error:
        answer.set_exception(error)
    return answer
