"""The exits that add a step or pick an item, each with its cost and its verdict."""

import dataclasses
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice

from guidenav.guide.actions import combining, find_record, records, run_walk
from guidenav.guide.actions.add_step import bars, record_step, uses_record, why_barred, with_step
from guidenav.guide.actions.inputs import slots_of, slots_to_fill
from guidenav.guide.modes import Choosing
from guidenav.guide.navigator import AGENT, PERSON, Navigator
from guidenav.guide.ordering import first_page
from guidenav.guide.ordering.experience import was_sought
from guidenav.guide.ordering.first_page import Fold
from guidenav.guide.places.atlas import gives
from guidenav.guide.room import MAX_EXITS, Exit, ExitKind
from guidenav.guide.rooms.explaining import about_record, about_step
from guidenav.guide.rooms.menu import LABEL_WIDTH, NAMED, Choice, Menu, answer, menu_of
from guidenav.guide.rooms.signposts import (
    DRAFT_DOES,
    complete_draft,
    ranked_steps,
    ways_from_record,
)
from guidenav.guide.verdict import is_covered
from guidenav.guide.walk.moves import OfferedItem
from guidenav.language.words import singulars
from guidenav.model.data import replace
from guidenav.model.results import text_of
from guidenav.model.text import counted, has_words, listed, plural, shortened, uncapitalized
from guidenav.model.tools import Tool, writes
from guidenav.planning.prefill import prefill
from guidenav.planning.results import Suggestion
from guidenav.planning.variants import label_of
from guidenav.workflow.combining import loose_lists
from guidenav.workflow.shaping.calls import COMBINE, SPLIT

_KINDS: dict[str, ExitKind] = {"passthrough": "query", "skill": "skill"}
OPEN_DRAFT = "Open the drafted query"
"""This stands for a query tool's own label, which would ask for what is written already."""


def steps_menu(nav: Navigator) -> Menu:
    if ways := ways_from_record(nav):
        return _knowing_labels(nav, menu_of(ways, partial(step_choice, nav)))
    mesh, first = nav.planner.mesh, _across_sources(nav) or _locate_first(nav)
    arranged = _arranged(nav)
    spoken_for = sum(map(len, arranged))

    def window(start: int, stop: int) -> list[Choice]:
        count = stop - len(first)
        later = islice(ranked_steps(nav), spoken_for, None) if count > len(arranged) else ()
        found = list(islice(chain(arranged, ((lead,) for lead in later)), max(count, 0)))
        places = range(max(0, start - len(first)), len(found))
        leaders = [fold[0] for fold in found]
        return [*first[start:], *(_fold_choice(nav, found[n], leaders[:n]) for n in places)]

    # Adapters and the splitting of a text come with another step, and are never exits.
    steps = len(mesh.tools) - len(mesh.with_role("adapter")) - (SPLIT in mesh.tools)
    total = len(first) + steps - spoken_for + len(arranged)
    return Menu(total, window, labelled=partial(_labelled, nav))


def variants_menu(nav: Navigator, mode: Choosing) -> Menu:
    def choice(place: int) -> Choice:
        return step_choice(nav, mode.variants[place], (*mode.above, *mode.variants[:place]))

    return _knowing_labels(nav, menu_of(range(len(mode.variants)), choice))


def _knowing_labels(nav: Navigator, menu: Menu) -> Menu:
    """Any step can be taken by its whole label, whether or not the menu lists it."""
    return dataclasses.replace(menu, labelled=partial(_labelled, nav))


def _labelled(nav: Navigator, label: str) -> Choice | None:
    steps = (tool for tool in nav.planner.mesh.tools.values() if tool.role != "adapter")
    found = [tool for tool in steps if tool.label.casefold() == label.casefold()]
    return step_choice(nav, Suggestion(found[0].id)) if len(found) == 1 else None


