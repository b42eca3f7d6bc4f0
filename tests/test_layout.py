"""Imports point one way, and only some packages load the large libraries."""

import ast
import subprocess
import sys

import pytest

from tests.fixtures import ROOT

# A part may import only those of earlier layers, whether at its top or inside a function.
LAYERS = [
    *(
        "errors",
        "utils",
        "dialogue",
        "policy",
        "config",
        "search",
        "corpora",
        "recipes",
        "scoring model",
    ),
    *("workdir runtime", "training decoding", "exchange", "pipeline", "bot synthesis"),
    *("api serving", "__init__ commands", "main"),
]
RANKS = {part: rank for rank, layer in enumerate(LAYERS) for part in layer.split()}
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts): file
    for file in (ROOT / "jtod").rglob("*.py")
}
JAX, TFDS, GRAIN = "jax", "tensorflow_datasets", "grain"
# The TFDS builder, and the search index, whose library loads JAX wherever it finds it.
LOADED_ON_DEMAND = "jtod.corpora.builder", "jtod.search.local"


def imported_parts(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{file} has a relative import"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            paths = ((prefix + alias.name).split(".") for alias in node.names)
            yield from ([*path, "__init__"][1] for path in paths if path[0] == "jtod")


def test_imports_point_one_way():
    assert {name.split(".")[1] for name in FILES} == set(RANKS)
    upward = {
        f"{name} imports {part}"
        for name, file in FILES.items()
        for part in imported_parts(file)
        if part != (own := name.split(".")[1])
        if RANKS.get(part, RANKS["__init__"]) >= RANKS[own]
    }
    assert not upward


@pytest.mark.parametrize(
    ("parts", "unwanted"),
    [
        ("utils dialogue policy config search corpora recipes scoring workdir", {JAX, TFDS, GRAIN}),
        ("__init__ main commands api", {JAX, TFDS, GRAIN}),
        ("model runtime decoding training.step training.loss training.packing", {TFDS, GRAIN}),
        ("bot serving", {TFDS, GRAIN}),
    ],
)
def test_packages_load_no_library_that_they_do_not_need(parts, unwanted):
    prefixes = tuple(f"jtod.{part}." for part in parts.split())
    modules = [name for name in FILES if f"{name}.".startswith(prefixes)]
    modules = [name for name in modules if name not in LOADED_ON_DEMAND]
    program = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert set(modules) <= set(loaded)
    assert not unwanted & set(loaded)
