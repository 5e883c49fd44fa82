"""How to see whether what a write would create is there: in which list, and by which fields."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from guidenav.language.filter_inputs import PLACES
from guidenav.language.words import name_words, singulars
from guidenav.model import paths
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field
from guidenav.workflow.steps import NULL, ArrayOf, Const, ObjectOf, Ref, Step, leaves

_NAMING = (
    "tag_name",
    "key",
    "slug",
    "sku",
    "email",
    "username",
    "name",
    "title",
    "subject",
    "summary",
)
"""People tell records apart by these, and the earlier ones are more often unique."""
_WORDING = ("body", "text", "content", "message")
"""A record with no name, such as a comment, is the same where it says the same."""
_PROSE = ("description", "note", "notes", "comment", "comments", "remarks", "reason", "memo")
"""These are said about a record, and to reword them does not make it another."""
_ONLY_SOME = re.compile(r"\b(?:in|with) (?:status )?['\"`]\w+['\"`]|\bonly\b", re.I)
"""A list of the "items in 'backlog' status" would miss one that has moved on."""


class LookUp(NamedTuple):
    """The list that a write adds to, and what tells its record from the others there."""

    tool: Tool
    parents: dict[str, str]
    """This maps each input of the list to the write's input that holds the same key."""
    sought: dict[str, str]
    """This maps each column to the write's input for it, or to a part such as `items.0.name`."""


def says_to(step: Step, intent: str) -> bool:
    """Tells whether the verb of the step's label has that intent, such as "create"."""
    from guidenav.language.lexicon import intents_of  # the first room is shown without it

    return intent in intents_of(step.label.partition(" ")[0].lower())


def look_up_for(write: Step, mesh: Mesh) -> LookUp | None:
    """Finds the list that is at the write's own address, or else the one with the same parents."""
    tool = mesh.tool(write.tool)
    if not writes(write.effect) or tool.call.overwrites or tool.call.deletes:
        return None
    if not (tool.call.route or says_to(write, "create")):
        return None
    keys = {(f.type, f.key): f.name for f in tool.inputs if _is_parent(f) and not tool.call.tables}
    found = []
    for lister in mesh.with_role("step"):
        if writes(lister.effect) or not _lists_what_is_made(lister, tool):
            continue
        if lister.call.learns_shape and _ONLY_SOME.search(lister.description.partition(". ")[0]):
            continue
        needs = {f.name: keys.get((f.type, f.key), "") for f in lister.inputs if f.required}
        beside = _is_beside(lister, tool)
        if beside:
            needs = {name: name * _is_sent(tool.input(name), write) for name in needs}
        elif tool.call.learns_shape:  # its inputs may have no types, so their names must agree
            shared = (f.name for f in lister.inputs if _is_sent(tool.input(f.name), write))
            needs |= {name: name for name in shared if name in needs or name in keys.values()}
        places = (f.name for f in _places(write, tool) if lister.input(f.name))
        needs |= {name: name for name in places if name not in needs and not _shows(lister, name)}
        is_whole = beside or (not tool.call.route and {*keys.values()} <= {*needs.values()})
        if is_whole and all(needs.values()) and (sought := _known_by(write, tool, lister)):
            found.append(LookUp(lister, needs, sought))
    # Of several, a plain "List the tickets" is whole where "List the overdue tickets" is not.
    return min(found, key=lambda each: (len(each.parents), len(each.tool.label)), default=None)


def names_its_record(write: Step, mesh: Mesh) -> bool:
    """Tells whether the write itself gives the key of the record that it makes."""
    tool = mesh.tool(write.tool)
    made, given = tool.output.subject(), _given(write, tool)
    keys = made.keys.values() if made else ()
    return bool(keys) and all(_plain(path) in given for path in keys)


def input_path(name: str, tool: Tool) -> str:
    """Gives the path, among a step's inputs, of one of the values of `LookUp.sought`."""
    parts = [name] if tool.input(name) else name.split(".")
    return reduce(lambda at, p: f"{at}[{p}]" if p.isdecimal() else paths.child(at, p), parts, "$")


def _is_beside(lister: Tool, tool: Tool) -> bool:
    """Tells whether both have one address, as `/groups/` and `/groups/create` may be said to."""
    made_at = re.sub(r"(/(create|new))?/?$", "", tool.call.route)
    return bool(made_at) and lister.call.route.rstrip("/") == made_at


def _lists_what_is_made(lister: Tool, tool: Tool) -> bool:
    """Where an MCP tool declares no output, `list_notes` is taken to list what `add_note` makes."""
    made, listed = tool.output.subject(), lister.output.subject()
    if made and listed:
        return bool(listed.items) and listed.type == made.type
    if lister.output.items and lister.integration == tool.integration and _is_beside(lister, tool):
        return True  # the write's reply is not described
    is_namesake = singulars(lister.source_name)[1:] == singulars(tool.source_name)[1:]
    is_alike = lister.integration == tool.integration and is_namesake
    return tool.call.learns_shape and name_words(lister.source_name)[:1] == ("list",) and is_alike


