"""Errors that the user can mend, and the wording that they share."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """A wrong path, setting or file. The command line prints it as one line."""

    exit_status = 2


class DivergedError(UserError):
    """The training loss stopped being finite."""

    exit_status = 1


def nearest(name: str, valid: Iterable[str]) -> str:
    """A hint to append to a message about the unknown `name`."""
    close = difflib.get_close_matches(name, list(valid), n=1, cutoff=0)
    return f"; did you mean '{close[0]}'?" if close else ""
