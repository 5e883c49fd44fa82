"""Standing on real records: reading a list, and picking one item of it or each."""

from collections.abc import Iterator
from itertools import islice

from guidenav.guide.actions.add_step import (
    require_chooser,
    require_unbarred,
    splitting_first,
    with_step,
)
from guidenav.guide.actions.id_names import rows_seen, with_known_names
from guidenav.guide.actions.inputs import open_inputs, slots_to_fill, stage_slots
from guidenav.guide.navigator import Navigator
from guidenav.guide.walk.moves import BeganEach, EndedEach, OfferedItem, PickedItem, ReadData, Seen
from guidenav.model import paths
from guidenav.model.data import Json, replace
from guidenav.model.errors import RefusedError, UsageError, suggest_instead
from guidenav.model.results import (
    Reply,
    describe_item,
    items_in,
    matching,
    redact,
    shape_of,
    table_of,
    text_of,
)
from guidenav.model.text import listed, shortened
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Shape
from guidenav.workflow.dataflow import enclosing_list, picked_lists, upstream
from guidenav.workflow.shaping.calls import COMBINE
from guidenav.workflow.steps import Binding, Const, Items, Pick, Ref, Step, Workflow
from guidenav.workflow.wiring import argument_binding, columns_shaped_by

PEEK_ROWS = 300
"""How many items a peek asks for: a few pages of a typical API, which is still a short wait."""
MAX_OFFERS = 5_000
"""The most items kept of a list that comes whole, such as a shaping step's. A move stores them."""
MAX_TEXT = 100_000
"""The most characters kept of one text. A move's records are for display, and a run reads again."""


def peek(nav: Navigator, which: str = "") -> None:
    """Run the current read. A list's items become the exits; a lone record becomes the room."""
    step = current_read(nav)
    reply = read_step(nav, nav.workflow, step, PEEK_ROWS)
    shape = shape_read(nav, step, reply)
    step = replace(step, output=shape)
    waiting = list_awaiting_pick(nav)
    items = waiting.path if waiting and not which else _list_named(which, shape)
    offers = tuple(islice(offers_in(nav, step, reply, items), MAX_OFFERS))
    cut = reply.truncated or len(offers) < len(items_in(reply.value, items))
    held = _within_pick(nav, step, reply, items, offers)
    seen = replace(nav.seen(), offers=held, truncated=cut, why_cut=reply.why_cut)
    seen = replace(seen, notes=reply.notes)
    are_records = shape.subject(items) is not None
    if items:
        worked_out = items == shape.items and (not are_records or step.role != "step")
        table = table_of(reply, shape) if worked_out else None
        table = table and table.led_by(columns_shaped_by(step, nav.workflow, nav.mesh))
        seen = with_known_names(nav, replace(seen, table=table), shape)
        move = ReadData(f"peeked: {step.label}", seen=seen)
    elif offers and are_records and isinstance(reply.value, dict):
        move = ReadData(offers[0].name, picked=seen)
    else:
        move = ReadData(f"peeked: {step.label}", seen=rows_seen(nav, reply, shape))
    nav.push(move, nav.workflow.with_steps(step))
    if items and not (waiting or cut) and (offer := _matched(nav, step, offers, reply)):
        pick(nav, offer)


def learn_columns(nav: Navigator) -> None:
    """Run the current read for its fields alone."""
    step = current_read(nav)
    shape = shape_read(nav, step, read_step(nav, nav.workflow, step, PEEK_ROWS))
    learned = nav.workflow.with_steps(replace(step, output=shape))
    nav.push(ReadData(f"learned its fields: {step.label}"), learned)


def _within_pick(
    nav: Navigator, step: Step, reply: Reply, items: str, offers: tuple[OfferedItem, ...]
) -> tuple[OfferedItem, ...]:
    """Of a list that lies within the items of another, keep what the picked item holds."""
    picked = {p.source: p.value.value for p in nav.workflow.picks if isinstance(p.value, Const)}
    if not (found := enclosing_list(Items(step.id, items), picked)):
        return offers
    outer, inward = found
    holders = items_in(reply.value, outer.path)
    described = [describe_item(holder, step.output, outer.path) for holder in holders]
    places = matching(described, text_of(picked[outer]))
    held = (raw for place in places for raw in items_in(holders[place], inward))
    handles = {describe_item(raw, step.output, items).handle for raw in held}
    return tuple({o.item.handle: o for o in offers if o.item.handle in handles}.values())


