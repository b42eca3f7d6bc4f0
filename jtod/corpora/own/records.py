"""The shape of an own corpus's schema.yaml and of a line of its dialogue files."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from jtod.dialogue.value_types import Convention, ValueType
from jtod.errors import nearest

FORMAT_VERSION = 1


def plain_name(name: str) -> str:
    """'Entrance Fee ' and 'entrance_fee' are one name."""
    return re.sub(r"\W+", "_", name.lower()).strip("_")


def as_text(value: object) -> object:
    """A number, a truth value or null, as a person would write it in a table."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value) if isinstance(value, int | float) else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_name(value: object) -> str:
    return plain_name(str(value))


Text = Annotated[str, BeforeValidator(as_text)]
OptionalName = Annotated[Text, AfterValidator(plain_name)]
Name = Annotated[OptionalName, Field(min_length=1)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_as_list)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = {plain_name(str(key)): value for key, value in given.items()}
        for key in fields:
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'{nearest(key, cls.model_fields)}")
        return {key: value for key, value in fields.items() if value is not None}


class DomainRecord(Record):
    table: str | None = None
    key: Name = "name"
    search: Names = ()
    at_least: Names = ()
    at_most: Names = ()
    book: Names = ()
    answer: Names = ()
    order: Names | None = None
    buckets: tuple[int, int] = (1, 3)
    rolls_over: dict[Name, Name] = {}
    synonyms: dict[Text, Text] = {}
    refers: dict[Name, Name] = {}
    types: dict[Name, Annotated[ValueType, BeforeValidator(_as_name)]] = {}
    conventions: dict[Name, Annotated[Convention, BeforeValidator(_as_name)]] = {}
    words: dict[Name, Annotated[tuple[Text, ...], BeforeValidator(_as_list)]] = {}
    units: dict[Name, Text] = {}

    @property
    def slots(self) -> tuple[str, ...]:
        if self.order is not None:
            return self.order
        named = [self.key] if self.table else []
        return tuple(dict.fromkeys([*self.search, *named, *self.book]))

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for slot in (*self.at_least, *self.at_most, *self.rolls_over):
            if slot not in self.search:
                raise ValueError(f"'{slot}' is compared by order, so `search` must list it")
        for first, second in (("at_least", "at_most"), ("search", "book")):
            if both := set(getattr(self, first)) & set(getattr(self, second)):
                raise ValueError(f"'{min(both)}' is in both `{first}` and `{second}`")
        if left_out := {*self.search, *self.book} - set(self.slots):
            raise ValueError(f"`order` leaves out '{min(left_out)}'")
        for slot in self.refers.keys() - set(self.slots):
            raise ValueError(
                f"`refers` names '{slot}', which is no slot{nearest(slot, self.slots)}"
            )
        named = [self.key, *self.slots, *self.answer]
        for key in ("types", "conventions", "words", "units"):
            for name in getattr(self, key).keys() - set(named):
                hint = nearest(name, named)
                raise ValueError(f"`{key}` names '{name}', which is no slot or answer{hint}")
        for slot in (*self.at_least, *self.at_most):
            if (kind := self.types.get(slot)) in ("text", "yes_no", "list"):
                raise ValueError(f"'{slot}' is compared by order, so its type cannot be {kind}")
        if not 0 < self.buckets[0] < self.buckets[1]:
            raise ValueError("`buckets` takes two rising counts")
        return self


class SchemaRecord(Record):
    format_version: Annotated[int, Field(ge=1, le=FORMAT_VERSION)] = FORMAT_VERSION
    domains: dict[Name, DomainRecord]
    spans: Names | None = None
    normalized: bool = False
    capitalized: Annotated[tuple[Text, ...], BeforeValidator(_as_list)] = ()


class BookingRecord(Record):
    ok: bool = True
    reference: Text = ""


def _as_triple(act: object) -> object:
    return [*act, ""] if isinstance(act, list) and len(act) == 2 else act


ActRecord = Annotated[tuple[Name, Name, OptionalName], BeforeValidator(_as_triple)]


class TurnRecord(Record):
    user: Text
    system: Text
    state: dict[Name, dict[Name, Text]] | None = None
    acts: tuple[ActRecord, ...] = ()
    user_acts: tuple[ActRecord, ...] = ()
    mode: Annotated[Literal["task", "chat"], BeforeValidator(lambda v: str(v).lower())] = "task"
    query: Text = ""
    knowledge: Text = ""
    booking: BookingRecord | None = None
    domain: Name | None = None
    delexicalized: Text | None = None
    spans: dict[Name, Text] | tuple[tuple[Name, int, int], ...] | None = None


class GoalRecord(Record):
    constraints: dict[Name, Text] = {}
    requests: Names = ()
    book: Annotated[bool, BeforeValidator(lambda v: bool(v) if isinstance(v, dict) else v)] = False


class DialogueRecord(Record):
    id: Annotated[Text, Field(min_length=1)]
    turns: tuple[TurnRecord, ...]
    goal: dict[Name, GoalRecord] | None = None
    credit: Text = ""
