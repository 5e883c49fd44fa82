"""Which steps a room offers first, and why: the planner's order, and what the guide adds to it.

The planner ranks every tool. The guide puts a short list before that order, and drops the repeats,
so no tool is ever out of reach. With a goal the list is the planner's first page, changed by past
walks, with a query or a shaping step brought in where the goal has words that the likely route
cannot express. Without one it is what the region, the list or the record at hand leads on to.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from guidenav.guide.actions.add_step import with_step
from guidenav.guide.navigator import Navigator
from guidenav.guide.ordering.experience import by_experience, with_recalled
from guidenav.guide.ordering.in_play import best_routes, passthroughs_in_play
from guidenav.guide.places.edges import adds_nothing, ways_from
from guidenav.guide.quest.drafts import proposal_for
from guidenav.guide.quest.judging import inexpressible, judged, open_qualifiers
from guidenav.guide.quest.prefilling import prefilled
from guidenav.guide.room import MAX_EXITS
from guidenav.language.goal import read_goal
from guidenav.language.lexicon import intents_of, verb_like
from guidenav.language.qualifiers import Qualifier
from guidenav.language.words import split
from guidenav.model.data import replace
from guidenav.model.results import shape_of
from guidenav.model.tools import CORE, Tool, writes
from guidenav.model.types import TABLE
from guidenav.planning.coverage import Phrase, is_question, shaping_asked
from guidenav.planning.results import Suggestion
from guidenav.skills.cautions import quoted
from guidenav.workflow.combining import loose_lists
from guidenav.workflow.shaping.calls import COMBINE, FILTER
from guidenav.workflow.steps import Items

if TYPE_CHECKING:
    from guidenav.planning.drafting.sources import DraftedPlan

_SHAPING_WAYS = {
    "filter": "a filter",
    "group": "a grouping",
    "combine": "a query of the results",
    "sort": "a sort",
    "top": "keeping the top few",
}
"""These are in the order in which they must be done: rows are narrowed before they are counted."""
DRAFT_DOES = "its draft accounts for every word of the goal"
_SKILL_DOES = "a saved skill does this"
_TAKES_ANY = "takes any query over what is in play"
_SHAPING_FIRST = 3
"""A list's first page has this many ways for the whole list, and as many for one item."""
_SEARCH_DEPTH = 3 * MAX_EXITS
"""Within this many of a search's results, the ways from the record at hand come first."""
_GOAL_DEPTH = 150
"""How far down the planner's order a record's own ways are looked for."""


def ranked_steps(nav: Navigator) -> Iterator[Suggestion]:
    """Every tool that can be a step, once each, the best first."""
    ranked = _ranked(nav)
    if nav.view.search:  # on a record, the words most likely mean something to do with it
        ways = {tool.id for tool in _ways(nav)}
        first = list(islice(ranked, _SEARCH_DEPTH if ways else 0))
        first.sort(key=lambda lead: lead.tool not in ways)
    elif nav.goal:
        page = by_experience(nav, list(islice(ranked, MAX_EXITS)), partial(_may_rise, nav))
        first = _signposted(nav, page)
    else:
        first = _onward(nav)
    if not nav.view.search and (lists := loose_lists(nav.workflow)):
        first = _with_combine(first, lists)
    return _as_asked(nav, _distinct(chain(first, ranked)))


def _with_combine(first: list[Suggestion], lists: int) -> list[Suggestion]:
    """Two lists that lead nowhere call for it. With one, it takes no signposted exit's place."""
    lead = Suggestion(COMBINE, why="takes any query over the results so far")
    page = list(_distinct(iter(first)))
    last = page[MAX_EXITS - 1 : MAX_EXITS]
    is_taken = any(each.signpost or each.why == _TAKES_ANY for each in last)
    return _placed(page, 2 if lists > 1 else MAX_EXITS - 1 + is_taken, lead)


def _ranked(nav: Navigator) -> Iterator[Suggestion]:
    """The planner is asked only once the first of these is wanted."""
    words = nav.view.search
    outlook = nav.planner.search(read_goal(words), nav.workflow.chosen) if words else nav.outlook
    yield from outlook.suggestions


