"""Writing a folder with a table and its drafted schema, and saying what the bot may tell."""

import filecmp
import os
import shlex
import shutil
import sys
from pathlib import Path

import jinja2
import yaml

from jtod.corpora.drafting.choices import Draft, draft_for
from jtod.corpora.drafting.header import find_header
from jtod.corpora.own.schema_file import SCHEMA_FILE
from jtod.corpora.own.table_files import WORKBOOKS, TableFile, locate
from jtod.errors import UserError
from jtod.utils import files

_DETAILS = (("day", "booking_day"), ("time", "booking_time"), ("people", "number_of_people"))


def init(address: str, folder: Path) -> str:
    """Returns a summary for the user. It overwrites nothing, and writes nothing on an error."""
    schema = folder / SCHEMA_FILE
    if os.path.lexists(schema):
        raise UserError(f"{schema} exists; edit it, or give another folder with --to")
    path, part = locate(Path(), address)
    header, part = find_header(path, part)
    suffix = "" if part is None else f"#{part}"
    once = {name: "its header" for name in header if header.count(name) == 1}
    file = TableFile(Path(), f"{path}{suffix}", once, ())
    if not file.rows:
        raise UserError(f"{path} has no rows")
    draft = draft_for(file, f"{path}{suffix}", header, part)
    is_database = part is not None and path.suffix.lower() not in WORKBOOKS
    table = _placed(path, folder, is_database)
    files.write(schema, _schema_text(draft, f"{table}{suffix}"))
    return _summary(draft, folder, folder / table)


def _placed(path: Path, folder: Path, is_database: bool) -> Path:
    """As the schema names it. A database is not copied, as its program goes on writing to it."""
    if path.resolve().is_relative_to(folder.resolve()):
        return path.resolve().relative_to(folder.resolve())
    if is_database:
        return path.resolve()
    copy = folder / path.name
    try:
        if not os.path.lexists(copy):
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        elif not filecmp.cmp(path, copy, shallow=False):
            raise UserError(f"{copy} exists and is another table; give another folder with --to")
    except OSError as error:
        raise UserError(f"cannot write {copy}: {error.strerror or error}") from error
    return Path(path.name)


def _as_yaml(value: object) -> str:
    """On one line, and quoted where YAML would read a name such as `no` as something else."""
    style = '"' if isinstance(value, str) and not value.isprintable() else None
    text = yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, allow_unicode=True, width=sys.maxsize
    )
    return text.strip()[1:-1]


def _schema_text(draft: Draft, table: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["yaml"] = _as_yaml
    columns = {*draft.answer, *draft.left_out}
    book = [other if name in columns else name for name, other in _DETAILS]
    return environment.get_template("schema.yaml.jinja").render(draft=draft, table=table, book=book)


def _summary(draft: Draft, folder: Path, table: Path) -> str:
    def use(column: str) -> str:
        if column == draft.key:
            return f"names each {draft.noun.replace('_', ' ')}"
        if column in draft.unsearched:
            return f"only told, and not searched, as {draft.unsearched[column]}"
        bound = "at least" * (column in draft.at_least) + "at most" * (column in draft.at_most)
        how = "searched and told" if column in draft.search else "only told"
        return f"{draft.types[column]}, {how}" + f"; a bare value means {bound}" * bool(bound)

    width = max(map(len, [*draft.answer, *draft.left_out])) + 2
    lines = [f"Wrote {folder / SCHEMA_FILE} for the {draft.rows} rows of {table}.", ""]
    lines += ["The bot may tell anyone these columns:"]
    lines += [f"  {column:{width}}{use(column)}" for column in draft.answer]
    if draft.left_out:
        lines += ["", "These are left out, and stay private unless you add them to `answer`:"]
        lines += [f"  {column:{width}}{why}" for column, why in draft.left_out.items()]
    command = f"jtod --config bot --data {shlex.quote(str(folder))}"
    return "\n".join([*lines, "", f"Check both lists, and then train the bot with: {command}"])
