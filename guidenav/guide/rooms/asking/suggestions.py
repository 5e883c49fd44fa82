"""What the goal suggests for one step: its optional inputs, or its settings as a shaping step.

This is how a goal is drafted where there is no query to write. Finding a candidate is guesswork, so
the quest log is the judge: a value is suggested only where it closes words, and narrows or writes
nothing unasked. Each suggestion is made for a `Trial`, which need not be the walk as it stands, so
that `chore_draft.py` can put them one after another.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from itertools import permutations
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from guidenav.guide.actions import combining
from guidenav.guide.actions.amending import as_goal_asks
from guidenav.guide.actions.inputs import Slot, give, slot_named, stage_slots
from guidenav.guide.navigator import Navigator
from guidenav.guide.quest.judging import judged, open_qualifiers, weight_open
from guidenav.guide.walk.state import State
from guidenav.language.filter_inputs import (
    choice_for_all,
    choices_in_prose,
    parts_kinds,
    value_to_go_ahead,
)
from guidenav.language.goal import Goal
from guidenav.language.qualifiers import Qualifier
from guidenav.language.values import coerce
from guidenav.language.words import QUOTES, singulars, split, vocabulary
from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError
from guidenav.model.results import text_of
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field
from guidenav.planning.coverage import (
    Coverage,
    Phrase,
    filters_said,
    is_cut_short,
    is_finished,
    shaping_asked,
    values_said,
    would_overwrite,
)
from guidenav.planning.prefill import names_of_existing, prefill, texts_of_others
from guidenav.workflow.combining import numbered_steps
from guidenav.workflow.shaping.calls import ALL_ROWS, COMBINE, FILTER
from guidenav.workflow.steps import Binding, Const, Step, Workflow, refs

if TYPE_CHECKING:  # the drafter is slow to import, and most rooms do without it
    from guidenav.planning.drafting.shaping import ListDrafter

Values = dict[str, str]
T = TypeVar("T")
_INTRODUCING = vocabulary("named called titled about matching mentioning for find search")
_PLAIN = vocabulary("filter display full")
_ORDERING = vocabulary("sort order ordering orderby")
_RANKING = ("sort", "direction", "superlative", "top", "alphabetical")


class Trial(NamedTuple):
    """A workflow that the walk has or could have, and what it does for the goal."""

    workflow: Workflow
    coverage: Coverage

    @property
    def weight(self) -> float:
        """How much is open. A guess is worth half of a phrase that is done."""
        return weight_open(self.coverage) - sum(bool(p.guess) for p in self.coverage.open) / 2


class Gain(NamedTuple):
    """Values for a step's inputs, and the workflow that has them."""

    values: Values
    after: Trial


def once_a_move(work_out: Callable[[Navigator], T]) -> Callable[[Navigator], T]:
    """Keep what depends only on the walk's state, since a room asks for it in several places."""
    kept = WeakKeyDictionary[Navigator, tuple[State, T]]()

    @wraps(work_out)
    def recall(nav: Navigator) -> T:
        if nav not in kept or kept[nav][0] is not nav.state:
            kept[nav] = nav.state, work_out(nav)
        return kept[nav][1]

    return recall


def trial_of(nav: Navigator, workflow: Workflow) -> Trial:
    is_own = workflow is nav.workflow
    return Trial(
        workflow, nav.coverage if is_own else judged(nav.terrain, nav.goal, workflow, nav.state)
    )


def guess_for(nav: Navigator, slot: Slot) -> str:
    """Return what the goal seems to say of an input. It is offered, and has not been judged."""
    if slot.step.role == "shaping":
        return shaping_draft(nav).get(slot.field.name, "")
    return _guess(nav, trial_of(nav, nav.workflow), slot)


@once_a_move
def optional_gain(nav: Navigator) -> Gain | None:
    """Find the values of the latest step's optional inputs that leave least of the goal open."""
    step = nav.state.latest
    if not (nav.goal and step and step.role == "step") or step.id in nav.state.written:
        return None
    slots = (s for s in stage_slots(nav) if s.step == step and not s.field.required)
    return gain_from_inputs(nav, trial_of(nav, nav.workflow), slots)


