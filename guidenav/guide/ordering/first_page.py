"""How the first page is spent: deprecated tools last, variants folded, the rest spread.

The planner scores each tool alone, so the variants of one operation rise together and can fill a
page. Folding them into one exit frees their places, but costs whoever wants one of them a second
choice. So a tool that is likely, and much likelier than its variants, keeps an exit of its own, as
does any that is signposted or that the guide has put in.

The constants were chosen on 429 goals over 13 APIs; docs/figures.md has what they gain and cost.
"""

from collections import Counter
from collections.abc import Sequence

from guidenav.guide.room import MAX_EXITS, MAX_FOLDED
from guidenav.model.data import replace
from guidenav.model.mesh import Mesh
from guidenav.planning.results import Suggestion
from guidenav.planning.variants import label_of, operation_of

DEPTH = 3 * MAX_EXITS
"""The first page is made from this many of the best steps."""
_LIKELY = 0.3
_MUCH_LIKELIER = 2.0
"""A step with `_LIKELY` a score, and this many times that of all its variants, is not folded."""
_UNMOVED = 3
"""So many exits go by their scores alone."""
_SAME_THING = 0.7
"""Below them, a step's score is multiplied by this for each exit above it about the same thing."""

Fold = tuple[Suggestion, ...]
"""What lies behind one exit: a step, or its variants, the likeliest first."""


def arranged(leads: Sequence[Suggestion], mesh: Mesh, width: int, *, folds: bool) -> list[Fold]:
    """Return every one of the steps, each in one exit. A fold's label fits the width."""
    operations = {lead.tool: operation_of(mesh.tool(lead.tool)) for lead in leads}
    fixed = {place: lead for place, lead in enumerate(leads[:MAX_EXITS]) if _is_put_in(lead)}
    left = _deprecated_last([lead for lead in leads if lead not in fixed.values()], mesh)
    left = _edits_before_replacements(left, mesh)
    if needed := _irreplaceable(left, mesh):
        last = max({*range(MAX_EXITS)} - fixed.keys(), default=MAX_EXITS - 1)
        if last not in fixed:
            fixed[last] = left.pop(left.index(needed))
    page: list[Fold] = []
    things: Counter[str] = Counter()

    def worth(lead: Suggestion) -> tuple[bool, float]:
        return not lead.moved, lead.score * _SAME_THING ** things[operations[lead.tool].noun]

    while (left or fixed) and len(page) < MAX_EXITS:
        if len(page) in fixed or not left:
            fold: Fold = (fixed.pop(min(fixed)),)
        else:
            lead = max(left, key=worth) if len(page) >= _UNMOVED else left[0]
            is_lifted = lead is not left[0]
            left.remove(lead)
            own = operations[lead.tool]
            variants = [v for v in left if folds and own.is_variant_of(operations[v.tool])]
            why = "It stands above likelier steps, whose subject already has an exit."
            fold = _folded(replace(lead, moved=why) if is_lifted else lead, variants, mesh, width)
            left = [lead for lead in left if lead not in fold]
        page.append(fold)
        things[operations[fold[0].tool].noun] += 1
    return [*page, *((lead,) for lead in left)]


def _is_put_in(lead: Suggestion) -> bool:
    return bool(lead.signpost or lead.history or lead.is_placed)


def _deprecated_last(leads: list[Suggestion], mesh: Mesh) -> list[Suggestion]:
    live = [lead for lead in leads if not mesh.tool(lead.tool).deprecated]
    why = "It comes after the others, since its source calls it deprecated."
    return [*live, *(replace(lead, moved=why) for lead in leads if lead not in live)]


def _edits_before_replacements(leads: list[Suggestion], mesh: Mesh) -> list[Suggestion]:
    """Where a record takes both, its PUT asks again for all that is to stay, and its PATCH not."""
    places = {mesh.tool(lead.tool).source_name: place for place, lead in enumerate(leads)}
    ordered = [*leads]
    for name, place in places.items():
        later = places.get(name.replace("PUT ", "PATCH ", 1), place)
        if later > place:
            why = "It stands before the step that replaces the whole record."
            ordered[place] = replace(leads[later], score=leads[place].score, moved=why)
            ordered[later] = replace(leads[place], score=leads[later].score)
    return ordered


def _irreplaceable(leads: list[Suggestion], mesh: Mesh) -> Suggestion | None:
    """Find a deprecated step that is the likeliest of all and has no variant to stand in for it."""
    best = max(leads, key=lambda lead: lead.score, default=None)
    if best is None or not mesh.tool(best.tool).deprecated:
        return None
    own, tools = operation_of(mesh.tool(best.tool)), (mesh.tool(lead.tool) for lead in leads)
    is_replaced = any(own.is_variant_of(operation_of(t)) for t in tools if not t.deprecated)
    return None if is_replaced else best


def _folded(lead: Suggestion, variants: list[Suggestion], mesh: Mesh, width: int) -> Fold:
    """A variant joins only while the label can still name each one in full."""
    fold = [lead]
    for variant in (each for each in variants if not _is_put_in(each)):
        tools = [mesh.tool(each.tool) for each in (*fold, variant)]
        if len(tools) <= MAX_FOLDED and len(label_of(tools, mesh)) <= width:
            fold.append(variant)
    others = sum(variant.score for variant in fold[1:])
    return (lead,) if lead.score >= max(_LIKELY, _MUCH_LIKELIER * others) else tuple(fold)