def _is_sent(field: Field | None, write: Step) -> bool:
    """A required input that is still open is asked for when the step runs."""
    return field is not None and (field.required or field.name in write.args)


def _places(write: Step, tool: Tool) -> list[Field]:
    """Gives the inputs that say where the new record goes, beside those in its address."""
    sent = (f for f in tool.inputs if _is_sent(f, write) and not (f.many or _is_parent(f)))
    nouns = ((f, [w for w in name_words(f.name) if w not in ("id", "name", "key")]) for f in sent)
    return [field for field, noun in nouns if len(noun) == 1 and noun[0] in PLACES]


def _shows(lister: Tool, name: str) -> bool:
    return any(_plain(column.name) == _plain(name) for column in lister.output.columns)


def _is_parent(field: Field) -> bool:
    return bool(field.required and field.key and not field.content)


def _plain(name: str) -> str:
    """`FirstName`, `first_name` and `$.first_name` are the same field."""
    return re.sub(r"[\W_]", "", name).lower()


def _given(write: Step, tool: Tool) -> dict[str, str]:
    """Maps plain names to inputs. A record that is sent as one object has its members as inputs."""

    def members(field: Field) -> Iterator[tuple[str, str]]:
        given, at = write.args.get(field.name), field.name
        if isinstance(given, ArrayOf) and len(given.parts) == 1:
            given, at = given.parts[0], f"{at}.0"
        for name in given.parts if isinstance(given, ObjectOf) else ():
            if not (member := field.member(name)) or not member.sensitive:
                yield _plain(name), f"{at}.{name}"

    sent = [f for f in tool.inputs if _is_sent(f, write) and not f.sensitive]
    own = [field for field in sent if not _is_parent(field)]
    inner = dict(members(own[0])) if len(own) == 1 else {}
    return inner | {_plain(field.name): field.name for field in sent}


def _known_by(write: Step, tool: Tool, lister: Tool) -> dict[str, str]:
    """Pairs the columns that tell a record from the others with the write's inputs for them."""
    shape, given = lister.output, _given(write, tool)
    columns = {
        _plain(c.name): c.name for c in shape.columns if paths.of(c.name) not in shape.hidden
    }
    if not shape.columns and lister.call.learns_shape:  # the run is refused if it has no such field
        columns = {plain: name.rpartition(".")[2] for plain, name in given.items()}

    def paired(*names: str) -> dict[str, str]:
        is_whole = all(name in columns and name in given for name in names)
        return {columns[name]: given[name] for name in names} if is_whole else {}

    key = tool.call.tables[0].key if tool.call.tables else ()
    if by_key := paired(*map(_plain, key)):
        return by_key
    required = [f.name for f in tool.inputs if f.required and not f.sensitive]

    def first_of(names: tuple[str, ...]) -> dict[str, str]:
        for name in names:
            longer = [each for each in required if each.lower().endswith(f"_{name}")]
            if found := paired(_plain(name)):
                return found
            if _plain(name) in columns and len(longer) == 1:
                return {columns[_plain(name)]: longer[0]}
            if found := paired(*map(_plain, longer)):  # such as `first_name` with `last_name`
                return found
        return {}

    def shown(fields: Iterable[Field]) -> dict[str, str]:
        return paired(*(_plain(f.name) for f in fields if _plain(f.name) in columns))

    sent = [f for f in tool.inputs if (f.content or tool.call.tables) and _plain(f.name) in given]
    owners = [field for field in sent if field.key]
    if name := first_of(_NAMING):
        # One name for all the items of a loop, as "Boiler check" for each flat, is one for each.
        is_fixed = not any(_refs_in(write, own.partition(".")[0]) for own in name.values())
        looped = (f for f in owners if any(r.take == "each" for r in _refs_in(write, f.name)))
        beside = [*(looped if is_fixed else ()), *_places(write, tool)]
        return name | shown(beside if shape.columns else ())
    # A record with no name is the same only where all that can be compared is.
    telling = shown(field for field in sent if _can_be_compared(field, write))
    if wording := first_of(_WORDING):
        return wording | (telling if shape.columns else {})
    has_words = not columns.keys().isdisjoint(map(_plain, (*_NAMING, *_WORDING)))
    owned = paired(*(_plain(field.name) for field in owners))
    return owned | telling if owned and not has_words else {}


def _refs_in(write: Step, name: str) -> list[Ref]:
    return [leaf for leaf in leaves(write.args.get(name, NULL)) if isinstance(leaf, Ref)]


def _can_be_compared(field: Field, write: Step) -> bool:
    """Tells whether it is one plain value, which a second run would give again."""
    given = write.args.get(field.name)
    if field.many or field.kind == "object" or given == NULL:
        return False
    if field.kind in ("date", "datetime"):  # "today" is another day on each run
        is_spelt = isinstance(given, Const) and re.match(r"\d{4}-\d\d-\d\d", str(given.value))
        return bool(is_spelt) or isinstance(given, Ref)
    return bool(field.choices or field.key) or {*name_words(field.name)[-1:]}.isdisjoint(_PROSE)