def gain_from_inputs(nav: Navigator, start: Trial, slots: Iterable[Slot]) -> Gain | None:
    """Give each of a step's unset inputs the value that does most for the goal, if any does."""
    gain, said = Gain({}, start), set(singulars(nav.goal.text))
    said |= {"name"} if "rename" in said else set()
    unset = [s for s in slots if not (s.binding or s.field.hidden or s.field.sensitive)]

    def vagueness(slot: Slot) -> int:
        """An input named in part would take the value of one named in full, and a name any."""
        words = set(singulars(slot.field.name))
        return 0 if words <= said else 1 if words & said else 2 * (words == {"name"})

    for slot in sorted(unset, key=vagueness):
        name, workflow = slot.field.name, start.workflow
        trials = ({**gain.values, name: text} for text in _candidates(nav, start, slot))
        if best := _best(nav, workflow, slot.step, trials, gain.after):
            gain = best
        elif kind := _own_kind(nav, slot):
            values = gain.values | {name: kind}
            gain = Gain(values, _with_values(nav, workflow, slot.step, values))
    return gain if gain.values else None


@once_a_move
def shaping_draft(nav: Navigator) -> Values:
    """Return the latest step's settings, if it shapes, for what the earlier ones leave unsaid."""
    step = nav.state.latest
    source = next(refs(step), None) if step else None
    if not (nav.goal and step and source and step.role == "shaping") or step.tool == COMBINE:
        return {}
    before = trial_of(nav, nav.workflow.without_steps([step.id, *nav.state.ahead]))
    lists = list_drafter(nav, nav.workflow.step(source.step))
    drafted = settings_for(nav, before, nav.workflow, step, lists)
    # A filter's test and value were drafted for its column, and mean nothing for another.
    column = nav.workflow.constant(step.args.get("column"))
    return {} if "value" in drafted and column not in (None, drafted["column"]) else drafted


def list_drafter(nav: Navigator, source: Step) -> "ListDrafter":
    from guidenav.planning.drafting.shaping import ListDrafter

    return ListDrafter(nav.goal, source.output, nav.mesh, nav.performer.drafter)


def settings_for(
    nav: Navigator, before: Trial, workflow: Workflow, step: Step, lists: "ListDrafter"
) -> Values:
    """Draft a shaping step of the workflow. `before` is the workflow without it."""
    goal, tool = nav.goal, nav.tool(step)
    still_open = open_qualifiers(goal, before.coverage)
    skipped = _words_within(goal, [q for q in goal.qualifiers if q not in still_open])
    if step.tool != FILTER:
        drafted = next(iter(lists.settings(tool, skipped)), {})
        guessed = {name for name in drafted if _is_guess(nav, workflow, step, drafted, name)}
        return {name: text for name, text in drafted.items() if name not in guessed}

    def drafts() -> Iterator[Iterable[Values]]:
        """The longer a text is, the more it costs to read, so the whole goal comes last."""
        noun = nav.mesh.noun_in(step.output, step.output.items)
        yield filters_said(goal, before.coverage, step.output.columns, noun)
        yield from (lists.filters(tool, q.text, is_qualifier=True) for q in still_open)
        phrases = [p for p in before.coverage.open if not p.is_beyond]
        phrases.sort(key=lambda phrase: shaping_asked(goal, phrase) != "filter")
        yield from (lists.filters(tool, p.text, is_qualifier=False) for p in phrases)
        yield lists.settings(tool, skipped)

    # A wrong filter would lose rows, so it must prove itself.
    proven = (_best(nav, workflow, step, trials, before) for trials in drafts())
    return next((gain.values for gain in proven if gain), {})


def _is_guess(nav: Navigator, workflow: Workflow, step: Step, drafted: Values, name: str) -> bool:
    """Tell whether a column does no more than a meaningless name would, or a sum than a count."""
    plain = {"column": "zz", "by": "zz", "aggregate": "count"}.get(name, drafted[name])
    if drafted[name] in (plain, ALL_ROWS) or nav.goal.says(drafted[name]):
        return False
    own, other = (_with_values(nav, workflow, step, v) for v in (drafted, drafted | {name: plain}))
    return own.weight >= other.weight


def combine_draft(nav: Navigator) -> str:
    """Return a query for the `combine` at hand that does all that the goal has left open."""
    step = combining.combine_at_hand(nav)
    if not (nav.goal and step):
        return ""
    before = trial_of(nav, nav.workflow.without_steps([step.id]))
    gain = gain_from_query(nav, before, step)
    return gain.values["query"] if gain else ""


