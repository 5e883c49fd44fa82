"""Wraps records as a tool's reply does, with fields around them that tell the truth of the list."""

from collections.abc import Mapping
from dataclasses import dataclass

from guidenav.language.words import name_words, singulars
from guidenav.model.data import Json
from guidenav.model.paths import EACH
from guidenav.sources.replies.envelope import field_words
from guidenav.sources.replies.signs import BACKWARD, role_in_schema
from guidenav.sources.sandbox.forms import Blueprint, Steps, ValueForm
from guidenav.sources.sandbox.listing import ListedRows
from guidenav.sources.sandbox.records import MadeRecord
from guidenav.sources.sandbox.rendering import UNSET, Renderer, is_fault

MAX_PAGING_DEPTH = 3
"""An envelope's objects, such as `meta.page`, are searched this deep for signs of paging."""


@dataclass(frozen=True)
class ReplyWrapper:
    blueprint: Blueprint
    renderer: Renderer
    record: MadeRecord
    """Whatever else the envelope needs is made up as if for this record."""
    contents: Mapping[Steps, Json]
    """What goes at the end of each way."""
    echoes: Mapping[str, Json]
    """The values that a field of the same name repeats."""
    page: ListedRows | None

    def wrapped(self, place: int, way: Steps = ()) -> Json:
        if way in self.contents:
            return self.contents[way]
        onward = [rest[len(way) :] for rest in self.contents if rest[: len(way)] == way]
        leading = self.blueprint.leading(place, onward[0]) if onward else None
        form = self.blueprint.forms[leading or self.blueprint.choose(place)]
        if form.type == "array":
            return [self.wrapped(form.items, (*way, EACH))]
        found = {}
        for name, inner in form.properties.items():
            if any(rest[0] == name for rest in onward):
                found[name] = self.wrapped(inner, (*way, name))
            elif (value := self._beside(form, name, way)) is not UNSET:
                found[name] = value
        return found

    def _beside(self, holder: ValueForm, name: str, way: Steps) -> Json:
        place, is_required = holder.properties[name], name in holder.required
        form = self.blueprint.forms[self.blueprint.choose(place)]
        nullable = self.blueprint.forms[place].nullable
        words, around = field_words(name), name_words("".join(way[-1:]))
        role = role_in_schema(words, form.type, around, self.record.kind.noun)
        is_lead = role in ("next", "token") or not BACKWARD.isdisjoint(words)
        given = self._told(role, form)
        if given is UNSET and (is_lead or is_fault(name)):
            if nullable or not is_required:
                return None if nullable else UNSET
            given = {"boolean": False, "integer": 0, "number": 0, "array": []}.get(form.type, "")
        elif given is UNSET and self.page and form.properties and len(way) < MAX_PAGING_DEPTH:
            return self.wrapped(place, (*way, name))
        elif given is UNSET and not form.is_scalar and not is_required:
            return UNSET
        elif given is UNSET and form.is_scalar:
            is_status = singulars(name) == ("status",) and form.type == "string"
            given = "ok" if is_status and not form.examples else self.echoes.get(name, UNSET)
        if isinstance(given, int) and form.least is not None and form.type != "string":
            given = max(given, int(form.least))
        return self.renderer.beside(self.record, name, place, given)

    def _told(self, role: str, form: ValueForm) -> Json:
        """Gives what a field with this role says of the list."""
        if not (page := self.page):
            return False if role in ("more", "partial") else UNSET
        if role in ("next", "token"):
            if not page.next_token or not form.is_scalar:
                return UNSET
            return page.next_token if form.type == "string" else page.end
        size = max(len(page.rows), 1)
        return {
            "more": bool(page.next_token),
            "last": not page.next_token,
            "partial": False,
            "total": page.total,
            "count": len(page.rows),
            "remaining": page.total - page.end,
            "offset": page.start,
            "page": page.start // size + 1,
            "pages": max(1, -(-page.total // size)),
            "size": size,
        }.get(role, UNSET)
