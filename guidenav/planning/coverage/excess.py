"""Finds what a workflow narrows or writes although its goal does not ask for that.

A goal is not covered by steps that do more, or return less, than it says. But a tool needs its
required inputs whatever the goal says, and a look-up that ends in one pick may be as narrow as it
likes, so neither counts.
"""

from collections.abc import Iterator, Sequence

from guidenav.language.filter_inputs import (
    choice_for_all,
    fills_in,
    is_one_place_by_default,
    is_state,
    value_for_real,
    value_to_go_ahead,
)
from guidenav.language.goal import Goal
from guidenav.language.words import is_plural
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.given.settings import FIELD_WORDS, LIST_VERBS, Setting
from guidenav.planning.coverage.matching.actions import UPDATING
from guidenav.planning.coverage.matching.shaping import READERS
from guidenav.planning.coverage.matching.unfinished import ENDED
from guidenav.planning.coverage.wanted.terms import sense, senses, terms_of
from guidenav.planning.prefill import wants_all
from guidenav.workflow.control.conditions import own_name_sought
from guidenav.workflow.steps import lookups_of

_ENDINGS = ENDED | {sense("merged")}
_NEW = frozenset(senses("new"))
_TRYING = frozenset(senses("dry simulate preview validate"))
_STATES = frozenset(senses("open closed active pending failed running unread"))