def gain_from_query(nav: Navigator, before: Trial, changed: Step | None = None) -> Gain | None:
    """Draft a `combine` of the latest list, as a new step or in place of `changed`'s query."""
    workflow = nav.workflow if changed else before.workflow
    earlier = numbered_steps(workflow, changed.id if changed else "")
    if not (lists := [(name, step) for name, step in earlier.items() if step.output.items]):
        return None
    table, source = lists[-1]
    done = [phrase for phrase in before.coverage.phrases if phrase.state != "open"]
    drafted = list_drafter(nav, source).query(table, _words_within(nav.goal, done))
    if query := " ".join(drafted.split()):
        with suppress(GuidenavError):
            base = None if changed else before.workflow
            after = trial_of(nav, combining.with_combine(nav, query, base, changed))
            if weight_open(after.coverage) < weight_open(before.coverage):
                return Gain({"query": query}, after)
    return None


def give_all(nav: Navigator, values: Mapping[str, str]) -> None:
    """Give several inputs their values, so that one `back` takes back all."""
    as_one_command(nav, lambda name: give(nav, slot_named(nav, name), values[name]), values)


def as_one_command(nav: Navigator, move: Callable[[T], None], parts: Iterable[T]) -> None:
    """Make a move for each part. Going back, or a failure, takes back all of them."""
    first, *rest = parts
    move(first)
    with nav.following():
        for part in rest:
            move(part)


def as_arguments(tool: Tool, values: Mapping[str, str]) -> dict[str, Binding]:
    fields = (field for field in tool.inputs if field.name in values)
    return {field.name: Const(coerce(field, values[field.name]), given=True) for field in fields}


def _words_within(goal: Goal, parts: Sequence[Phrase | Qualifier]) -> list[int]:
    return [n for n, w in enumerate(goal.words) if any(p.start <= w.start < p.end for p in parts)]


def _guess(nav: Navigator, trial: Trial, slot: Slot) -> str:
    bindings = (binding for step in trial.workflow.steps for binding in step.args.values())
    used = [text_of(binding.value) for binding in bindings if isinstance(binding, Const)]
    tool, field = nav.tool(slot.step), _with_choices(nav, slot)
    if would_overwrite(nav.goal, field, tool, nav.mesh):
        return ""
    changed = tool.output.subject()
    if changed and any(
        f.required and not f.content and f.type == changed.type for f in tool.inputs
    ):
        used += names_of_existing(nav.goal)
    if tool.output.items and not writes(tool.effect):
        used += texts_of_others(nav.goal, nav.mesh.noun_in(tool.output, tool.output.items))
    said = values_said(nav.goal, trial.coverage, field, nav.mesh)
    guess = prefill(nav.goal, field, nav.mesh, used)
    return said[0] if len(said) == 1 and not guess.startswith(f"{said[0]} ") else guess


def _with_choices(nav: Navigator, slot: Slot) -> Field:
    """A document may list a field's values only where it filters such records by them."""
    field, subject = slot.field, slot.step.output.subject()
    if not field.choices and (in_prose := choices_in_prose(field)):
        return replace(field, choices=tuple(in_prose))
    if field.choices or not field.content:
        return field
    listers = nav.atlas.listers.get(subject.type, []) if subject else []
    namesakes = (tool.input(field.name) for tool in (*map(nav.tool, nav.workflow.steps), *listers))
    filtering = next((found for found in namesakes if found and found.choices), field)
    return replace(
        field, choices=tuple(c for c in filtering.choices if c != choice_for_all(filtering))
    )


def _own_kind(nav: Navigator, slot: Slot) -> str:
    """Find `type=issues`, by which a list of issues leaves out what its source counts as such."""
    shape, field = slot.step.output, slot.field
    is_open = shape.items and parts_kinds(field) and field.default is None
    if not is_open or writes(slot.step.effect) or field.content:
        return ""
    said = set(singulars(nav.goal.text))
    named = [text for text in map(text_of, field.choices) if said.issuperset(singulars(text))]
    noun = singulars(nav.mesh.noun_in(shape, shape.items))
    return named[0] if [singulars(text) for text in named] == [noun] else ""


