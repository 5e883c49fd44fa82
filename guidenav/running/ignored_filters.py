"""Tells from a reply's own records that its source ignored a filter, or a value that was written.

Many servers drop a filter whose value they do not know, and answer with the whole list. Nothing in
such a reply says so but the items: one that has no labels did not pass `labels=bugs`. So each input
is held against the items' fields of the same name. A write is held against the record that it is
answered with in the same way, since such servers also drop a label that they do not know.

Only a plain contradiction counts, since there is no way past the refusal but to drop the input. A
source may know a record by an id, a name or an alias, and may take a word for several states, or a
category for those below it. Wherever that could explain an item, the item is no evidence.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from guidenav.language.words import name_words, singulars, stem, vocabulary
from guidenav.model.data import Json, as_list, is_empty, scalars
from guidenav.model.errors import did_you_mean
from guidenav.model.results import describe_item, items_in, redact, text_of
from guidenav.model.text import counted, shortened
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Shape

_MARKS = vocabulary("label tag milestone")
_PEOPLE = vocabulary("assignee author creator reporter reviewer requester")
_STATES = vocabulary("state status priority severity")
_AFFIXES = vocabulary("filter id name username login slug title")
"""With these, as in `filter[label_ids]`, an input still speaks of the same field."""
_NO_FILTERS = vocabulary("field include expand embed select sort order format language locale")
_WILDCARDS = vocabulary("all any both either everything none null no unassigned me self mine")
_OPERATOR = re.compile(r"^[-!<>=~^@]|[*%]|^(?:not|n?eq|ne|in|is|[gl]te?|i?like)[.:(]|^not ", re.I)
_KIND = re.compile(r"(object|content|resource)_?type|object|@type|__typename", re.I)
_LIVE = vocabulary("open opened active unresolved pending")
_OVER = vocabulary("closed inactive resolved done ended completed finished")
"""Each of these may stand for several states, so only a word of the other group contradicts it."""
_SETTLED = vocabulary("open opened closed")
_REMOVALS = vocabulary("remove delete unassign unlabel untag unset clear toggle detach")
"""A write with such a word names what its record is to lose."""
_UNDOING = vocabulary("un undo not reopen reset revert toggle")
_TOGGLES = vocabulary("pin archive star lock mute bookmark")


def why_ignored(tool: Tool, args: Mapping[str, Json], reply: Json, shape: Shape) -> str:
    """Says which filter the reply's items contradict, or gives "" where none plainly does."""
    # A database does as its statement says, and that may compare an input in any way.
    is_remote = tool.call.route or tool.call.may_change
    if not (is_remote and shape.items and tool.role == "step"):
        return ""
    items = [item for item in items_in(reply, shape.items) if isinstance(item, dict)]
    for field in tool.inputs:
        wanted = _alternatives(args.get(field.name))
        if not (wanted and _is_filter(field, tool, args)):
            continue
        if strays := _strays(field, wanted, items):
            return _in_words(field, args[field.name], strays, items, shape)
    return ""


def why_not_stored(tool: Tool, args: Mapping[str, Json], reply: Json, shape: Shape) -> str:
    """Says which of a write's values its reply plainly lacks, or gives "" where none is so."""
    is_remote = tool.call.route or tool.call.may_change
    words = set(name_words(f"{tool.source_name} {tool.label}"))
    if not is_remote or tool.call.deletes or tool.call.may_only_read or words & _REMOVALS:
        return ""
    record = _written_record(tool, reply)
    if denial := _denial(tool, record):
        return f"The source did not do it: it answered {denial}: false."
    for field in tool.inputs if record else ():
        value, noun = args.get(field.name), _noun(field.name)
        if value is None or not noun or f"{{{field.name}}}" in tool.call.route:
            continue
        if lost := _lost(field, value, record):
            what = field.name if field.sensitive else f"{field.name}={shortened(lost, 40)}"
            held = _namesakes(redact(record, shape), noun)
            has = shortened(", ".join(_names(held)), 60) or "none"
            return f"The source ignored {what}" + ("." if field.sensitive else f": it has {has}.")
    return ""


def emptied(tool: Tool, reply: Json, names: Iterable[str]) -> list[str]:
    """Gives those of the inputs whose fields the reply to a write shows as empty."""
    record = _written_record(tool, reply)
    return [name for name in names if is_empty(record.get(name, True))]


