"""Gives each clause its steps, and lets those and their feeders account for its words."""

from collections.abc import Sequence

from guidenav.language.cues import RELATIVES
from guidenav.model.mesh import Mesh
from guidenav.model.results import text_of
from guidenav.model.text import listed
from guidenav.planning.coverage.excess import Excess
from guidenav.planning.coverage.given.doings import Doing
from guidenav.planning.coverage.given.settings import Setting
from guidenav.planning.coverage.matching.actions import (
    Deed,
    is_reading,
    reading,
    says_verb,
    writing,
)
from guidenav.planning.coverage.matching.addressees import meant_for_others, places_of_others
from guidenav.planning.coverage.matching.amendments import (
    amendment_by,
    may_mean_adding,
    sets_whole_list,
)
from guidenav.planning.coverage.matching.changes import account_for_change, amounts_barred
from guidenav.planning.coverage.matching.claims import Claims
from guidenav.planning.coverage.matching.conditions import account_for, truth_of
from guidenav.planning.coverage.matching.copying import COPYING, left_out, original_of, other_side
from guidenav.planning.coverage.matching.labels import (
    account_for_answer,
    account_for_label,
    account_for_restriction,
)
from guidenav.planning.coverage.matching.quantities import account_for_overdue, account_for_periods
from guidenav.planning.coverage.matching.shaping import READERS, account_for_own_order, shaping_of
from guidenav.planning.coverage.matching.sides import new_values
from guidenav.planning.coverage.matching.surroundings import speaks_of
from guidenav.planning.coverage.matching.texts import account_for_texts
from guidenav.planning.coverage.matching.unfinished import account_for_unfinished
from guidenav.planning.coverage.wanted.asks import EVERY, Ask
from guidenav.planning.coverage.wanted.tally import Tally
from guidenav.planning.coverage.wanted.terms import Term, sense, senses
from guidenav.workflow.dataflow import input_at
from guidenav.workflow.steps import Ref, Workflow, is_amendment, refs

_TOWARDS = ("to", "into", "in", "on", "onto")