def _arranged(nav: Navigator) -> list[Fold]:
    """Only the steps toward a goal are arranged. A search shows each tool as it was found."""
    if not nav.goal or nav.view.search or nav.waiting_run or is_covered(nav):
        return []
    leads = list(islice(ranked_steps(nav), first_page.DEPTH))
    # The autopilot would take the likeliest variant, which is what it takes without a fold.
    folds = nav.author in (PERSON, AGENT)
    return first_page.arranged(leads, nav.planner.mesh, LABEL_WIDTH, folds=folds)


def _fold_choice(nav: Navigator, fold: Fold, above: Sequence[Suggestion]) -> Choice:
    """A fold shows the least that its variants cost, and is barred only where all of them are."""
    choices = [step_choice(nav, lead, above) for lead in fold]
    if len(choices) == 1:
        return choices[0]
    exits = [choice.exit for choice in choices]
    best = min(exits, key=lambda exit: (not exit.viable, exit.cost))
    exit = replace(
        best,
        kind="step",
        label=label_of([nav.mesh.tool(lead.tool) for lead in fold], nav.mesh),
        leads_to=f"a choice of {len(fold)}",
        live=False,
        tool="",
        tools=tuple(exit.tool for exit in exits if exit.tool),
    )
    told = "\n".join(["It leads to a choice of:", *(f"  {exit.label}" for exit in exits)])
    choose = partial(nav.switch_to, Choosing(fold, tuple(above)))
    return Choice(exit, choose, partial(str, told), fold)


def step_choice(nav: Navigator, lead: Suggestion, above: Sequence[Suggestion] = ()) -> Choice:
    tool = nav.mesh.tool(lead.tool)
    workflow = with_step(nav, tool)
    live = uses_record(nav, workflow)
    reason = why_barred(nav, tool, workflow, live=live)
    # History speaks for this step alone, and beside a route it would seem to vouch for all of it.
    route = () if lead.history and not lead.signpost else lead.route
    exit = Exit(
        id="",
        kind="query" if tool.id == COMBINE else _KINDS.get(tool.role, "step"),
        label=OPEN_DRAFT if lead.signpost == DRAFT_DOES else shortened(tool.label, LABEL_WIDTH),
        cost=workflow.cost - nav.state.base_workflow.cost,
        viable=not reason,
        reason=reason,
        recommended="" if reason else lead.signpost or lead.history,
        leads_to=_leads_to(nav, tool, route),
        region=tool.integration,
        writes=writes(tool.effect),
        live=live and not bars(nav, workflow),
        tool=tool.source_name if nav.reveal else "",
    )
    explain = partial(about_step, nav, workflow)
    return Choice(exit, partial(_take, nav, tool, above), explain, (lead,))


def items_menu(nav: Navigator) -> Menu:
    offers, wanted = nav.state.offers, nav.view.search
    shown = [offer for offer in offers if not wanted or has_words(_searched(offer), wanted)]
    shown.sort(key=lambda offer: not nav.goal.says(offer.item.label))
    menu = _knowing_labels(nav, menu_of(shown, partial(_item_choice, nav)))
    if len(offers) > 1 and nav.allows(records.list_at_hand):
        menu = menu.beside(answer(f"Each {offers[0].noun} in turn", "each", id="each"))
        # A list that a later step picks from is shown for the sake of that pick.
        if loose_lists(nav.workflow) and COMBINE in nav.mesh.tools:
            label = nav.mesh.tool(COMBINE).label
            menu = menu.beside(answer(label, "combine", id="combine", kind="query"))
    return menu.beside(answer("Go on without picking", "later", id="later"))