def _beyond_the_route(nav: Navigator) -> list[str]:
    """Return the open words that the likely route from here has no input for.

    While the planner expects further steps, most open words are theirs, so only the goal's
    qualifiers are in question. After that, every open phrase is.
    """
    goal, mesh = nav.goal, nav.mesh
    wanted: Sequence[Phrase | Qualifier] = open_qualifiers(goal, nav.coverage)
    if nav.workflow.steps and not nav.outlook.todo:
        wanted = [phrase for phrase in nav.coverage.open if not (phrase.is_beyond or phrase.guess)]
    elif nav.workflow.steps and not wanted:  # "whose title contains ..." is no qualifier
        wanted = [p for p in nav.coverage.open if shaping_asked(goal, p) == "filter"]
    if not wanted or nav.workflow.writes:  # a query after a write cannot narrow that write
        return []
    routes = (map(mesh.tool, found.route) for found in best_routes(nav) if nav.outlook.todo)
    typed = next((r for r in map(_typed, routes) if r), [])
    tools = _typed([*map(nav.tool, nav.state.stage_steps), *typed])
    return inexpressible(goal, wanted, tools, mesh)


def _may_rise(nav: Navigator, tool: Tool) -> bool:
    """History leads away from no whole draft, and to no write or deletion that is not asked for."""
    is_unasked = writes(tool.effect) and is_question(nav.goal) and not _says_it_reads(tool)
    is_unasked |= tool.call.deletes and not any("delete" in c.intents for c in nav.goal.clauses)
    return not (is_unasked or complete_draft(nav))


def _signposted(nav: Navigator, first: list[Suggestion]) -> list[Suggestion]:
    """Return the first page with its signposts. An exit that is put in pushes the last one out."""
    prepared = nav.outlook.prepared
    first = [
        replace(lead, signpost=_skill_signpost(nav, nav.mesh.tool(lead.tool)))
        if place < prepared and nav.mesh.tool(lead.tool).role == "skill"
        else lead
        for place, lead in enumerate(first)
    ]
    if proposal := complete_draft(nav):
        # Nothing else is known to do the whole goal, so no other signpost may lead away.
        first = [
            lead if lead.signpost == _SKILL_DOES else replace(lead, signpost="") for lead in first
        ]
        if len(proposal.queries) > 1:  # that exit is no single tool's
            return first
        why = "has a draft that is read from the goal and the data"
        return _placed(
            first, 1, Suggestion(proposal.queries[0][0].id, why=why, signpost=DRAFT_DOES)
        )
    latest = nav.state.latest
    queried = {step.tool for step in nav.workflow.steps}
    raw = [tool for tool in passthroughs_in_play(nav) if tool.id not in queried][:1]
    beyond = _beyond_the_route(nav)
    lost = quoted(beyond)
    if lost and latest and latest.output.items and (shaping := _shaping_for(nav, beyond)):
        first = _placed(first, 1, shaping)
    for tool in raw:
        lead = Suggestion(tool.id, why=_TAKES_ANY)
        if may_say := lost and not _only_fetches(nav, tool):
            lead = replace(lead, signpost=f"a query could express {lost}")
        first = _placed(first, 1 if may_say and tool.is_open_query else MAX_EXITS - 1, lead)
    return first


def _shaping_for(nav: Navigator, lost: list[str]) -> Suggestion | None:
    """Signpost the step that the open words ask for. Words that ask for none are a filter's."""
    phrases = [p for p in nav.coverage.open if any(p.text in t or t in p.text for t in lost)]
    asked = {phrase.text: shaping_asked(nav.goal, phrase) for phrase in phrases}
    operation = next((each for each in _SHAPING_WAYS if each in asked.values()), "filter")
    if (tool := f"{CORE}.{operation}") not in nav.mesh.tools:
        return None
    others = [text for text, wanted in asked.items() if wanted not in ("", operation)]
    words = [text for text in lost if text not in others] or lost
    return Suggestion(tool, signpost=f"{_SHAPING_WAYS[operation]} could express {quoted(words)}")


def complete_draft(nav: Navigator) -> "DraftedPlan | None":
    """Return the draft that would cover the goal, while the walk has taken no step."""
    if nav.workflow.steps or nav.view.search:
        return None
    sources: list[Tool | None] = [None]
    # A goal with no number, period or measure is a plain tool's to serve.
    if nav.goal.cues and nav.mesh.with_role("passthrough"):
        fetching = (tool for tool in passthroughs_in_play(nav)[:1] if _only_fetches(nav, tool))
        sources += (tool for tool in fetching if not nav.mesh.policy.bars([tool]))
    proposals = (proposal_for(nav.terrain, nav.goal, nav.state.readings, s) for s in sources)
    return next((found for found in proposals if found and found.is_complete), None)


def _only_fetches(nav: Navigator, passthrough: Tool) -> bool:
    """Tell whether it leaves comparing, ordering and summing to later steps."""
    return nav.mesh.integrations[passthrough.integration].source.only_fetches


