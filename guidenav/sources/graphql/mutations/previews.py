"""What a mutation would change in the record that it is addressed to."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from guidenav.language.words import Words, name_words, singulars, vocabulary
from guidenav.model.data import Json
from guidenav.model.errors import CallError
from guidenav.model.mesh import Mesh
from guidenav.model.results import Reply
from guidenav.model.tools import Tool
from guidenav.model.types import Field
from guidenav.sources.base import Request
from guidenav.sources.graphql.calls import GraphqlCall
from guidenav.sources.http.overwriting import as_previewed
from guidenav.sources.kit.deletions import deletion_of
from guidenav.workflow.receipts import Change

_FILLER = "mutation by and pk one"
_UPDATING = vocabulary("update edit set patch change rename modify")
"""Only such a mutation puts an input in the place of the record's field of the same name."""


def changes_by(request: Request, mesh: Mesh, read: Callable[[Request], Reply]) -> Iterator[Change]:
    """A mutation's name is all that says what it does, and so which record it does it to."""
    tool, call, args = request.tool, request.tool.call, request.args
    assert isinstance(call, GraphqlCall)
    given = [field for field in tool.inputs if field.name in args]
    addresses = [field for field in given if field.key and not (field.content or field.many)]
    if not addresses:
        return
    names = [mesh.noun(addresses[0].type), *(field.key for field in addresses), _FILLER]
    deed = {*singulars(call.signature)}.difference(*map(singulars, names))
    if deed & _UPDATING:
        held = _by_words(_present(request, addresses, mesh, read))
        for slot in call.slots:
            field, name = tool.input(slot.input), name_words(slot.way[-1])
            is_shown = field in given and field and field.content and not field.sensitive
            if is_shown and name in held and held[name] != args[slot.input]:
                yield Change(slot.input, held[name], args[slot.input])
    elif tool.effect == "destructive" and len(deed) == 1:  # `removeLabelFromIssue` deletes no issue
        yield from deletion_of(_present(request, addresses, mesh, read))


def _by_words(record: dict[str, Json]) -> dict[Words, Json]:
    """A record that it refers to, such as `team`, also stands for the input `teamId`."""
    ids = {
        (*name_words(name), "id"): value["id"]
        for name, value in record.items()
        if isinstance(value, dict) and "id" in value
    }
    return ids | {name_words(name): value for name, value in record.items()}


def _present(
    request: Request, addresses: list[Field], mesh: Mesh, read: Callable[[Request], Reply]
) -> dict[str, Json]:
    """Reads the record with those keys, as it may be shown. It is empty where that is not known."""
    keys = {(field.type, field.key): request.args[field.name] for field in addresses}
    for tool in mesh.graph.consumers(addresses[0].type):
        needed = {f.name: (f.type, f.key) for f in tool.inputs if f.required or f.key}
        is_usable = tool.integration == request.tool.integration and {*needed.values()} <= {*keys}
        if is_usable and _looks_up(tool, addresses[0].type):
            args = {name: keys[key] for name, key in needed.items()}
            try:
                reply = read(replace(request, tool=tool, args=args))
            except CallError:
                request.deadline.check()
                return {}
            return {} if reply.truncated else as_previewed(reply.value, tool.output)
    return {}


def _looks_up(tool: Tool, type_name: str) -> bool:
    """Whether it reads the very record whose keys it is given, and not one such as its parent."""
    call, subject = tool.call, tool.output.subject("")
    is_lookup = isinstance(call, GraphqlCall) and call.is_lookup
    return is_lookup and subject is not None and subject.type == type_name