def _matched(
    nav: Navigator, step: Step, offers: tuple[OfferedItem, ...], reply: Reply
) -> OfferedItem | None:
    """The only item that equals the input which the step's navigation says to match."""
    flow = nav.tool(step).flow
    if not (offers and flow and flow.navigates_to and flow.navigates_to.match):
        return None
    given, path = flow.navigates_to.match
    constants = {name: arg.value for name, arg in step.args.items() if isinstance(arg, Const)}
    wanted = text_of(paths.find(given, constants))
    items = zip(offers, items_in(reply.value, offers[0].source.path), strict=True)
    found = [offer for offer, item in items if wanted and text_of(paths.find(path, item)) == wanted]
    return found[0] if len(found) == 1 else None


def pick(nav: Navigator, offer: OfferedItem) -> None:
    listing = nav.state.listing
    assert listing and listing.offers
    flow = nav.tool(offer.step or nav.workflow.step(offer.source.step)).flow
    if flow and nav.clock() - listing.at >= flow.selection_ttl:
        raise RefusedError("expired", "These choices have expired. Peek again.")
    twins = [other for other in listing.offers if other.item.handle == offer.item.handle]
    if sum(other.source == offer.source and other.step == offer.step for other in twins) > 1:
        raise RefusedError("ambiguous", f'Several items share the id of "{offer.item.label}".')
    stand_on(nav, offer, listing, Const(offer.item.handle, given=True))


def tool_after_pick(nav: Navigator, offer: OfferedItem) -> Tool | None:
    """The tool that picking this item leads straight on to."""
    flow = nav.tool(offer.step or nav.workflow.step(offer.source.step)).flow
    in_stage_end = offer.step or nav.state.base_workflow.steps[-1].id == offer.source.step
    link = flow.navigates_to if flow and in_stage_end else None
    return nav.mesh.tools.get(link.tool) if link else None


def require_shaping_set(nav: Navigator) -> None:
    """Refuse a loop while a shaping step lacks a setting that was not left for later."""
    unset = [slot for slot in slots_to_fill(stage_slots(nav)) if slot.step.role == "shaping"]
    if unset and not nav.state.deferred:
        message = f'"{unset[0].step.label}" still needs its {unset[0].field.name}.'
        raise RefusedError("needs_input", f"{message} Give that, or say back or later.")


def begin_each(nav: Navigator, number: int | None = None) -> None:
    """Loop over the list of the step with this number, or else over the latest list."""
    require_shaping_set(nav)
    latest = nav.state.latest
    # A reply of unknown shape is taken for the list only where no earlier step gives one.
    is_text = latest and (
        latest.output.columns or not any(s.output.items for s in nav.workflow.steps)
    )
    with splitting_first(nav, wanted=number is None and bool(is_text)):
        _begin_each(nav, number)


def _begin_each(nav: Navigator, number: int | None) -> None:
    chosen = nav.state.base_workflow.chosen
    lists = {place: step.main_list for place, step in enumerate(chosen, 1) if step.output.items}
    if number is None and (nav.state.offers or len(chosen) in lists or not lists):
        source = list_at_hand(nav)
    elif (number := max(lists) if number is None else number) not in lists:
        others = f" Try each {listed(map(str, lists), 'or')}." if lists else ""
        raise RefusedError("no_list", f"There is no step {number} that gives a list.{others}")
    elif (source := lists[number]) in nav.state.loops:
        raise RefusedError("in_each", f"The steps here take each item of step {number} already.")
    noun = nav.mesh.noun_in(nav.workflow.step(source.step).output, source.path)
    nav.push(BeganEach(f"each {noun}", each=source))


def list_at_hand(nav: Navigator) -> Items:
    """Return the list that `each` would take, or refuse where there is none."""
    step, offers = nav.state.latest, nav.state.offers
    if step is None or not step.output.items:
        raise RefusedError("no_list", "The latest step gives no list.")
    if any(loop.step == step.id for loop in nav.state.loops):
        message = "An each over this list is open. To nest one over step N's list, say each N."
        raise RefusedError("in_each", message)
    if offers and (offers[0].step or offers[0].source.step != step.id):
        raise RefusedError("no_list", "This is not the latest step's list. Pick one of its items.")
    return offers[0].source if offers else step.main_list


def end_each(nav: Navigator) -> None:
    if nav.state.each is None:
        raise RefusedError("no_each", "No each is open.")
    nav.push(EndedEach("end of each"))


def stand_on(nav: Navigator, offer: OfferedItem, read: Seen, value: Binding) -> None:
    """Record the pick of an item. `value` is what a run will find the item by."""
    chosen, finder = Pick(offer.source, value), [offer.step] if offer.step else []
    workflow = nav.state.base_workflow.with_steps(*finder, picks=[chosen])
    if target := tool_after_pick(nav, offer):
        workflow = with_step(nav, target, _carried(nav, workflow, offer), workflow)
    require_chooser(nav, workflow)
    picked = Seen(read.at, read.subject, offers=(replace(offer, step=None),))
    nav.push(PickedItem(offer.name, picks=(chosen,), picked=picked), workflow)