def _denial(tool: Tool, record: dict[str, Json]) -> str:
    """Gives the flag by which `task_complete` says `completed: false`, or "".

    A tool has no status code to fail with. A new record's `created: false` says that it was there
    already, and `set_archived` may well be told to clear its flag. Over HTTP, only a route such as
    `/pin` is held to its flag, since that may be a toggle. A `/cancel` may just take its time.
    """
    words = name_words(tool.call.route.rpartition("/")[2] or tool.source_name)
    own = {stem(word) for word in words if word in _TOGGLES or not tool.call.route}
    own -= {stem(word) for field in tool.inputs for word in name_words(field.name)}
    flags = (name for name, value in record.items() if value is False and name.endswith("ed"))
    found = (name for name in flags if stem(name.removeprefix("is_")) in own - {stem("create")})
    is_undoing = not _UNDOING.isdisjoint(name_words(f"{tool.source_name} {tool.label}"))
    return "" if is_undoing else next(found, "")


def _written_record(tool: Tool, reply: Json) -> dict[str, Json]:
    """A write to `.../labels` may be answered with the labels alone, and any within an envelope."""
    if isinstance(reply, list):
        return {tool.call.route.rstrip("/").rpartition("/")[2]: reply}
    if not isinstance(reply, dict):
        return {}
    inner = [part for part in reply.values() if isinstance(part, dict)]
    return inner[0] if len(reply) == len(inner) == 1 else reply


def _lost(field: Field, value: Json, record: dict[str, Json]) -> str:
    """Gives the values that the record plainly lacks. A write must keep each, and not just one."""
    noun = _noun(field.name)
    own = _namesakes(record, noun)
    if isinstance(value, bool):
        return text_of(value) if record.get(field.name) is (not value) else ""
    wanted = [each for each in _alternatives(value) if not _bears(record, noun, [each])]
    if not own:
        return ""
    if noun <= _STATES:  # a job may pass through other states on its way to the one asked for
        has = {text.casefold() for text in _texts(own)}
        is_plain = has and has <= _SETTLED
        wanted = [
            each for each in wanted if is_plain and _is_other_state(own, [each], field, False)
        ]
    elif not noun <= _MARKS | _PEOPLE:
        return ""
    elif any(own):  # a person may be known by another name, and any record by an id
        sorts = set(map(_sort_of, _texts(own)))
        is_telling = noun <= _MARKS or len(wanted) < len(_alternatives(value))
        wanted = [each for each in wanted if is_telling and _sort_of(each) in sorts]
    return ", ".join(wanted)


def _names(values: list[Json]) -> Iterator[str]:
    for each in (each for value in values if value is not None for each in as_list(value)):
        yield describe_item(each, Shape(), "").label


def _is_filter(field: Field, tool: Tool, args: Mapping[str, Json]) -> bool:
    noun = _noun(field.name)
    is_address = f"{{{field.name}}}" in tool.call.route or (field.required and field.key)
    is_search = field.name == tool.finder or field.kind not in ("string", "integer")
    # Another input may turn it round or widen it, as `label_mode` and `include_unlabelled` do.
    others = (_noun(name) for name, value in args.items() if name != field.name and value)
    is_modified = any(noun < other or ("include" in other and len(other) > 1) for other in others)
    return bool(noun) and not (is_address or is_search or is_modified or noun & _NO_FILTERS)


def _alternatives(value: Json) -> list[str]:
    """Gives the values of which an item must bear one. A pattern or a wildcard gives none."""
    given = [] if value is None else as_list(value)
    if any(type(each) not in (str, int) for each in given):
        return []
    parts = [part.strip() for each in given for part in re.split("[,|;]", text_of(each))]
    is_open = any(part.casefold() in _WILDCARDS or _OPERATOR.search(part) for part in parts)
    return [] if is_open or parts == ["0"] else [part for part in parts if _words(part)]


