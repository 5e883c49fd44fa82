"""Text or JSON with holes for earlier results, as in `Closed {2.title}` or `{"n": {1.id}}`.

JSON is parsed before any value is put in, so no value can change its structure.
"""

import re

import msgspec

from guidenav.guide.actions.inputs import Slot
from guidenav.guide.actions.parts import MAX_DEPTH, item_of, member_of
from guidenav.guide.actions.undeclared import was_seen
from guidenav.guide.navigator import Navigator
from guidenav.model import paths
from guidenav.model.data import Json, decode_json, json_text, replace
from guidenav.model.errors import UsageError, suggest_instead
from guidenav.model.types import Field, Shape
from guidenav.workflow.control.conditions import PLACEHOLDER
from guidenav.workflow.dataflow import reaches
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import (
    ArrayOf,
    Binding,
    Computed,
    Const,
    Items,
    ObjectOf,
    Ref,
    Step,
    Take,
    Template,
    input_ref,
)
from guidenav.workflow.wiring import has_open_rows

_COMPUTED = re.compile(r"\{(?:today|count \d{1,3}|table \d{1,3}(?: [^{}]+)?)\}")
_HOLE = re.compile(rf"(\{{\d{{1,3}}\.[^{{}}]+\}}|{_COMPUTED.pattern})")
_STRING_OR_PLACEHOLDER = re.compile(rf'"(?:\\.|[^"\\])*+"?|{_HOLE.pattern}')
_NARROW = 6
"""A table with more columns than this wraps in most places that show one."""
_BARE = "\0"
"""This starts the string that stands for an unquoted hole while the JSON is parsed."""
_EVERY = "*."
_PLACES = re.compile(r"\[(\d+|\*)\]")


def has_holes(text: str) -> bool:
    return bool(_HOLE.search(text))


def parse_template(nav: Navigator, slot: Slot, text: str) -> Binding:
    """`{N.field}` is a field of step N's result, or else one of its inputs.

    `{N.*.field}` is the list of that field in every item. `{count N}`, `{table N}` and `{today}`
    are worked out when the step runs.
    """
    if not has_holes(text):
        raise UsageError("bad_template", "A link names a step's field, as in {1.title}.")
    field = slot.field
    if not text.lstrip().startswith(("{", "[")) or _HOLE.match(text.lstrip()):
        return _text(nav, slot, text)
    takes_json = [form.kind == "object" or form.many for form in (field, *field.forms)]
    if not (takes_json[0] or '"' in text):  # such as "[{1.state}]"
        return _text(nav, slot, text)
    quoted = _STRING_OR_PLACEHOLDER.sub(lambda m: json_text(_BARE + m[1]) if m[1] else m[0], text)
    try:
        binding = _nested(nav, slot, field, decode_json(quoted), 0)
    except (msgspec.DecodeError, RecursionError) as error:
        if field.kind != "object":
            return _text(nav, slot, text)
        raise UsageError("bad_template", f"{field.name} takes JSON: {error}.") from None
    return binding if any(takes_json) else Template((binding,))


def _nested(nav: Navigator, slot: Slot, field: Field, value: Json, depth: int) -> Binding:
    if depth > MAX_DEPTH:
        raise UsageError("bad_template", f"JSON may nest {MAX_DEPTH} deep.")
    if isinstance(value, list):
        return ArrayOf(tuple(_nested(nav, slot, item_of(field), v, depth + 1) for v in value))
    if isinstance(value, dict):
        if any(name.startswith(_BARE) or has_holes(name) for name in value):
            raise UsageError("bad_template", "A member's name cannot come from a step.")
        return ObjectOf(
            {n: _nested(nav, slot, member_of(field, n), v, depth + 1) for n, v in value.items()}
        )
    if isinstance(value, str) and value.startswith(_BARE):
        return _hole(nav, slot, value.removeprefix(_BARE))
    if not (isinstance(value, str) and has_holes(value)):
        return Const(value, given=field.sensitive, secret=field.sensitive)
    binding = _text(nav, replace(slot, field=field), value)
    # Quotes ask for text, unless the schema leaves the member only one kind.
    return Template((binding,)) if isinstance(binding, Ref) and field.forms else binding


def _text(nav: Navigator, slot: Slot, text: str) -> Binding:
    """A line that takes a field of every item is written once for each of them."""
    field = slot.field
    if (field.many or field.kind == "object") and PLACEHOLDER.fullmatch(text):
        return reference(nav, slot, text[1:-1])
    if _is_arithmetic(field, text):
        message = f"{field.name} takes a {'date' if field.kind == 'date' else 'number'}"
        way = "Work the value out with combine first, and link its column."
        raise UsageError("bad_template", f"{message}, and a link only joins text. {way}")
    if _EVERY in text or _COMPUTED.search(text):  # a prompt has no key for a line break
        text = text.replace("\\n", "\n")
    parts: list[Binding] = []
    for line in re.split("(\n)", text):
        pieces = enumerate(_HOLE.split(line))
        made = [_hole(nav, slot, p) if place % 2 else Const(p) for place, p in pieces if p]
        repeated = Computed("lines", tuple(made))
        if len({ref.step for ref in repeated.listed}) > 1:
            raise UsageError("bad_template", "A line can repeat for the items of only one step.")
        for part in [repeated] if repeated.listed else made:
            if isinstance(part, Const) and parts and isinstance(last := parts[-1], Const):
                parts[-1] = Const(last.value + part.value)
            else:
                parts.append(part)
    return parts[0] if len(parts) == 1 else Template(tuple(parts))