class Service:
    """The account of one workflow against one goal."""

    def __init__(self, doings: list[Doing], workflow: Workflow, mesh: Mesh, excess: Excess) -> None:
        self._doings, self._workflow, self._mesh = doings, workflow, mesh
        self._excess = excess

    def serve(self, asks: Sequence[Ask], tallies: Sequence[Tally]) -> None:
        actions = self._writes_for(asks)
        earlier: list[Doing] = []
        for ask, tally, own in zip(asks, tallies, actions, strict=True):
            own = own or (self._reads_for(ask) if ask.may_read else [])
            # A guess needs a verb to hang on. Without one, the write is simply not asked for.
            shown = (a.doing for a in own if a.by or ask.verb_terms or not a.doing.writes)
            self._excess.actors.update(shown)
            for action in own:
                self._follow_pronoun(ask.pronoun, action.doing, earlier)
                self._follow_destination(ask, action.doing, earlier)
            self._serve(ask, tally, own)
            earlier += [action.doing for action in own]

    def _follow_pronoun(self, pronoun: Term | None, doing: Doing, earlier: list[Doing]) -> None:
        """Check that "it" or "them" is what the earlier clauses dealt with, and all of that."""
        if not pronoun or not earlier or doing in earlier or not doing.writes:
            return
        # A read's own result is meant, with its filters. A write's target is meant, or its result.
        meant = {*earlier, *(each for other in earlier if other.writes for each in other.feeders)}
        values = [s.value for other in earlier for s in other.settings if s.value is not None]
        keys = [
            s.value for s in doing.settings if s.field.key and s.field.required and not s.source
        ]
        if not any(s.field.key for s in doing.settings):  # an MCP tool may take a bare name
            keys = [s.value for s in doing.settings if s.field.required and not s.source]
        is_same = not meant.isdisjoint(doing.feeders) or (keys and all(k in values for k in keys))
        takes_all = any(s.source and s.source.take != "one" for s in doing.settings)
        lists = [each for each in doing.feeders if each in earlier and "one" in each.origin.takes]
        # After a write to each of some rows, those are meant, and not the list before a filter.
        loop = earlier[-1].step.each if earlier[-1].writes else None
        if loop and earlier[-1] not in doing.feeders:
            lists = [each for each in doing.feeders if each.step.id == loop.step]
            is_same = bool(lists)
        # Of those, only the ones that its `when` lets through are meant.
        tests = {each for each in earlier[-1].feeders if each.condition and earlier[-1].writes}
        if not (is_same and tests <= {*doing.feeders}):
            self._excess.add(
                doing, f'{doing.step.label}, on something other than "{pronoun.plain}"'
            )
        elif pronoun.plain == "them" and lists and not takes_all:
            self._excess.add(doing, f"{doing.step.label}, for only one of them")

    def _follow_destination(self, ask: Ask, doing: Doing, earlier: list[Doing]) -> None:
        """In "and move the task into it", the write must be given what an earlier one made."""
        *_, link, last = ("", "", *(term.plain for term in ask.terms if not term.is_mark))
        made = [other for other in earlier if other.writes and other is not doing]
        if not (ask.objects and made and doing.writes and last == "it" and link in _TOWARDS):
            return
        values = [text_of(s.value) for other in made for s in other.settings if s.value]
        named = [n for n, setting in enumerate(doing.settings) if text_of(setting.value) in values]
        self._excess.asked.update((doing, place) for place in named)
        is_given = named or {*made} & {*doing.feeders} or {*made[-1].feeders} & {*doing.feeders}
        # Both may be in one project, so it is not enough that they share a value.
        own = [f for f in doing.tool.inputs if made[-1].wording.heads & {*senses(f.name)[:1]}]
        if not is_given or (own and not any(field.name in doing.step.args for field in own)):
            self._excess.add(doing, f'{doing.step.label}, with nothing that stands for "it"')

    def _writes_for(self, asks: Sequence[Ask]) -> list[list[Deed]]:
        """Give each write to the first clause that it does. Those left over pair up as guesses."""
        actions: list[list[Deed]] = [[] for _ in asks]
        spare = []
        for doing in (doing for doing in self._doings if doing.writes):
            fitting = [
                (own, action)
                for ask, own in zip(asks, actions, strict=True)
                if ask.verb and not ask.only_asks and (action := writing(ask, doing, self._doings))
            ]
            # One call may do two clauses by two arguments, as in "close it and assign it to Kim".
            by_argument = [pair for pair in fitting if pair[1].setting and not pair[0]]
            by_label = [pair for pair in fitting if pair not in by_argument]
            chosen = by_argument + sorted(by_label, key=lambda pair: len(pair[0]))[:1]
            for own, action in chosen:
                if not own or self._is_another(action, own):
                    own.append(action)
            spare += [] if chosen else [doing]
        for ask, own in zip(asks, actions, strict=True):
            if not own and not ask.only_asks:
                own += [Deed(spare.pop(0))] if spare else self._along_with(ask, actions)
        return actions

    @staticmethod
    def _is_another(action: Deed, others: Sequence[Deed]) -> bool:
        """A second write serves a clause only with values or an object of its own: "5 and 6"."""
        doings = [action.doing, *(other.doing for other in others)]
        return not any(doing.is_repeated for doing in doings) and all(
            other.doing.step.args != action.doing.step.args
            and (other.doing.tool is action.doing.tool or other.head != action.head)
            for other in others
        )

    def _along_with(self, ask: Ask, actions: list[list[Deed]]) -> list[Deed]:
        """Find the argument by which an earlier write also does "... and assign it to Kim"."""
        for doing in (action.doing for own in actions for action in own if action.by):
            for setting in doing.settings if ask.verb_terms and not ask.objects else ():
                if setting.field.content and says_verb(setting, ask.verb_terms[0]):
                    return [Deed(doing, str(setting), None, setting)]
        return []

    def _reads_for(self, ask: Ask) -> list[Deed]:
        reads = [d for d in self._doings if not d.writes and d.tool.role != "adapter"]
        found = [reading(run, reads, self._doings) for run in ask.objects]
        actions = list({action.doing: action for action in found if action}.values())
        if not is_reading(ask.verb):
            # "Sort", "count" and their like are done by a shaping step, a query or a label.
            fed = (d for d in reversed(reads) if all(a.doing in d.feeders for a in actions))
            actions = [action._replace(by="") for action in actions]
            actions += [Deed(doing) for doing in fed][:1]
        return actions or [Deed(doing) for doing in reads[-1:]]

    def _serve(self, ask: Ask, tally: Tally, actions: list[Deed]) -> None:
        tally.verbs = {term.place for term in ask.verb_terms}
        is_read = bool(actions) and not actions[0].doing.writes
        if not is_read or is_reading(ask.verb):
            tally.reserved |= tally.verbs
        if actions:
            needed = {each for action in actions for each in (action.doing, *action.doing.feeders)}
        else:
            needed = {doing for doing in self._doings if not doing.writes}
        support = [doing for doing in self._doings if doing in needed]
        self._excess.serving |= needed
        for action in actions:
            self._account_for_action(action, ask, tally)
        narrowing = self._account_for_values(support, [a.doing for a in actions], ask, tally)
        for action in () if is_read else actions:
            account_for_texts(action.doing, tally)
            self._account_for_changed_fields(action.doing, ask, tally)
            account_for_change(action.doing, self._workflow, tally)
            self._object_to_replacing(action.doing, ask)
        actors = [action.doing.origin for action in actions]
        for doing in reversed(support):
            if not doing.rows and not doing.is_query and doing.tool.role != "skill":
                account_for_label(doing, tally, is_whole=self._is_whole(doing, actors))
        for action in actions if is_read else ():
            self._account_for_reading(action, ask, tally)
        self._account_for_every(support, actors, tally)
        lists = [d.wording for d in support if not (d.writes or d.rows or "one" in d.takes)]
        labelled = {sense(word) for wording in lists for word in wording.narrowing}
        narrowing |= {term for term in tally.terms if term.sense in labelled}
        account_for_restriction(narrowing, frozenset().union(*(w.heads for w in lists)), tally)

    def _account_for_action(self, action: Deed, ask: Ask, tally: Tally) -> None:
        doing, head = action.doing, action.head
        if not action.by:
            tally.guess(ask.verb_terms if doing.writes else (), doing.step.label)
            return
        tally.claim(ask.verb_terms, action.by, doing.origin.step.id)
        original = original_of(doing) if ask.verb in COPYING else None
        if original and (lost := left_out(doing, original)):
            why = f"the copy leaves out {listed(lost)}"
            tally.objections |= {term.place: why for term in ask.verb_terms}
        if action.setting:
            self._excess.asked.add((doing, doing.settings.index(action.setting)))
        if head and head.sense in doing.origin.wording.heads:
            tally.reserved.add(head.place)
            if not head.is_plural or self._is_whole(doing.origin, [doing.origin]):
                tally.claim([head], doing.origin.step.label, doing.origin.step.id)
        if doing.writes and doing.is_repeated:
            is_many = any(term.is_plural or term.plain in EVERY for term in tally.terms)
            is_many = is_many or any(term.plain == "them" for term in tally.terms)
            self._excess.note(doing, "" if is_many else f"{doing.step.label}, for each one")

    def _account_for_values(
        self, support: list[Doing], actors: list[Doing], ask: Ask, tally: Tally
    ) -> set[Term]:
        """Claim what queries, settings and shaping do. Return the terms by which reads narrow."""
        for found in (found for doing in support for found in doing.evidence):
            terms = tally.within(found.start, found.end)
            if found.against:
                tally.objections |= {term.place: found.by for term in terms}
            else:  # a query never does the verb of a write
                own = (term for term in terms if ask.may_read or term.place not in tally.verbs)
                tally.claim(own, found.by, found.step)
        settings = [(s, doing) for doing in support for s in _effective(doing, support, actors)]
        placed = [(setting, doing.step.id) for setting, doing in settings]
        undated = tally.free()
        dated = account_for_periods(placed, tally, new_values(ask))
        dated += account_for_overdue(placed, tally)
        dated += account_for_unfinished(placed, tally)
        originals = [original_of(doing) for doing in actors if ask.verb in COPYING]
        narrowing = {term for term in undated if not tally.is_free(term)}
        claims = Claims(ask, tally)
        for setting, doing in settings:
            barred = meant_for_others(setting, doing, ask, tally, self._mesh)
            barred |= places_of_others(doing, support, tally)
            barred = barred.union(*(other_side(doing, each, tally) for each in originals if each))
            barred |= claims.barred(setting, doing) | amounts_barred(setting.field, doing, tally)
            if setting.field.content and not setting.amends and _is_amended(doing, ask):
                barred |= set(tally.terms)  # the clause's other words say which records are meant
            step, nouns = doing.step.id, claims.nouns(setting, doing)
            terms = [] if setting in dated else account_for(setting, tally, step, barred, nouns)
            claims.note(terms, setting, doing)
            if terms or setting in dated:
                self._excess.asked.add((doing, doing.settings.index(setting)))
            narrowing.update(() if doing.writes or setting.field.required else terms)
        for doing in support:
            if doubt := claims.join(doing, self._workflow):
                self._excess.add(doing, doubt)
            is_cut = any(each.rows is doing and each.operation == "top" for each in support)
            if reader := READERS.get(doing.operation):
                shaping = shaping_of(doing, self._workflow, self._mesh, is_cut=is_cut)
                self._excess.note(doing, reader(shaping, tally))
            elif ordering := [text_of(s.value) for s in doing.settings if s.is_a("ordering")]:
                account_for_own_order(ordering, tally, doing.step.id, is_cut=is_cut)
        return narrowing

    def _account_for_changed_fields(self, doing: Doing, ask: Ask, tally: Tally) -> None:
        """Claim "title" in "change the title of issue 5", which stands far from its value."""
        for place, setting in enumerate(doing.settings):
            words = (t for run in ask.objects for t in run if t in tally.free() and not t.is_value)
            named = [term for term in words if speaks_of(term, setting.words)]
            if named and setting.field.content and truth_of(setting) is None:
                tally.claim(named, str(setting), doing.step.id)
                self._excess.asked.add((doing, place))

    def _object_to_replacing(self, doing: Doing, ask: Ask) -> None:
        """This is a phrase of its own, so that accepting the clause's verb does not cover it."""
        for field in (f for f in doing.tool.inputs if f.name in doing.step.args):
            given = doing.step.args[field.name]
            is_worked_out = is_amendment(given) or isinstance(given, Ref)
            if is_worked_out or not sets_whole_list(field, doing.tool, self._mesh):
                continue
            if how := amendment_by(ask, field) or "with" * may_mean_adding(ask, field):
                way = f"set {field.name}{'+' if how == 'with' else '-'}=VALUE"
                self._excess.add(doing, f"erases the other {field.name}, which {way} keeps")

    def _account_for_reading(self, action: Deed, ask: Ask, tally: Tally) -> None:
        """A read with no noun of the clause's still does its verb, if it answers in another way."""
        doing = action.doing
        shows = [account_for_answer(doing, run, tally) for run in ask.objects or [()]]
        first = ask.objects[0] if ask.objects else ()
        is_named = any(
            tally.done.get(term.place, ("", ""))[1] == doing.origin.step.id for term in first
        )
        is_record = not doing.origin.step.output.items or not any(t.is_value for t in first)
        has_answer = action.by or any(shows) or doing.origin.evidence or not is_reading(ask.verb)
        if has_answer or (is_named and is_record and self._is_about(doing.origin, first)):
            if is_reading(ask.verb):
                tally.claim(ask.verb_terms, doing.origin.step.label, doing.origin.step.id)
        else:
            is_open = any(map(tally.is_free, first))
            tally.guess(ask.verb_terms, doing.origin.step.label)
            if not ask.verb_terms and not is_open:
                self._excess.note(doing, f"answers with: {doing.origin.step.label}")

    @staticmethod
    def _is_about(doing: Doing, run: Sequence[Term]) -> bool:
        """Tell whether the object describes what the read returns, and not what that belongs to."""
        owners = {s.nouns[-1] for s in doing.settings if s.nouns} - doing.wording.heads
        if any(term.is_value for term in run):
            return not owners or any(set(s.nouns) & doing.wording.heads for s in doing.settings)
        keywords = {each for word in doing.tool.keywords for each in senses(word)}
        own = {*map(sense, doing.wording.narrowing), *(() if doing.tool.call.route else keywords)}
        return any(term.sense in own and not term.is_plural for term in run[-1:])

    def _account_for_every(self, support: list[Doing], actors: list[Doing], tally: Tally) -> None:
        """Claim "all" where the noun after it is a list that is used whole."""
        only_reads = not any(doing.writes for doing in (*support, *actors))
        for term in (term for term in tally.free() if term.plain in EVERY):
            earlier = {each.plain for each in tally.terms[1:] if each.place < term.place}
            if only_reads and earlier & RELATIVES:
                continue  # in "accounts that paid every invoice" it is a condition, and no list
            later = {each.sense for each in tally.terms if each.place > term.place}
            for doing in support:
                is_list = bool(doing.step.output.items) or doing.wording.takes_many
                is_named = doing.is_query or later & doing.wording.heads
                if is_list and is_named and not doing.rows and self._is_whole(doing, actors):
                    by = "each in turn" if "each" in doing.takes else "the whole list"
                    tally.claim([term], by, doing.step.id)
                    if unset := self._excess.hidden_narrowing(doing):
                        tally.objections[term.place] = f"the source may narrow it: {unset[0]}"
                        self._excess.doubted.add(doing)

    def _is_whole(self, doing: Doing, actors: Sequence[Doing]) -> bool:
        """Tell whether a step deals with all the records that a plural speaks of."""
        if doing.is_repeated and not doing.step.output.items:
            return True
        if doing.writes:
            is_batch = any(setting.field.many for setting in doing.settings)
            twins = [other for other in self._doings if other.tool is doing.tool]
            return doing.is_repeated or doing.wording.takes_many or is_batch or len(twins) > 1
        if doing in actors:
            if doing.wording.owners & doing.wording.heads and doing.tool.call.route.endswith("}"):
                return False  # it gets one record by its key
            return bool(doing.step.output.items) or doing.wording.takes_many
        return "one" not in doing.takes


def _is_amended(doing: Doing, ask: Ask) -> bool:
    return any(s.amends and s.amends == amendment_by(ask, s.field) for s in doing.settings)


def _effective(doing: Doing, support: list[Doing], actors: list[Doing]) -> list[Setting]:
    """Leave out the filters of a read that only lends its inputs, since its rows go nowhere."""
    uses = [ref for each in support for ref in refs(each.step) if ref.step == doing.step.id]
    if doing in actors or doing.writes or {ref.side for ref in uses} != {"input"}:
        return doing.settings
    lent = {input_at(ref, doing.step) for ref in uses}
    return [s for s in doing.settings if s.field.required or s.field.name.split(".")[0] in lent]