def _item_choice(nav: Navigator, offer: OfferedItem) -> Choice:
    onward = records.tool_after_pick(nav, offer)
    facts = [text_of(fact) for fact in offer.item.facts.values()]
    details = [fact for fact in facts if fact and fact != offer.item.label]
    if offer.item.id and offer.item.id != offer.item.label and len(offer.item.id) < 12:
        details.append(offer.item.id)
    exit = Exit(
        id="",
        kind="item",
        label=shortened(offer.name, LABEL_WIDTH),
        cost=(offer.step.cost if offer.step else 0) + (onward.cost if onward else 0),
        viable=True,
        recommended=NAMED if nav.goal.says(offer.item.label) else "",
        leads_to=shortened(", ".join([offer.noun, *details]), 40),
        region=nav.tool(offer.step or nav.workflow.step(offer.source.step)).integration,
        live=onward is not None,
    )
    return Choice(exit, partial(_pick, nav, offer), partial(about_record, offer.record))


def _take(nav: Navigator, tool: Tool, above: Sequence[Suggestion]) -> None:
    passed = () if nav.view.search or nav.state.standing else above[:MAX_EXITS]
    is_found = was_sought(nav, tool)
    record_step(nav, tool)
    before = [step.tool for step in nav.workflow.chosen[:-1]]
    if is_found and nav.terrain.history:
        nav.terrain.history.learn_wording(nav.goal, "".join(before[-1:]), tool.id, nav.clock())
    for lead in passed:
        nav.learn("passed", [*before, lead.tool], len(before))
    run_walk.follow_through(nav)


def _pick(nav: Navigator, offer: OfferedItem) -> None:
    records.pick(nav, offer)
    run_walk.follow_through(nav)


def _searched(offer: OfferedItem) -> str:
    return " ".join([offer.item.label, offer.noun, *map(text_of, offer.record.values())])


def _leads_to(nav: Navigator, tool: Tool, route: tuple[str, ...]) -> str:
    if tool.deprecated:
        return "deprecated"
    if len(route) > 1:
        label = nav.mesh.tool(route[1]).label
        return shortened(f"then {uncapitalized(label)}", LABEL_WIDTH)
    subject = tool.output.subject()
    noun = nav.mesh.noun(subject.type) if subject else ""
    if not subject or set(singulars(noun)) <= set(singulars(tool.label)):
        return ""
    return plural(noun) if subject.items else noun


def _across_sources(nav: Navigator) -> list[Choice]:
    """A draft that takes several queries and a `combine` is one exit."""
    if not (plan := complete_draft(nav)) or len(plan.queries) == 1:
        return []
    workflow = combining.with_queries(nav, plan.queries)
    sources = list(dict.fromkeys(tool.integration for tool, _ in plan.queries[:-1]))
    reason = listed(bars(nav, workflow))
    label = f"Run {counted(len(plan.queries) - 1, 'query')} on {listed(sources)}, and combine them"
    signpost = "" if reason else DRAFT_DOES
    exit = Exit("", "query", label, workflow.cost, not reason, reason, signpost, live=not reason)
    texts = [f"{number}. {text}" for number, (_, text) in enumerate(plan.queries, 1)]
    explain = partial("\n\n".join, texts)
    return [Choice(exit, partial(combining.take_queries, nav, workflow, label), explain)]


def _locate_first(nav: Navigator) -> list[Choice]:
    """A goal that names a record offers to find it, where the best step could not do without."""
    names = [] if nav.state.last or nav.view.search or complete_draft(nav) else nav.goal.names
    findable = set(map(gives, find_record.finders(nav) if names else ())) - {""}
    if not findable:
        return []
    best = nav.mesh.tool(nav.outlook.suggestions[0].tool)
    if best.finder and nav.goal.text != names[0]:  # that step is the search, and leads on from it
        return []
    workflow = with_step(nav, best)
    wanted = [
        slot.field
        for slot in slots_to_fill(slots_of(list(workflow.steps), workflow, nav.mesh))
        if slot.is_open and slot.field.type in findable
    ]
    if nav.outlook.served and all(prefill(nav.goal, field, nav.mesh) for field in wanted):
        return []
    name = names[0]
    return [answer(f'Find "{name}"', f"find {name}", recommended=NAMED, kind="step", live=True)]
