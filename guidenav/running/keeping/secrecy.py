"""Values that a call may be given, and that nobody may be shown."""

from collections.abc import Callable
from typing import NamedTuple

from guidenav.model import paths
from guidenav.model.data import Json, replace, scalars
from guidenav.model.results import handle_of, redact, text_of
from guidenav.model.tools import Tool
from guidenav.model.types import Field, Shape
from guidenav.sources.access.masking import HIDDEN, Mask
from guidenav.sources.access.recognition import names_credential
from guidenav.workflow.receipts import PreviewedCall


class Value(NamedTuple):
    raw: Json
    shown: Json


def redact_reply(value: Json, shape: Shape) -> Json:
    return _each_item(value, shape, lambda item: redact(item, shape))


def blank_reply(value: Json, shape: Shape) -> Json:
    """As a walk keeps it. A mark stands for each hidden value, so that none is sent wrongly."""

    def blanked(item: Json) -> Json:
        for path in shape.private:
            item = paths.updated(path, item, lambda _: HIDDEN)
        for path in shape.opaque:
            item = paths.updated(path, item, lambda found: HIDDEN + handle_of(found))
        return item

    return _each_item(value, shape, blanked)


def concealed(field: Field, value: Json) -> Json:
    """Hides the value of a password-like field, and such members of an object at any depth."""
    if value in (None, "") or isinstance(value, bool):
        return value
    if field.sensitive or (names_credential(field.name) and not (field.members or field.choices)):
        return HIDDEN
    return with_members_concealed(field, value)


def with_members_concealed(field: Field, value: Json) -> Json:
    if isinstance(value, list):
        return [with_members_concealed(field, item) for item in value]
    if not isinstance(value, dict):
        return value
    return {name: concealed(field.member(name) or Field(name), v) for name, v in value.items()}


def for_the_audit(call: PreviewedCall, tool: Tool, mask: Mask) -> PreviewedCall:
    """A log outlasts its run, so it holds nothing password-like, whatever the world declares.

    The mask learns what was taken out, since the call's line and its error may repeat it.
    """

    def logged(name: str, value: Json) -> Json:
        kept = concealed(tool.input(name) or Field(name), value)
        mask.add(*_texts(value) - _texts(kept) - {HIDDEN})
        return kept

    arguments = {name: logged(name, value) for name, value in call.arguments.items()}
    facts = {name: logged(name, value) for name, value in call.facts.items()}
    return replace(call, arguments=arguments, facts=facts, call=mask.text(call.call))


def _each_item(value: Json, shape: Shape, change: Callable[[Json], Json]) -> Json:
    def changed(found: Json) -> Json:
        return [*map(change, found)] if isinstance(found, list) else change(found)

    return paths.updated(shape.items or paths.ROOT, value, changed) if shape.hidden else value


class SentSecrets(Mask):
    """Remembers the hidden values that were sent, since errors and replies may repeat them."""

    def __init__(self) -> None:
        super().__init__(HIDDEN, numbers=True)

    def note(self, value: Value) -> Value:
        if value.raw != value.shown and not isinstance(value.raw, bool):
            self.add(*_texts(value.raw) - _texts(value.shown))
        return value


def _texts(value: Json) -> set[str]:
    return {text_of(part) for part in scalars(value) if not isinstance(part, bool)}