def _is_arithmetic(field: Field, text: str) -> bool:
    """Tell whether the text around the holes keeps it from ever being a value of this input."""
    filled, kinds = _HOLE.sub("1", text), {form.kind for form in (field, *field.forms)}
    if kinds == {"date"}:
        return bool(re.search(r"[+*]|-\s*\d+\s*[a-z]", filled))
    is_number = kinds <= {"number", "integer"} and not field.many
    return is_number and not re.fullmatch(r"-?\d+(\.\d+)?", filled.strip())


def _hole(nav: Navigator, slot: Slot, hole: str) -> Binding:
    if hole == "{today}":
        return Computed("date", (Const("today"),))
    if PLACEHOLDER.fullmatch(hole):
        return reference(nav, slot, hole[1:-1])
    how, number, *columns = hole[1:-1].replace(",", " ").split()
    step = _earlier_step(nav, slot, int(number))
    if not step.output.items:
        raise UsageError("bad_template", f"Step {number} gives no list.")
    if how == "count":
        return Computed("count", (Ref(step.id, items=step.output.items, take="all"),))
    if not (columns := columns or telling_columns(step.output)):
        raise UsageError("bad_template", f"Name the columns, as in {{table {number} id, name}}.")
    table = Computed("table", tuple(reference(nav, slot, f"{number}.*.{c}") for c in columns))
    if len(table.listed) < len(columns):
        raise UsageError("bad_template", f"A table takes the fields of step {number}'s items.")
    return table


def shown_columns(shape: Shape) -> list[Field]:
    return [c for c in shape.columns if not any(reaches(path, c.name) for path in shape.hidden)]


def telling_columns(shape: Shape) -> list[str]:
    """Return all the columns of a narrow list, and the name and the key of a wide one's records."""
    usable = [column.name for column in shown_columns(shape)]
    subject = shape.subject()
    telling = (subject.label, *subject.keys.values()) if subject else ()
    first = [name for path in telling for name in usable if path and reaches(path, name)][:2]
    narrow = len(usable) <= _NARROW or not first
    return [*dict.fromkeys([*first, *usable] if narrow else first)][:_NARROW]


def _earlier_step(nav: Navigator, slot: Slot, number: int, own_too: bool = False) -> Step:
    steps = nav.workflow.steps[: nav.workflow.place_of(slot.step.id) + own_too]
    earlier = [step for step in steps if step.role != "adapter"]
    if not 1 <= number <= len(earlier):
        raise UsageError("bad_template", f"There is no step {number} before this one.")
    return earlier[number - 1]


def reference(nav: Navigator, slot: Slot, placeholder: str, *, own_too: bool = False) -> Ref:
    """Resolve "2.title" for the slot's step, which with `own_too` may itself be step 2."""
    number, _, name = placeholder.partition(".")
    is_all, name = name.startswith(_EVERY), name.removeprefix(_EVERY)
    name = re.sub(r"\[(\d+)\]", r".\1", name)
    step = _earlier_step(nav, slot, int(number), own_too)
    shape, inputs = step.output, [field.name for field in nav.tool(step).inputs]
    columns = [column.name for column in shape.columns]
    nested = name.partition(".")[0] in {column.partition(".")[0] for column in columns}
    may_be_a_column = step.role == "shaping" and not columns  # rows of text have one named `value`
    is_open = not columns or _may_be_undeclared(nav, step, name)
    is_unset = name not in step.args and is_open and step != slot.step  # so it is the reply's
    if name in inputs and not (nested or may_be_a_column or is_unset):
        return input_ref(step.id, name)
    if not (is_open or nested):
        hint = suggest_instead(name, [*columns, *inputs])
        raise UsageError("bad_template", f'Step {number} has no field "{name}".{hint}')
    first, *rest = name.split(".")
    if step.tool == COMBINE and first not in columns:  # it gives a nested field as a flat column
        first, rest = name, []
    path = paths.of(first)
    for part in rest:
        is_place = re.fullmatch("[0-9]{1,6}", part) and any(
            c.many for c in shape.columns if c.name == first
        )
        path = f"{path}[{int(part)}]" if is_place else paths.child(path, part)
    if any(_overlap(_PLACES.sub("", path), _PLACES.sub("", hidden)) for hidden in shape.hidden):
        raise UsageError("bad_template", f'Step {number} has no field "{name}".')
    take: Take = "each" if Items(step.id, shape.items) in nav.workflow.loops(slot.step) else "one"
    return Ref(step.id, path, items=shape.items, take="all" if is_all else take)


def _may_be_undeclared(nav: Navigator, step: Step, name: str) -> bool:
    """A document may leave out even a record's id. A run fails where the reply has none."""
    tool, declared = nav.tool(step), [column.name for column in step.output.columns]
    if not (tool.call.learns_shape or has_open_rows(step, nav.workflow, nav.mesh)):
        return False
    is_required = any(field.name == name and field.required for field in tool.inputs)
    is_id = name == "id" and not step.output.subject() and name not in declared
    return not is_required and (is_id or was_seen(nav, name))


def _overlap(one: str, other: str) -> bool:
    return paths.within(one, other) or paths.within(other, one)
