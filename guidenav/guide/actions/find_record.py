"""Finding a record from a description, by asking the sources themselves.

A finder is a read that takes a name. Each finder that needs nothing else is asked, side by side,
and none of them joins the walk yet: each item that comes back carries the step that gave it, and
only the step of the item that is picked is added to the workflow.
"""

import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from guidenav.guide.actions.add_step import require_unbarred, with_step
from guidenav.guide.actions.records import offers_in, read_step, stand_on
from guidenav.guide.navigator import Navigator
from guidenav.guide.walk.moves import OfferedItem, ReadData
from guidenav.language.goal import read_goal
from guidenav.model import paths
from guidenav.model.data import json_text, replace
from guidenav.model.errors import GuidenavError, RefusedError
from guidenav.model.results import matching, shape_of
from guidenav.model.text import has_words, shortened
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Shape
from guidenav.workflow.steps import Const, Ref, Workflow, input_ref

ROWS_A_FINDER = 25
"""A name that matches more than this should be narrowed, and not paged through."""
MAX_FINDERS = 24
"""It bounds the calls that one `find` makes. In a larger world the likeliest are asked."""
_AT_ONCE = 4
"""Few calls are made at a time, since most of them go to one server."""
_NOT_AT_HAND = ("needs_selection", "empty_list")
"""A finder that needs one item of an earlier list, of which none is meant, has not failed."""


def find(nav: Navigator, text: str) -> list[str]:
    """Go to the one exact match, or offer the matches. Returns what failed on the way."""
    tools = finders(nav)
    if not tools:
        raise RefusedError("no_finder", "Nothing in this world locates a record by its name.")
    offers, failures, truncated = _gather(nav, tools, text)
    if not offers and (described := _kind_and_name(nav, tools, text)):
        tools, text = described
        offers, failures, truncated = _gather(nav, tools, text)
    if not offers:
        nothing = f'Nothing matches "{shortened(text, 60)}".'
        hint = "" if nav.walk or " " not in text else 'If that was a goal, put "goal" before it.'
        raise RefusedError("not_found", " ".join(filter(None, [nothing, hint, *failures])))
    exact = [offers[place] for place in matching([offer.item for offer in offers], text)]
    if len(exact) == 1 and (step := exact[0].step):
        named = input_ref(step.id, nav.tool(step).finder)
        stand_on(nav, exact[0], nav.seen(), named)
    else:
        ordered = (*exact, *(offer for offer in offers if offer not in exact))
        seen = replace(nav.seen(), offers=ordered, truncated=truncated)
        nav.push(ReadData(f"find {text}", seen=seen))
    return failures


def finders(nav: Navigator) -> list[Tool]:
    return [t for t in nav.atlas.finders if nav.is_person or not t.person_only]


def _kind_and_name(nav: Navigator, tools: list[Tool], text: str) -> tuple[list[Tool], str] | None:
    """Reads "the album Let There Be Rock" as a kind of record and a name."""
    for tool in tools:
        noun = nav.mesh.noun_in(tool.output, tool.output.items)
        kind = re.escape(noun)
        pattern = rf"(?:the |an? )?(?:{kind} (?:called |named |about )?(.+)|(.+) {kind})"
        if match := re.fullmatch(pattern, text, re.IGNORECASE):
            same = [t for t in tools if nav.mesh.noun_in(t.output, t.output.items) == noun]
            return same, (match[1] or match[2]).strip("\"'")
    return None


def _gather(
    nav: Navigator, tools: list[Tool], text: str
) -> tuple[list[OfferedItem], list[str], bool]:
    asking = (_with_finder(nav, tool, text) for tool in _likeliest_first(nav, tools, text))
    asks = list(islice(filter(None, asking), MAX_FINDERS))
    if asks:
        require_unbarred(nav, min(asks, key=lambda ask: ask.cost))
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        reads = [pool.submit(read_step, nav, ask, ask.steps[-1], ROWS_A_FINDER) for ask in asks]
    offers: dict[tuple[str, str], OfferedItem] = {}
    failures, truncated, unasked = [], False, 0
    for ask, read in zip(asks, reads, strict=True):
        step = ask.steps[-1]
        try:
            reply = read.result()
        except GuidenavError as error:
            if error.code in _NOT_AT_HAND:
                unasked += 1
                continue
            failures.append(f"{step.label} failed: {shortened(error.message, 100)}")
            continue
        truncated |= reply.truncated
        for offer in offers_in(nav, step, reply, step.output.items):
            # What has no type may be a reply's envelope, which is there whatever was asked.
            if step.output.subject() or has_words(json_text(offer.record), text):
                offers.setdefault(_identity(offer, step.output), replace(offer, step=step))
    if asks and len(failures) + unasked == len(asks):
        reads[0].result()  # nothing was searched at all, and its error says why
    return list(offers.values()), failures, truncated


def _identity(offer: OfferedItem, shape: Shape) -> tuple[str, str]:
    """A record is its type and its keys, with its parents', whichever finder gave it.

    Its handle will not do, since in a mixed list that also rests on the list's other types.
    """
    shape = shape_of(offer.record, shape, shape.items)
    subject = shape.subject(shape.items)
    if not (subject and offer.item.id):
        return offer.noun, offer.item.handle
    parents = [p for p in shape.products if p.items == shape.items and p.identifying]
    ways = (path for parent in parents if parent != subject for path in parent.keys.values())
    return subject.type, json_text([offer.item.id, *(paths.find(w, offer.record) for w in ways)])


def _likeliest_first(nav: Navigator, tools: list[Tool], text: str) -> Iterable[Tool]:
    """Where all can be asked, their order is not worth waiting for the planner."""
    if len(tools) <= MAX_FINDERS:
        return tools
    by_id = {tool.id: tool for tool in tools}
    ranked = nav.planner.search(
        read_goal(f"{text} {nav.goal.text}"), nav.workflow.chosen
    ).suggestions
    return (by_id[found.tool] for found in ranked if found.tool in by_id)


def _with_finder(nav: Navigator, tool: Tool, text: str) -> Workflow | None:
    """The walk so far and this finder, where it needs nothing that is not at hand."""
    step = with_step(nav, tool, {tool.finder: Const(text, given=True)}).steps[-1]
    needed = {tool.finder, *(field.name for field in tool.inputs if field.required)}
    # The record that was last stood on must not narrow the search through an optional input.
    args = {name: binding for name, binding in step.args.items() if name in needed}
    walked = nav.state.base_workflow
    known = {s.id for s in walked.steps if not writes(s.effect) or s.id in nav.state.written}
    at_hand = all(not isinstance(b, Ref) or b.step in known for b in args.values())
    if needed != args.keys() or not at_hand:
        return None
    return walked.with_steps(replace(step, args=args, each=None))
