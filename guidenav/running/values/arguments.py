"""The last things done to an argument: fitting it to its input, and refusing a harmful one."""

from contextlib import suppress
from datetime import datetime

from guidenav.language.values import coerce, fits, resolve
from guidenav.language.words import name_words, vocabulary
from guidenav.model.data import Json, as_list, replace, scalars
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.tools import Tool, writes
from guidenav.model.types import TABLE, Field
from guidenav.sources.access.credentials import MASK, has_credentials
from guidenav.workflow.steps import Const, Hole, Ref, Step, Workflow, is_amendment

_CONTENTS = vocabulary("content contents text body value description note message comment reason")
"""Of a call that deletes or overwrites, any other input may say what it does that to."""


def fitted(field: Field, value: Json, now: datetime) -> Json:
    """One source gives an id as a number where another takes it as text, or in a list."""
    if value is None or (field.forms and fits(field, value)):
        return value
    if type(value) is int and field.kind == "integer" and not field.many:  # most ids in a loop
        return value
    parts = [_fitted_item(field, part, now) for part in as_list(value)]
    return parts if field.many or isinstance(value, list) else parts[0]


def _fitted_item(field: Field, value: Json, now: datetime) -> Json:
    if field.members and isinstance(value, dict):
        members = ((name, field.member(name), part) for name, part in value.items())
        return {n: fitted(m, resolve(m.kind, v, now), now) if m else v for n, m, v in members}
    if field.kind in ("string", "integer", "number"):
        with suppress(UsageError):
            return coerce(replace(field, many=False, choices=(), forms=()), value)
    return value


def check_argument(step: Step, field: Field, value: Json, workflow: Workflow, mesh: Mesh) -> None:
    """Refuses a mask in the place of a value, and an empty value that would select everything."""
    binding = step.args[field.name]
    tool = mesh.tool(step.tool)
    if step.effect != "pure" and MASK in text_of(value) and has_credentials(mesh):
        message = f'"{step.label}" would be sent {MASK} in {field.name}, in place of a credential'
        raise RefusedError("masked_value", f"{message} that an earlier reply held.")
    if not (is_blank(value) and selects(step, field, tool)):
        return
    if isinstance(binding, Ref):  # a declared link may pass on what is rightly absent
        is_meant = binding.side == "input" or (value is None and bool(tool.flow))
    elif isinstance(binding, Const | Hole):
        is_meant = value is None or (value == workflow.constant(binding) and not workflow.writes)
    else:
        is_meant = is_amendment(binding)  # its last value has been taken out
    if not is_meant:
        raise widening(step, field)


def selects(step: Step, field: Field, tool: Tool) -> bool:
    """Tells whether the input says which records are meant, and is not something to be stored."""
    if field.type == TABLE or step.role == "adapter":
        return False
    if step.role == "shaping":
        return field.required
    if not writes(step.effect):
        return True
    if step.effect == "destructive":
        return _CONTENTS.isdisjoint(name_words(field.name)[-1:])
    return not field.content and bool(tool.call.route or field.key)


def widening(step: Step, field: Field) -> RefusedError:
    message = f'"{step.label}" has an empty value for {field.name}, which could match any record.'
    return RefusedError("empty_value", message)


def is_blank(value: Json) -> bool:
    return all(v is None or (isinstance(v, str) and not v.strip()) for v in scalars(value))
