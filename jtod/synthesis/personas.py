"""The sentences with which a user opens a dialogue."""

from pathlib import Path

from jtod import files
from jtod.errors import UserError

_LONGEST = 150  # characters


def read_personas(given: str | None) -> list[str]:
    path = Path(given) if given else Path(__file__).with_suffix(".txt")
    personas = []
    for place, line in files.numbered_lines(path):
        personas.append(" ".join(line.split()))
        if len(personas[-1]) > _LONGEST:
            raise UserError(f"{place}: a persona is one line of at most {_LONGEST} characters")
    if not personas:
        raise UserError(f"{path} has no persona")
    return personas