def _skill_signpost(nav: Navigator, skill: Tool) -> str:
    """Judge the skill by its own steps, given the values that the goal suggests for its inputs."""
    workflow = prefilled(with_step(nav, skill), nav.goal, nav.mesh, len(nav.workflow.steps))
    after = judged(nav.terrain, nav.goal, workflow, nav.state)
    if after.covered:
        return _SKILL_DOES
    if writes(skill.effect):  # a write that does only a part of the goal may do it to too much
        return ""
    done_before, done = (sum(len(p.text) for p in c.phrases if p.by) for c in (nav.coverage, after))
    left = quoted(phrase.text for phrase in after.open)
    return f"a saved skill, which leaves open {left}" if done > done_before else ""


def _reads_first(nav: Navigator, leads: Iterator[Suggestion]) -> Iterator[Suggestion]:
    """A question plans no write: none is the first exit, or has a signpost or a route.

    A tool whose source does not say that it only reads counts as a write, but may come first where
    its own words say so, as "Search for flights" does. It is still previewed and confirmed.
    """
    passed: list[Suggestion] = []
    for lead in leads:
        tool = nav.mesh.tool(lead.tool)
        if not writes(tool.effect) or _says_it_reads(tool):
            passed.insert(0, replace(lead, is_placed=lead.is_placed or bool(passed)))
            break
        passed.append(lead)
    for lead in chain(passed, leads):
        route = map(nav.mesh.tool, (lead.tool, *lead.route))
        is_harmless = not any(writes(tool.effect) for tool in route)
        yield lead if is_harmless else replace(lead, route=(), why="", signpost="")


def _says_it_reads(tool: Tool) -> bool:
    """Tell whether the label starts with a verb of reading, or is a name with only such verbs."""
    first, *rest = split(tool.label) or [""]
    opening = intents_of(verb_like(first))
    intents = opening or {intent for word in rest for intent in intents_of(word)}
    is_own_step = tool.effect == "write" and tool.role != "skill"
    return is_own_step and (tool.call.may_only_read or intents == {"read"})


def _as_asked(nav: Navigator, leads: Iterator[Suggestion]) -> Iterator[Suggestion]:
    asks = nav.goal and not nav.view.search and is_question(nav.goal)
    return _reads_first(nav, leads) if asks else leads


def _placed(page: list[Suggestion], place: int, lead: Suggestion) -> list[Suggestion]:
    """The page with this exit no lower than that place."""
    for now, ranked in enumerate(page):
        if ranked.tool == lead.tool:
            place = min(place, now)
            lead = replace(ranked, signpost=lead.signpost or ranked.signpost)
    rest = [ranked for ranked in page if ranked.tool != lead.tool]
    return [*rest[:place], replace(lead, is_placed=True), *rest[place:]]


def ways_from_record(nav: Navigator) -> list[Suggestion]:
    """A record's exits are its edges and actions. While the goal lacks something, that leads."""
    ways = [] if nav.view.search else [Suggestion(tool.id) for tool in _ways(nav)]
    if not (ways and nav.goal and nav.outlook.todo):
        return list(_as_asked(nav, iter(ways)))
    wanted = {lead.tool for lead in ways}
    near = (lead for lead in islice(_ranked(nav), _GOAL_DEPTH) if lead.tool in wanted)
    best = with_recalled(nav, best_routes(nav), partial(_may_rise, nav))
    return list(_as_asked(nav, _distinct(chain(best, near, ways))))


def _ways(nav: Navigator) -> list[Tool]:
    if (standing := nav.state.standing) is None:
        return []
    source = standing.source
    shape = shape_of(standing.record, nav.workflow.step(source.step).output, source.path)
    ways = ways_from(nav.mesh, shape, source.path)
    return [t for t in ways if not (standing.record and adds_nothing(t, shape, source.path))]


def _onward(nav: Navigator) -> list[Suggestion]:
    """Return what can be done with the list or the record at hand, where no goal orders it."""
    latest, each = nav.state.latest, nav.state.each
    if latest is None:
        return []
    source = each or Items(latest.id, latest.output.items)
    ways = ways_from(nav.mesh, nav.workflow.step(source.step).output, source.path)
    if source.path and not each:
        whole = [tool for tool in nav.mesh.graph.consumers(TABLE) if tool.role != "adapter"]
        whole.sort(key=lambda tool: tool.role != "shaping")
        ways = [*whole[:_SHAPING_FIRST], *ways[:_SHAPING_FIRST], *whole, *ways]
    return [Suggestion(tool.id) for tool in ways]


def _typed(tools: Iterable[Tool]) -> list[Tool]:
    return [tool for tool in tools if tool.role != "passthrough" and tool.id != FILTER]


def _distinct(every: Iterator[Suggestion]) -> Iterator[Suggestion]:
    seen = set()
    for lead in every:
        if lead.tool not in seen:
            seen.add(lead.tool)
            yield lead