def _carried(nav: Navigator, workflow: Workflow, offer: OfferedItem) -> dict[str, Binding]:
    """What a navigation takes along: `map` from the item, `arguments` from the source's input."""
    step = workflow.step(offer.source.step)
    tool = nav.tool(step)
    assert tool.flow and tool.flow.navigates_to
    link = tool.flow.navigates_to
    absent = {
        paths.of(field.name)
        for field in tool.inputs
        if field.name not in step.args and field.default is None
    }
    carried = {
        name: argument_binding(argument, step.id)
        for name, argument in link.arguments.items()
        if argument.path not in absent
    }
    for name, path in link.map.items():
        if path in offer.absent:
            message = f'"{offer.item.label}" has no {path}, which the next step needs.'
            raise RefusedError("missing_value", message)
        carried[name] = Ref(step.id, path, items=offer.source.path)
    return carried


def current_read(nav: Navigator) -> Step:
    """Return the step that `peek` would read. A list that awaits its pick comes first."""
    if not nav.state.latest:
        raise RefusedError("no_step", "There is nothing to read yet. Take an exit first.")
    waiting = list_awaiting_pick(nav)
    step = nav.workflow.step(waiting.step) if waiting else nav.state.latest
    if writes(step.effect) and nav.state.standing:
        step = nav.workflow.step(nav.state.standing.source.step)
    if writes(step.effect):
        raise RefusedError("not_a_read", f'"{step.label}" writes. Use run to preview it.')
    if step.each:
        raise RefusedError("in_each", "This step runs once for each item. Use run to see it.")
    if names := [
        s.field.name for s in slots_to_fill(stage_slots(nav)) if s.is_open and s.step == step
    ]:
        raise RefusedError("needs_input", f"Set {', '.join(names)} first.")
    needed = upstream(nav.workflow, [step.id]) - nav.state.written.keys()
    for earlier in (s for s in nav.workflow.steps if s.id in needed):
        if left := open_inputs(nav, earlier):
            message = f'"{earlier.label}" was left without {left[0]}. Say run, which asks for it.'
            raise RefusedError("needs_input", message)
    return step


def list_awaiting_pick(nav: Navigator) -> Items | None:
    """The first list from which the latest step needs an item that has not been picked."""
    workflow, latest = nav.workflow, nav.state.latest
    needed = upstream(workflow, [latest.id] if latest else [])
    taken = [
        source for step in workflow.steps if step.id in needed for source in picked_lists(step)
    ]
    readable = {step.id for step in workflow.steps if not writes(step.effect) and not step.each}
    waiting = [s for s in taken if s.step in readable and awaits_pick(workflow, s)]
    return next((s for s in waiting if not enclosing_list(s, waiting)), None)


def awaits_pick(workflow: Workflow, source: Items) -> bool:
    """A `combine` mostly gives the one row that is meant. Where it gives several, the run asks."""
    return not workflow.pick(source) and workflow.step(source.step).tool != COMBINE


def read_step(nav: Navigator, workflow: Workflow, step: Step, rows: int | None) -> Reply:
    require_unbarred(nav, workflow)
    if nav.tree:
        nav.require_turn()
    return nav.performer.read(workflow, step.id, rows, nav.state.earlier, nav.watch)


def shape_read(nav: Navigator, step: Step, reply: Reply) -> Shape:
    return reply.shape or nav.performer.learn_shape(nav.tool(step), reply.value) or step.output


def _list_named(which: str, shape: Shape) -> str:
    if not which:
        return shape.items
    lists = {p.items.rpartition(".")[2]: p.items for p in shape.products if p.items}
    if which not in lists:
        message = (
            f'The result has no list "{shortened(which, 40)}".{suggest_instead(which, [*lists])}'
        )
        raise UsageError("unknown_list", message)
    return lists[which]


def offers_in(nav: Navigator, step: Step, reply: Reply, items: str) -> Iterator[OfferedItem]:
    shape, flow = step.output, nav.tool(step).flow
    mapped = flow.navigates_to.map.values() if flow and flow.navigates_to else ()
    for item in items_in(reply.value, items):
        noun = nav.mesh.noun_in(shape_of(item, shape, items), items)
        shown = _abridged(redact(item, shape))
        record = shown if isinstance(shown, dict) else {"value": shown}
        absent = tuple(path for path in mapped if paths.find(path, item) is None)
        yield OfferedItem(
            Items(step.id, items), describe_item(item, shape, items), record, noun, absent
        )


def _abridged(value: Json, depth: int = 20) -> Json:
    if depth and isinstance(value, dict):
        return {name: _abridged(part, depth - 1) for name, part in value.items()}
    if depth and isinstance(value, list):
        return [_abridged(part, depth - 1) for part in value]
    return value[:MAX_TEXT] + "…" if isinstance(value, str) and len(value) > MAX_TEXT else value