def _strays(field: Field, wanted: list[str], items: Sequence[dict[str, Json]]) -> list[Json]:
    """Gives the items that the filter cannot have let through."""
    noun = _noun(field.name)
    held = [(item, own) for item in items if (own := _namesakes(item, noun))]
    lacking = [(item, own) for item, own in held if not _bears(item, noun, wanted)]
    if field.choices or noun <= _STATES:
        is_literal = len(lacking) < len(held)
        return [item for item, own in lacking if _is_other_state(own, wanted, field, is_literal)]
    is_known = noun <= _MARKS | _PEOPLE
    # One person on every item may be the one who was asked for, under another name.
    is_alias = noun <= _PEOPLE and len(lacking) == len(held) and _share_a_record(held)
    is_record = is_known or any(isinstance(v, dict | list) for _, own in held for v in own)
    sorts = set(map(_sort_of, wanted))

    def contradicts(own: list[Json]) -> bool:
        if not any(own):
            return is_record
        return is_known and not is_alias and sorts <= set(map(_sort_of, _texts(own)))

    return [item for item, own in lacking if contradicts(own)]


def _is_other_state(own: list[Json], wanted: list[str], field: Field, is_literal: bool) -> bool:
    """`is_literal` is whether some item bears the value, which is then no name for a group."""
    has = {text.casefold() for text in _texts(own)}
    choices = {text_of(choice).casefold() for choice in field.choices} - _WILDCARDS

    def excludes(value: str) -> bool:
        if value in _LIVE | _OVER:
            return bool(has & (_OVER if value in _LIVE else _LIVE))
        if choices:
            return bool(has & choices) and (is_literal or len(choices) == 2)
        return _sort_of(value) in map(_sort_of, has)

    return all(excludes(value.casefold()) for value in wanted)


def _bears(item: dict[str, Json], noun: frozenset[str], wanted: list[str]) -> bool:
    """The value may also stand in a nested record's field of that name, or be a field's whole."""
    nested = [own for v in item.values() if isinstance(v, dict) for own in _namesakes(v, noun)]
    texts = [*_texts([*_namesakes(item, noun), *nested])]
    if noun <= _STATES:  # `status=failed` may be told by a field such as `outcome`
        plain = {value.casefold() for value in item.values() if isinstance(value, str)}
        if any(value.casefold() in plain for value in wanted):
            return True
    return any(
        value == text if value.isdigit() else _words(value) <= _words(text)
        for value in wanted
        for text in texts
    )


def _share_a_record(held: Sequence[tuple[Json, list[Json]]]) -> bool:
    records = [{text_of(each) for v in own if v for each in as_list(v)} for _, own in held]
    return bool(records and set.intersection(*records))


def _namesakes(item: dict[str, Json], noun: frozenset[str]) -> list[Json]:
    return [_telling(value) for name, value in item.items() if _noun(name) == noun]


def _telling(value: Json) -> Json:
    """What kind of record a reference leads to says nothing of which one it is."""
    if isinstance(value, list):
        return [*map(_telling, value)]
    if isinstance(value, dict):
        return {name: part for name, part in value.items() if not _KIND.fullmatch(name)}
    return value


def _texts(value: Json) -> Iterator[str]:
    """Yields every text and number within a value, except addresses, which spell out anything."""
    texts = (text_of(part) for part in scalars(value) if type(part) in (str, int))
    return (text for text in texts if text and "://" not in text)


def _sort_of(text: str) -> str:
    """Values of different sorts, such as an id and a name, may stand for the same record."""
    if text.isdigit() or "@" in text:
        return "number" if text.isdigit() else "address"
    return "code" if any(map(str.isdigit, text)) else "word"


@lru_cache(maxsize=4096)
def _noun(name: str) -> frozenset[str]:
    return frozenset(singulars(name)) - _AFFIXES


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _in_words(
    field: Field, value: Json, strays: list[Json], items: Sequence[Json], shape: Shape
) -> str:
    text = "" if field.sensitive else ",".join(map(text_of, as_list(value)))
    shown = (redact(item, shape) for item in items)
    known = {t for item in shown for t in _texts(_namesakes(item, _noun(field.name)))} - {text}
    example = shortened(describe_item(strays[0], shape, shape.items).label, 40)
    return (
        f"The source ignored {field.name}{f'={shortened(text, 40)}' if text else ''}: it returned"
        f' {counted(len(items), "item")}, {len(strays):,} without that, such as "{example}".'
        f"{did_you_mean(text, sorted(known)) if text else ''}"
        " Check the value, or leave it out and filter the list in a step of its own."
    )