class Excess:
    """Is told what the clauses ask of each step, and then gives all the rest in words."""

    def __init__(self, doings: Sequence[Doing], goal: Goal, mesh: Mesh) -> None:
        self._doings, self._mesh = doings, mesh
        terms = terms_of(goal)
        self._said = {each for term in terms for each in term.senses}
        self._wants_all = wants_all(goal)
        self._asks_for_text = any(cue.kind == "text" for cue in goal.cues)
        self._notes: dict[Doing, str] = {}
        self._certain: list[tuple[Doing, str]] = []
        self.actors: set[Doing] = set()
        """The steps that do some clause's verb."""
        self.serving: set[Doing] = set()
        """Those, and the steps that feed them."""
        self.asked: set[tuple[Doing, int]] = set()
        """The settings that the goal asks for, each by its place among its step's."""
        self.doubted: set[Doing] = set()
        """The lists whose hidden narrowing is told already, beside a word of the goal."""

    def hidden_narrowing(self, doing: Doing) -> list[str]:
        """Name the unset inputs by which the source may keep back rows that the goal needs.

        Those are all rows for "all" or a count, and for a filter those that it would choose among.
        """
        filters = (d for d in self._doings if d.origin is doing and d.operation == "filter")
        filtered = {each.settings[0].field.name for each in filters}
        # Whatever has a `completed_at` is not among the pending ones.
        is_of_ended = any(not _ENDINGS.isdisjoint(senses(name)) for name in filtered)
        unset = (
            f
            for f in doing.left_to_source
            if self._wants_all or f.name in filtered or (is_of_ended and is_state(f))
            if f.kind != "boolean" or self._said.isdisjoint(_STATES)  # "all open" needs no others
        )
        about = doing.tool.description
        return [
            f"{field.name} is not set, so the source looks in one only"
            if is_one_place_by_default(field, about)
            else f"{field.name} is not set to {choice_for_all(field, about) or 'all'}"
            for field in unset
        ]

    def note(self, doing: Doing, unasked: str) -> None:
        """Record what a clause does not ask of a step. It is enough that one clause does ask."""
        if self._notes.get(doing) != "":
            self._notes[doing] = unasked

    def add(self, doing: Doing, unasked: str) -> None:
        """Record something that no other clause can make good."""
        self._certain.append((doing, unasked))

    def unasked(self) -> Iterator[tuple[Doing, str]]:
        yield from self._certain
        flows = (doing.tool.flow for doing in self._doings if doing.tool.flow)
        declared = {dependency.tool for flow in flows for dependency in flow.depends_on}
        has_writes = any(doing.writes for doing in self._doings)
        for doing in self._doings:
            step = doing.step
            if step.tool in declared and doing in self.serving and doing not in self.actors:
                continue  # the world's author put it there, with its values
            if doing.writes and doing not in self.actors:
                yield doing, f"also: {step.label}"
            elif doing in self.serving:
                yield from ((doing, text) for text in self._unasked_of(doing) if text)
            elif doing is self._doings[-1] and not has_writes:
                yield doing, f"answers with: {step.label}"  # what is shown is its result
            elif doing.awaits_choice and not has_writes:
                yield doing, f"unused, but the run would stop to ask: {step.label}"

    def _unasked_of(self, doing: Doing) -> Iterator[str]:
        yield self._notes.get(doing, "")
        yield from (found.by for found in doing.evidence if found.start == found.end)
        is_about_many = not doing.writes or doing.wording.takes_many
        if not self._is_understood(doing):
            yield f"unexplained: {doing.step.label}"
        elif doing.tool.role == "step" and not self._is_look_up(doing) and is_about_many:
            # A keyword may stand for the label's own word, as "late" for "overdue".
            # So may the end of a route, as `/releases/latest` does for "the most recent".
            route = doing.tool.call.route
            keywords = (route.rpartition("/")[2],) if route else doing.tool.keywords
            keywords = () if route.endswith("}") else keywords
            aliases = {each for word in keywords for each in senses(word)} - doing.wording.heads
            unsaid = [word for word in doing.wording.narrowing if sense(word) not in self._said]
            if unsaid and not (aliases & self._said or self._is_a_guard(doing)):
                yield f"only {' '.join(unsaid)} ones"
        if doing not in self.doubted and not self._is_look_up(doing):
            yield from (f"maybe only some: {unset}" for unset in self.hidden_narrowing(doing))
        yield from self._narrower_columns(doing)
        yield from self._namesakes_of_plain_inputs(doing)
        yield from self._namesakes_of_unset_inputs(doing)
        yield from self._trials(doing)
        yield from self._parts_of_items(doing)
        yield from self._parts_left_out(doing)
        if doing.wording.container and not self._knows_container(doing):
            yield f"only from the {' '.join(doing.wording.container)}"
        for place, setting in enumerate(doing.settings):
            if not setting.field.name:
                yield f"unfinished: {doing.step.label}"
            elif (doing, place) not in self.asked and self._matters(setting, doing):
                yield doing.condition or f"{'also' if doing.writes else 'only'} {setting}"

    def _narrower_columns(self, doing: Doing) -> Iterator[str]:
        """Tell of `open_seats` where the goal says only "seats", which is a wider thing."""
        columns = {senses(c.name) for c in doing.rows.step.output.columns} if doing.rows else set()
        for name in doing.columns:
            first, *rest = senses(name) or ("",)
            is_wider = tuple(rest) in columns or first in _STATES
            is_unsaid = first not in self._said | FIELD_WORDS["flag"] and "." not in name
            if is_wider and is_unsaid and self._said.intersection(rest):
                yield f"goes by {name}, which the goal names only in part"

    def _namesakes_of_plain_inputs(self, doing: Doing) -> Iterator[str]:
        """Tell of `pending_state` where `state` has the same choice, and "pending" is not said."""
        fields = (*doing.tool.inputs, *doing.step.output.columns)
        for setting in (s for s in doing.settings if s.field.choices and not s.is_default):
            own = set(senses(setting.field.name))
            rivals = (set(senses(f.name)) for f in fields if setting.value in f.choices)
            if any(plain < own and self._said.isdisjoint(own - plain) for plain in rivals):
                yield f"goes by {setting.field.name}, which the goal names only in part"

    def _namesakes_of_unset_inputs(self, doing: Doing) -> Iterator[str]:
        """Tell of a change of `endpoint_name`, where `name` stays and "endpoint" is not said."""
        stored = (f for f in doing.tool.inputs if f.content and not f.required)
        unset = {senses(f.name) for f in stored if f.name not in doing.step.args}
        for setting in doing.settings if doing.writes and doing.wording.verbs & UPDATING else ():
            first, *rest = senses(setting.field.name) or ("",)
            is_unsaid = first not in self._said | LIST_VERBS | _NEW
            if is_unsaid and tuple(rest) in unset and not setting.field.required:
                yield f"changes {setting.field.name}, which the goal names only in part"

    def _trials(self, doing: Doing) -> Iterator[str]:
        """Tell of a write that by default only says what it would do."""
        for field in doing.tool.inputs if doing.writes else ():
            real = value_to_go_ahead(field, is_http=bool(doing.tool.call.route))
            is_unset = field.name not in doing.step.args and self._said.isdisjoint(_TRYING)
            if real is not None and is_unset:
                yield f"changes nothing until {field.name} is {text_of(real)}"

    def _parts_of_items(self, doing: Doing) -> Iterator[str]:
        """What is "tagged prod" is not all that has a tag with those letters in it."""
        for each in doing.settings if doing.rows and not self._asks_for_text else ():
            name = each.field.name  # a nested column may not be declared
            is_list = each.field.many or ("." in name and is_plural(name.rpartition(".")[2]))
            if is_list and "contain" in each.operator:
                yield f'{each} goes by a part of a name, where "is" goes by the whole'

    def _parts_left_out(self, doing: Doing) -> Iterator[str]:
        """Where a part is null in every row, a test of it keeps them all, or none."""
        source = doing.origin
        switches = (f.name for f in source.tool.inputs if fills_in(f))
        unset = [name for name in switches if name not in source.step.args]
        tested = (*doing.columns, *(each.field.name for each in doing.settings if each.is_test))
        if doing.rows and unset and (nested := next((n for n in tested if "." in n), "")):
            yield f"the source may leave out {nested} until {unset[0]} is true"

    def _is_look_up(self, doing: Doing) -> bool:
        named = (step_id for each in self._doings for step_id in lookups_of(each.step))
        return "one" in doing.takes or doing.step.id in named

    def _knows_container(self, doing: Doing) -> bool:
        """Tell whether the goal speaks of what a thing is removed from, by its noun or its key."""
        nouns = set(map(sense, doing.wording.container))
        return bool(nouns & self._said) or any(
            nouns & set(setting.nouns) and (setting.source or (doing, place) in self.asked)
            for place, setting in enumerate(doing.settings)
        )

    def _is_understood(self, doing: Doing) -> bool:
        """A step of a kind that nothing here reads may narrow anything, unless it has evidence."""
        if doing.is_query or doing.tool.role == "skill":
            return bool(doing.evidence) or doing in self.actors  # an actor leaves its words open
        return not doing.operation or doing.operation in ("filter", "split", *READERS)

    def _matters(self, setting: Setting, doing: Doing) -> bool:
        """Tell whether a setting that the goal does not ask for changes what is read or written."""
        field, value = setting.field, text_of(setting.value).lower()
        if field.kind == "query" and doing.evidence:
            return False
        if doing.rows:
            return setting.operator != "picks"
        if setting.is_default:
            return self._wants_all and self._narrows(setting, doing)
        if setting.source and setting.source.step in lookups_of(doing.step):
            return False  # it only finds the id for a name, which is a setting of its own
        if setting.source:
            feeders = (each for each in doing.feeders if each.step.id == setting.source.step)
            return not field.required and not all(map(self._is_spoken_of, feeders))
        if doing.writes:
            if field.key and self._is_contradicted(setting):
                return True
            real = value_for_real(field, is_http=bool(doing.tool.call.route))
            if real is not None and setting.value == real:
                return False
            is_wording = setting.is_a("prose") and not doing.wording.verbs & UPDATING
            is_harmless = setting.is_neutral and not field.content
            return not (field.required or is_wording or is_harmless)
        if (
            setting.is_neutral
            or fills_in(field)
            or value
            in ("all", "me", choice_for_all(field, doing.tool.description).lower() or "all")
            or "one" in doing.takes
        ):
            return False
        if setting.operator == "finds" and self._is_picked_as_asked(setting, doing):
            return False
        if field.required and field.key:
            is_list = bool(doing.step.output.items) and not self._is_a_guard(doing)
            return is_list and self._has_wider_list(doing, setting)
        is_usual = setting.value is not None and setting.value == field.default
        is_usual = is_usual and not (self._wants_all and self._narrows(setting, doing))
        return not is_usual and (not field.required or setting.operator == "finds")

    def _is_picked_as_asked(self, search: Setting, doing: Doing) -> bool:
        """Tell whether a search is for the very name by which the goal picks from its results."""
        asked = (each for place, each in enumerate(doing.settings) if (doing, place) in self.asked)
        return any(each.operator == "picks" and each.value == search.value for each in asked)

    @staticmethod
    def _narrows(setting: Setting, doing: Doing) -> bool:
        """Tell whether a choice keeps rows back: another gives all, or the rows have its field."""
        field, shape = setting.field, doing.step.output
        if widest := choice_for_all(field):
            return text_of(setting.value) != widest and not doing.writes
        is_column = bool(shape.items) and any(column.name == field.name for column in shape.columns)
        return is_column and len(field.choices) > 1 and not (setting.is_neutral or doing.writes)

    def _is_a_guard(self, doing: Doing) -> bool:
        """Tell whether a list is read only to see if a write's record is there already."""
        steps = (other.step for other in self._doings)
        guards = (c for step in steps for c in step.when if own_name_sought(c, step))
        return doing.takes == {"all"} and any(doing.step.id in c.tables.values() for c in guards)

    def _is_contradicted(self, setting: Setting) -> bool:
        """Tell whether the goal names another record of this type, and never this one."""
        asked = (doing.settings[place] for doing, place in self.asked)
        key = setting.field.type, setting.field.key
        named = [other.value for other in asked if (other.field.type, other.field.key) == key]
        return bool(named) and setting.value is not None and setting.value not in named

    def _is_spoken_of(self, doing: Doing) -> bool:
        """Tell whether the goal names a step's records, or asks for one of its values."""
        chain = (doing, *doing.feeders)
        is_asked = any(each is doing.origin for each, _ in self.asked)
        return is_asked or any(each.wording.heads & self._said or each.evidence for each in chain)

    def _has_wider_list(self, doing: Doing, setting: Setting) -> bool:
        """Tell whether the same records can be listed without this unmentioned owner."""
        if setting.nouns and setting.nouns[-1] in self._said:
            return False
        subject = doing.tool.output.subject()
        return subject is not None and subject.type in self._mesh.graph.listed_whole
