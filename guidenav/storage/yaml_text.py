"""Reads and writes YAML with the scalars of version 1.2, where `NO`, `on` and `12:30` are text.

Values are built straight from the C parser's events. PyYAML's own constructor has no limit on
nesting, is several times slower, and lets a repeated key pass.

An alias shares its anchor's value, so a small file can stand for a huge one. The size that each
value would have if it were written out is counted while reading, and too much growth is refused.
"""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

import yaml

from guidenav.model.data import Json, as_list
from guidenav.model.errors import BadFileError, bad_file, did_you_mean
from guidenav.storage.parsed_document import (
    MAX_DEPTH,
    TOO_DEEP,
    Document,
    Location,
    real_number,
    repeated_key,
    too_deep,
    whole_number,
)

MAX_ALIAS_GROWTH = 20_000_000
"""Aliases may add roughly this many characters, were they written out."""

_VALUE_SIZE = 16
"""Each value counts as this many characters beside its text, so that empty ones count too."""
_STANDARD_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = {_STANDARD_TAG + name for name in ("null", "bool", "int", "float")}
_TYPED = re.compile(
    r"(?P<null>|~|null|Null|NULL)|(?P<true>true|True|TRUE)|(?P<false>false|False|FALSE)"
    r"|(?P<decimal>[-+]?[0-9]+)|(?P<prefixed>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
)
_CONVERSIONS: dict[str | None, Callable[[str], Json]] = {
    "null": lambda _: None,
    "true": lambda _: True,
    "false": lambda _: False,
    "decimal": whole_number,
    "prefixed": lambda text: whole_number(text, 0),
    "float": real_number,
}


def _events(text: str) -> Iterator[Any]:
    """The C parser refuses a block text that starts with a tab, though YAML allows that. From
    there on, the events are those of the slow parser."""
    done = 0
    try:
        for event in yaml.parse(text, yaml.CSafeLoader):
            done += 1
            yield event
    except yaml.MarkedYAMLError as error:
        if "tab character" not in str(error.problem) or "block scalar" not in str(error.context):
            raise
        yield from islice(yaml.parse(text, yaml.SafeLoader), done, None)


class YamlDocument(Document):
    def __init__(self, name: str, text: str) -> None:
        super().__init__(name, None)
        self._events: Iterator[Any] = _events(text)
        self._lines: dict[int, dict[str | int, int]] = {}
        """For each mapping and list, by its `id`, this holds the line of each member."""
        self._anchors: dict[str, tuple[Json, int]] = {}
        """For each anchor's name, this holds its value and that value's size."""
        self._size = 0
        self._growth = 0
        try:
            self._read()
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 0
            begun = error.context_mark
            context = f" {error.context} from line {begun.line + 1}" if begun else ""
            message = f"This is not valid YAML: {error.problem}{context}."
            if re.search("[\t\xa0]", "".join(text.split("\n")[max(0, line - 2) : line])):
                message += " Write plain spaces here, not tabs or no-break spaces."
            raise bad_file(name, message, line) from None
        except yaml.reader.ReaderError as error:
            line = text.encode().count(b"\n", 0, error.position) + 1
            raise bad_file(name, f"This is not valid YAML: {error.reason}.", line) from None

    def line(self, location: Location) -> int:
        value, line = self.data, 1
        for key in location:
            lines = self._lines.get(id(value))
            if not lines or key not in lines:
                break
            value, line = value[key], lines[key]
        return line

    def _read(self) -> None:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (value := self._value(event, 0)) is not None:
                if self.data is not None:
                    raise self._error("A second document starts here.", event)
                self.data = value

    def _value(self, event: Any, depth: int, *, is_key: bool = False) -> Json:
        """Reads the value that starts with the event, inside `depth` mappings and lists."""
        kind, size_before = type(event), self._size
        if kind is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.tag and not event.tag.startswith(_STANDARD_TAG):
            raise self._error(f'"{event.tag}" is not a known tag. Put the text in quotes.', event)
        self._size += _VALUE_SIZE
        if kind is yaml.ScalarEvent:
            self._size += len(event.value)
            value = event.value if is_key else _scalar(event)
        elif depth >= MAX_DEPTH:
            raise self._error(TOO_DEEP, event)
        else:
            read = self._mapping if kind is yaml.MappingStartEvent else self._list
            value, lines = read(depth + 1)
            self._lines[id(value)] = lines
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before
        return value

    def _list(self, depth: int) -> tuple[Json, dict[str | int, int]]:
        members: list[Json] = []
        lines: dict[str | int, int] = {}
        while type(event := next(self._events)) is not yaml.SequenceEndEvent:
            lines[len(members)] = event.start_mark.line + 1
            members.append(self._value(event, depth))
        return members, lines

    def _mapping(self, depth: int) -> tuple[Json, dict[str | int, int]]:
        members, merge_key = {}, None
        lines: dict[str | int, int] = {}
        while type(event := next(self._events)) is not yaml.MappingEndEvent:
            key = self._value(event, depth, is_key=True)
            if not isinstance(key, str):
                message = "A key must be text. Quote a value that starts with a brace."
                raise self._error(message, event)
            if key in members:
                raise self._error(repeated_key(key), event)
            if key == "<<" and type(event) is yaml.ScalarEvent and not event.style:
                merge_key = event
            else:
                lines[key] = event.start_mark.line + 1
            members[key] = self._value(next(self._events), depth)
        for source in as_list(members.pop("<<")) if merge_key else ():
            if not isinstance(source, dict):
                raise self._error('"<<" takes a mapping or a list of mappings.', merge_key)
            members, lines = source | members, self._lines[id(source)] | lines
        return members, lines

    def _alias(self, event: Any, depth: int) -> Json:
        if (anchor := event.anchor) not in self._anchors:
            hint = did_you_mean(anchor, self._anchors)
            raise self._error(f'No finished value above has the anchor "{anchor}".{hint}', event)
        value, size = self._anchors[anchor]
        self._size += size
        self._growth += size
        if self._growth > MAX_ALIAS_GROWTH:
            raise self._error(f"Aliases add more than {MAX_ALIAS_GROWTH:,} characters.", event)
        if too_deep(value, depth):
            raise self._error(TOO_DEEP, event)
        return value

    def _error(self, message: str, event: Any) -> BadFileError:
        return bad_file(self.name, message, event.start_mark.line + 1)


def _scalar(event: Any) -> Json:
    is_typed = event.tag in _TYPED_TAGS if event.tag else not event.style
    match = _TYPED.fullmatch(event.value) if is_typed else None
    return _CONVERSIONS[match.lastgroup](event.value) if match else event.value


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Json) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    """Quotes what YAML 1.2 would misread, such as `1e3`. PyYAML quotes only what 1.1 would."""
    style = "|" if "\n" in text else "'" if _TYPED.fullmatch(text) else None
    if not set(text).isdisjoint("\x85\u2028\u2029"):  # line breaks, unless they are escaped
        style = '"'
    return dumper.represent_scalar(_STANDARD_TAG + "str", text, style)


def _represent_decimal(dumper: _Dumper, number: Decimal) -> yaml.ScalarNode:
    return dumper.represent_scalar(_STANDARD_TAG + "float", str(number))


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(Decimal, _represent_decimal)


def _represent_in_braces(dumper: _Dumper, mapping: Json) -> yaml.MappingNode:
    return dumper.represent_mapping(_STANDARD_TAG + "map", mapping, flow_style=True)


def dump(data: Json, in_braces: type) -> str:
    """Mappings of the class `in_braces` are written in flow style."""
    _Dumper.add_representer(in_braces, _represent_in_braces)
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