def _candidates(nav: Navigator, trial: Trial, slot: Slot) -> list[str]:
    """A goal may have words for several choices, as "close all open issues" has. Each is tried."""
    field = _with_choices(nav, slot)
    if would_overwrite(nav.goal, field, nav.tool(slot.step), nav.mesh):
        return []
    real = value_to_go_ahead(field, is_http=bool(nav.tool(slot.step).call.route))
    if real is not None:
        return ["yes" if real else "no"]
    if _is_no_filter(nav, slot):
        return []
    widest = choice_for_all(slot.field, nav.tool(slot.step).description)
    alone = (replace(field, choices=(choice,)) for choice in field.choices if choice != widest)
    named = [prefill(nav.goal, each, nav.mesh) for each in alone]
    if any(nav.goal.says(f"{one} and {other}") for one, other in permutations(named, 2)):
        named = []  # one of them alone would pass for both
    # Any text input would account for a name, so a write takes one only where the goal says which.
    guess = "" if writes(slot.step.effect) else _guess(nav, trial, slot)
    said = values_said(nav.goal, trial.coverage, field, nav.mesh)
    if (
        guess in nav.goal.names
        and guess not in field.description
        and not _is_its_name(nav, slot, guess)
    ):
        guess = ""
    ended = [text_of(c) for c in field.choices if field.content and is_finished(text_of(c))]
    return [text for text in dict.fromkeys([*said, guess, *named, *ended, widest]) if text]


def _is_no_filter(nav: Navigator, slot: Slot) -> bool:
    """`order_by = id` and `name_only = true` have a column's word, and keep all the rows."""
    words = set(singulars(slot.field.name)) - {"by", "only"}
    if _ORDERING.issuperset(words):
        return not any(cue.kind in _RANKING for cue in nav.goal.cues)
    others = (c for c in slot.step.output.columns if c.kind in ("string", "integer", "number"))
    is_flag = slot.field.kind == "boolean" and not writes(slot.step.effect)
    return is_flag and any(set(singulars(column.name)) == words for column in others)


def _is_its_name(nav: Navigator, slot: Slot, name: str) -> bool:
    """Tell "the server Zed" and "notes about Zed" from "the servers of Zed" and "in Zed"."""
    shape = slot.step.output
    noun = singulars(nav.mesh.noun_in(shape, shape.items))[-1:]
    before, _, after = nav.goal.text.partition(name)
    beside = {*split(before)[-1:], *split(after)[:1]}
    *whose, _ = own = singulars(slot.field.name) or ("",)
    if whose and own[-1] == "name" and not set(whose) <= {*singulars(nav.goal.text), *_PLAIN}:
        return False  # `category_name` is not the record's own
    return before.endswith(tuple(QUOTES)) or not beside.isdisjoint((*noun, *_INTRODUCING, *own))


def _best(
    nav: Navigator, workflow: Workflow, step: Step, trials: Iterable[Values], before: Trial
) -> Gain | None:
    """Return the first of the values that leave least open, if that is less than before."""
    gains, columns = [], step.output.columns
    for values in trials:
        with suppress(GuidenavError):
            after = _with_values(nav, workflow, step, values)
            is_less = after.weight < before.weight
            if is_less and _is_faithful(nav.goal, before.coverage, after.coverage, columns):
                gains.append(Gain(values, after))
    return min(gains, key=lambda gain: gain.after.weight, default=None)


def _is_faithful(goal: Goal, before: Coverage, after: Coverage, columns: Sequence[Field]) -> bool:
    """Refuse what is unasked, half a phrase, and a value after an open "except" or by an "or"."""
    if any(phrase.is_beyond and phrase not in before.open for phrase in after.open):
        return False
    turns = [c for c in goal.cues if c.kind in ("negation", "or") and after.is_open_at(c.start)]
    for new in (p for p in after.phrases if (p.by or p.guess) and p not in before.phrases):
        if not new.is_beyond and is_cut_short(goal, after, new, columns):
            return False
        for turn in turns:
            between = goal.text[min(turn.end, new.end) : max(turn.start, new.start)]
            is_beside = not between.strip()
            if is_beside or (
                turn.kind == "negation" and turn.end < new.start and "," not in between
            ):
                return False
    return True


def _with_values(nav: Navigator, workflow: Workflow, step: Step, values: Values) -> Trial:
    given = as_arguments(nav.tool(step), values)
    workflow = workflow.with_steps(replace(step, args=step.args | given))
    return trial_of(nav, as_goal_asks(nav.goal, workflow, step.id, nav.mesh))
