"""A grammar of what users say, which labels what it writes.

The YAML files beside this one have a rule for each key, with one shape on each line.

    3* ...        this shape is three times as likely as one without a number
    (a|b|)        one of these, or nothing
    {rule}        a shape of that rule
    [role:...]    these words have that role
    <intent>      the message has that intent
    $word         something of the table's, or from foreign.yaml; see fillers.py

A rule such as `post` that has only keys with a dot, as in `post.number`, draws a column.
Within such a rule, `{its_post}` goes on about the same column.
"""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

_FILES = ("searching.yaml", "asking.yaml", "talking.yaml")
_TOKEN = re.compile(r"\{\w+\}|\$[a-z_]+2?|<[a-z]+>|\[\w+:|[()|\]]|[^{$<\[()|\]]+|<")
_WEIGHT = re.compile(r"(?:(\d+)\* )?(.*)")


class Choice(NamedTuple):
    shapes: list["Shape"]
    weights: list[int]


class Labelled(NamedTuple):
    role: str
    shape: "Shape"


Shape = list[str | Choice | Labelled]  # a string is plain text, or a {rule}, $word or <intent>


def read_file(name: str) -> dict[str, str]:
    return yaml.load(Path(__file__).with_name(name).read_text("utf-8"), yaml.BaseLoader)


@functools.cache
def rules() -> dict[str, Choice]:
    found = {}
    for name, text in (pair for file in _FILES for pair in read_file(file).items()):
        lines = [_WEIGHT.findall(line)[0] for line in text.splitlines()]
        shapes = [_shapes(iter(_TOKEN.findall(line)))[0] for _, line in lines]
        found[name] = Choice(shapes, [int(weight or 1) for weight, _ in lines])
    return found


def _shapes(tokens: Iterator[str]) -> list[Shape]:
    """The alternatives up to the next closing bracket."""
    shapes: list[Shape] = [[]]
    for token in tokens:
        if token in ")]":
            break
        if token == "|":
            shapes.append([])
        elif token == "(":
            inner = _shapes(tokens)
            shapes[-1].append(Choice(inner, [1] * len(inner)))
        elif token.startswith("["):
            shapes[-1].append(Labelled(token[1:-1], _shapes(tokens)[0]))
        else:
            shapes[-1].append(token)
    return shapes
