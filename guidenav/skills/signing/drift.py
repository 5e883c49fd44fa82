"""Records what a skill relies on in each tool, and tells whether that still holds.

A skill is signed once and run for months, while its sources change. Comparing whole tools would
stop it for every reworded description. So a contract holds only what could make this skill do
something else: where the call goes, what it sends for the inputs that the skill fills, and the
outputs that its later steps read. Before a run, the same contract is taken from the present tool
and compared. Certificates hold contracts, so the way that each part is written may never change.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping

import msgspec

from guidenav.language.values import type_name
from guidenav.model.data import Data, Json
from guidenav.model.errors import nearest
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.text import listed
from guidenav.model.tools import Effect, Tool
from guidenav.workflow.dataflow import columns_used, downstream
from guidenav.workflow.steps import Workflow


class Contract(Data, frozen=True):
    """What a skill relies on in one tool. It holds no wording, no secret and no local path."""

    fingerprint: str
    """A digest of all the other fields."""
    call: str
    """The call in the source's own terms: a method and a path, a statement or a tool's name."""
    effect: Effect
    host: str
    inputs: dict[str, str]
    """The type of each input that is required or used."""
    choices: dict[str, tuple[Json, ...]] = {}
    sends: dict[str, str] = {}
    """For each part of the call, this is a digest of the input or the constant that fills it."""
    outputs: tuple[str, ...] = ()
    """The columns that later steps use."""
    items: str | None = None
    """The path of the reply's list, if later steps use the reply and its shape is known."""


def contracts_of(workflow: Workflow, mesh: Mesh) -> dict[str, Contract]:
    """Takes a contract for each tool that the workflow calls, and each adapter of its inputs."""
    adapters = [
        a for field in workflow.inputs if field.derivation for a in field.derivation.adapters
    ]
    defaults = workflow.defaults
    contracts = {}
    for tool in map(mesh.tool, dict.fromkeys([*(s.tool for s in workflow.steps), *adapters])):
        steps = [step for step in workflow.steps if step.tool == tool.id]
        columns = tool.output.columns
        contracts[tool.id] = _contract(
            tool,
            mesh,
            used={name for step in steps for name in step.args},
            outputs={c for step in steps for c in columns_used(step, columns, workflow, defaults)},
            is_read=any(len(downstream(workflow, [step.id])) > 1 for step in steps),
        )
    return contracts


def differences(contracts: Mapping[str, Contract], mesh: Mesh) -> list[str]:
    """Lists, as sentences, each way in which the mesh's tools break the contracts."""
    found = []
    for tool_id, certified in contracts.items():
        if tool := mesh.tools.get(tool_id):
            found += [f"{tool_id}: {change}." for change in _changes(certified, tool, mesh)]
        elif successor := _successor(tool_id, certified, mesh):
            found.append(f"{tool_id} is gone. It may have been renamed {successor}.")
        else:
            found.append(f"{tool_id} is gone.")
    return found


def _contract(
    tool: Tool, mesh: Mesh, used: set[str], outputs: Iterable[str] = (), is_read: bool = False
) -> Contract:
    fields = [field for field in tool.inputs if field.required or field.name in used]
    inputs = {field.name: type_name(field) for field in fields}
    choices = {field.name: field.choices for field in fields if field.choices}
    integration = mesh.integrations.get(tool.integration)
    host, base_path = integration.source.host_and_path(tool.call) if integration else ("", "")
    parts = [*tool.call.parts({"", *inputs}), *([("base path", base_path)] if base_path else [])]
    sends = {part: _digest(value)[:12] for part, value in parts}
    items = tool.output.items if is_read and tool.output.columns else None
    call, read = tool.call.signature, tuple(sorted(outputs))
    terms = (call, tool.effect, host, inputs, choices, sends, read, items)
    return Contract(_digest(terms), *terms)


def _changes(certified: Contract, tool: Tool, mesh: Mesh) -> Iterator[str]:
    present = _contract(tool, mesh, set(certified.inputs))
    effect = certified.effect if tool.allows_effect(certified.effect) else present.effect
    for what, before, after in (
        ("call", certified.call, present.call),
        ("effect", certified.effect, effect),
        ("host", certified.host, present.host),
    ):
        if before != after:
            yield f"its {what} was {before or 'local'} and is now {after or 'local'}"
    for name in certified.inputs | present.inputs:
        was, now = certified.inputs.get(name), present.inputs.get(name)
        if was != now:
            change = f"was {was} and is now {now}" if was else "is newly required"
            yield f'its input "{name}" {change if now else "is gone"}'
        elif allowed := present.choices.get(name):
            lost = [text_of(c) for c in certified.choices.get(name, ()) if c not in allowed]
            if lost:
                yield f'its input "{name}" no longer takes {listed(lost, "or")}'
    if certified.inputs.keys() == present.inputs.keys():  # otherwise this says the same again
        for part in certified.sends | present.sends:
            if certified.sends.get(part) != present.sends.get(part):
                yield f"what it sends as its {part} has changed"
    # What a wrapped text holds is learned on each machine by itself, and the wrapper stays.
    takes_the_wrapper = (certified.items, certified.outputs) == ("", ("result",))
    if tool.call.may_change and (tool.output.wraps_a_text or takes_the_wrapper):
        return
    if certified.items == "" and tool.envelope:
        # An earlier release may have taken the envelope for a record. Its fields are still there.
        gone = (name for name in certified.outputs if name.partition(".")[0] not in tool.envelope)
        yield from (f'its output "{name}", which a later step uses, is gone' for name in gone)
    elif columns := {column.name for column in tool.output.columns}:  # else they are not known here
        for name in (name for name in certified.outputs if name not in columns):
            yield f'its output "{name}", which a later step uses, is gone'
        if certified.items not in (None, tool.output.items):
            was, now = (
                f"a list at {p}" if p else "a record" for p in (certified.items, tool.output.items)
            )
            yield f"its reply was {was} and is now {now}"


def _successor(tool_id: str, certified: Contract, mesh: Mesh) -> str:
    """Guesses the new id of a tool that is gone, or gives "".

    That is the tool with the same call, or else the nearest name among those with the same inputs.
    """
    alike = []
    for tool in mesh.tools.values():
        present = _contract(tool, mesh, set(certified.inputs))
        if (present.call, present.host) == (certified.call, certified.host):
            return tool.id
        if (present.effect, present.inputs) == (certified.effect, certified.inputs):
            alike.append(tool.id)
    return alike[0] if len(alike) == 1 and certified.inputs else nearest(tool_id, alike)


def _digest(value: Json) -> str:
    """Digests a value for a contract. Certificates hold these, so this may never change."""
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()
