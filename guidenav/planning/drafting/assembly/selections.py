"""From the grammar's parts to one selection.

A question has a head, which is what it asks to see. It is a listing, with a row for each record of
some root set; or, where it shows or ranks by an aggregate, it has a row for each group, and the
root is the set that is counted or summed. A rank or a threshold that picks other records than the
rows, as in "the songs of the youngest singer", becomes a selection of those records' keys.

Whatever shape is not known to be right raises `NoSenseError`, and so gets no draft.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from guidenav.dialects.selection import (
    Aggregate,
    Among,
    Attribute,
    Derived,
    Expression,
    FieldTest,
    Formula,
    Not,
    Selection,
    SetName,
    SortKey,
    Test,
    parts_of,
)
from guidenav.language.lexicon import root as root_of
from guidenav.model.data import replace
from guidenav.planning.drafting.assembly.heads import is_noun, set_of, sets_in, with_head
from guidenav.planning.drafting.assembly.implied import (
    is_aggregated,
    owner_of,
    with_implied_aggregates,
)
from guidenav.planning.drafting.assembly.joins import JoinTree, Wanted
from guidenav.planning.drafting.assembly.scopes import Conditions, conditions_of, linked, tests_at
from guidenav.planning.drafting.assembly.shares import shared_parts
from guidenav.planning.drafting.assembly.unsaid import with_unsaid_tests
from guidenav.planning.drafting.choices import NoSenseError, Option
from guidenav.planning.drafting.grammar.aggregates import is_sold_singly
from guidenav.planning.drafting.grammar.defaults import is_our_buying
from guidenav.planning.drafting.meanings.guesses import KIN, is_named_after
from guidenav.planning.drafting.names import has_word, is_trade, word_class
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.reader import GoalReader, entity_of, is_number, is_time

MAX_COLUMNS = 12
"""A listing of whole records shows this many fields, the telling ones first."""
_MAX_PARENTS = 2
_BUYERS, _CONTACTS = word_class("buyers"), ("phone", "email", root_of("mobile"))
_SELLING = word_class("trading") | {root_of("sale")}
_OPPOSITES = {"<": ">=", "<=": ">", "=": ">"}


def assemble(reader: GoalReader, parts: Sequence[Part]) -> tuple[Selection, list[Part]]:
    """Give the selection, and the parts as they were finally understood."""
    head, parts = with_head(reader, parts)
    tree = JoinTree(reader, set_of(head))
    roles = (m for m in reader.mentions if m.role and m.entity == set_of(head))
    tree.connect_all(
        [
            (entity, part)
            for part in (*roles, *(p for p in parts if p.kind != "marker"), *reader.mentions)
            for entity in filter(None, [part.entity, *sets_in((part.expressions, part.tests))])
        ]
    )
    _doubt_buying_without_a_sale(reader, tree)
    _require_the_verbs_set(reader, tree)
    parts = with_implied_aggregates(reader, tree, parts)
    if all(part.text != "share" for part in parts):  # a share's whole is what the goal says
        parts = with_unsaid_tests(reader, tree, head, parts)
    return _Assembly(reader, tree, set_of(head), parts).selection(), parts


def _require_the_verbs_set(reader: GoalReader, tree: JoinTree) -> None:
    """Whoever "complained" is among the complaints, so a reading without those is none."""
    for verb in (verb for verb in reader.verbs if len(root_of(verb.text)) > KIN):
        kin = {name for name in reader.schema.sets if is_named_after(name, verb.text)}
        if kin and kin.isdisjoint(tree.sets):
            raise NoSenseError


def _doubt_buying_without_a_sale(reader: GoalReader, tree: JoinTree) -> None:
    """Whoever owns a bike in `customer_bike` need not have "bought" it here."""
    buying = [verb for verb in reader.verbs if root_of(verb.text) in ("buy", "purchas")]
    sales = {name for name in reader.schema.sets if is_trade(name.name, _SELLING)}
    if buying and sales and sales.isdisjoint(tree.sets) and not is_our_buying(reader):
        reader.pick(buying[0], [Option(None, "whether or not there was a sale", 1, "guess")])


class _Assembly:
    def __init__(
        self, reader: GoalReader, tree: JoinTree, head: SetName, parts: list[Part]
    ) -> None:
        self.reader, self.tree, self.head, self.parts = reader, tree, head, parts
        self.sets = reader.schema.sets
        self.shown = [p for p in parts if is_noun(p) and (p.is_asked or p.kind == "output")]
        self.measures = [part for part in self.shown if is_aggregated(part)]
        self.plain = [part for part in self.shown if not is_aggregated(part)]
        self.groups, self.sorts = self._of_kind("group"), self._of_kind("sort")
        self.thresholds, ranks = self._of_kind("threshold"), self._of_kind("rank")
        self.rank = ranks[0] if ranks else None
        self.share = shared_parts(reader, parts, self.measures)
        is_relative = (
            any(part.role_word == "overall" for part in parts[:-1] if part.kind == "test")
            and self._narrows_overall()
        )
        is_popular = any(part.role_word == "popularity" for part in self._of_kind("marker"))
        if is_popular and not any(map(is_aggregated, ranks)):
            raise NoSenseError  # what sells best is not the one largest sale
        if self.share and any(rank.role_word != "share" for rank in ranks):
            raise NoSenseError
        if len(ranks) > 1 or is_relative or (self.rank and self.sorts):
            raise NoSenseError
        whole = [part for part in parts if all(part is not each for each in self.share)]
        conditions = conditions_of(reader, tree, head, whole)
        self.wanted, self.tests = conditions.shared, conditions.apart
        # "Countries that have no X" is about each country's records together, not one by one.
        is_named = any(p.kind == "entity" and p.entity == head and not p.is_adjacent for p in parts)
        fields = [a.name for p in self.plain for a in parts_of(p.expressions, Attribute)]
        is_record = (
            is_named or not fields or {*fields} & {*self.sets[head].naming, *self.sets[head].key}
        )
        if not is_record and any(isinstance(test, Not) for test in self.tests):
            raise NoSenseError

    def _of_kind(self, kind: str) -> list[Part]:
        return [part for part in self.parts if part.kind == kind]

    def _narrows_overall(self) -> bool:
        """In "above the average age of French singers", the last words are the average's own."""
        place = next(n for n, part in enumerate(self.parts) if part.role_word == "overall")
        return any(part.kind in ("test", "group") for part in self.parts[place + 1 :])

    def selection(self) -> Selection:
        own = [
            part
            for part in (self.rank, *self.thresholds, *self.sorts)
            if part and is_aggregated(part)
        ]
        for part in [*own]:
            if part.kind != "sort" and self._picks_other_records(part, own):
                self._pick_by_group(part)
                own.remove(part)
        if self.rank and self.groups[1:] and not is_aggregated(self.rank):
            raise NoSenseError
        if self.rank and not is_aggregated(self.rank) and self._ranks_other_records(self.rank):
            self._pick_by_rank(self.rank)
        return self._grouped(own) if self.measures or own else self._listing()

    def _picks_other_records(self, part: Part, own: Sequence[Part]) -> bool:
        owner = owner_of(self.parts, part)
        if (
            owner is None
            or not owner.entity
            or owner.entity == set_of(part)
            or (owner.kind == "group" and not self._passes_none(part))
        ):
            return False
        bases = {set_of(each) for each in (*self.measures, *own)}
        is_beside = all(self.tree.reaches(owner.entity, set_of(p)) for p in self.plain)
        return len(bases) > 1 or not is_beside or not self.plain or self._passes_none(part)

    def _passes_none(self, part: Part) -> bool:
        """Tell whether a record with no children passes, which grouping the children would lose."""
        if part.kind != "threshold":
            return False
        test = part.tests[0]
        assert isinstance(test, FieldTest)
        is_low = "<" in test.operator or (test.operator == "=" and test.right == 0)
        is_total = isinstance(test.left, Aggregate) and test.left.function in ("count", "sum")
        return part.is_negated or (is_low and is_total and len(part.tests) == 1)

    def _take_wanted(self, belongs: "Iterable[SetName]") -> list[Wanted]:
        taken = set(belongs)
        inner = [each for each in self.wanted if each[0] in taken]
        self.wanted = [each for each in self.wanted if each[0] not in taken]
        return inner

    def _pick_by_group(self, part: Part) -> None:
        """Keep the owners whose children pass a threshold, or come first by a rank."""
        owner, tree, base = owner_of(self.parts, part), self.tree, set_of(part)
        assert owner and owner.entity
        fan = next((join for join in tree.path(owner.entity, base) if join.fans_out), None)
        if fan is None:
            raise NoSenseError
        beyond = [e for e, _ in self.wanted if fan in tree.path(owner.entity, e)]
        is_counted_too = any(fan in tree.path(owner.entity, set_of(p)) for p in self.shown)
        if is_counted_too and any(tests for entity, tests in self.wanted if entity in beyond):
            raise NoSenseError  # the conditions may be of either
        root = tree.root_for([fan.end, base], base)
        keys = self.reader.schema.attributes(fan.end, fan.end_columns)
        inner = Selection(root, keys, tree.conditions(root, self._take_wanted(beyond)), keys)
        inner = replace(inner, outputs=tree.rooted(root, keys), groups=tree.rooted(root, keys))
        is_negated = False
        if part.kind == "rank":
            inner, self.rank = (
                self._limited(inner, part, self._aggregated(root, part, part.expressions)),
                None,
            )
        else:
            having, where = _split(part.tests)
            if is_negated := self._passes_none(part):
                test = having[0]
                assert isinstance(test, FieldTest)
                having = (
                    having
                    if part.is_negated
                    else (replace(test, operator=_OPPOSITES[test.operator]),)
                )
            inner = replace(
                inner,
                where=inner.where + tree.rooted(root, where),
                having=self._aggregated(root, part, having),
            )
            self.thresholds.remove(part)
        among = Among(self.reader.schema.attributes(fan.start, fan.start_columns), inner)
        self.wanted.append((fan.start, (Not((among,)) if is_negated else among,)))

    def _ranks_other_records(self, rank: Part) -> bool:
        ranked = set_of(rank)
        return bool(self.measures) or not all(
            self.tree.reaches(ranked, set_of(p)) for p in self.plain
        )

    def _pick_by_rank(self, rank: Part) -> None:
        entity, tree = set_of(rank), self.tree
        key = self.reader.schema.attributes(entity, self.sets[entity].key)
        if not key or self.groups or self.tests:
            raise NoSenseError
        inner = self._take_wanted(e for e, _ in self.wanted if tree.reaches(entity, e))
        first = self._limited(
            Selection(entity, key, tree.conditions(entity, inner)), rank, rank.expressions
        )
        self.wanted.append((entity, (Among(key, first),)))
        self.rank = None

    def _limited(self, selection: Selection, rank: Part, by: tuple[Expression, ...]) -> Selection:
        order = (SortKey(self.tree.rooted(selection.entity, by[0]), rank.text == "descending"),)
        if rank.numbers:
            if rank.numbers[0] < 1 or rank.numbers[0] % 1:
                raise NoSenseError
            return replace(selection, order=order, limit=int(rank.numbers[0]))
        first, owner = replace(selection, order=order, limit=1), owner_of(self.parts, rank)
        tied = Option(replace(first, keeps_ties=True), "all that tie for first")
        if rank.is_plural or (rank.role_word == "adjective" and owner and owner.is_plural):
            every = Option(replace(first, limit=None), "all of them, in that order", 0.2)
            return self.reader.pick(rank, [every, tied])  # "the biggest deals"
        if selection.outputs == (order[0].by,):
            return first  # whatever ties with it shows the same
        values = self.reader.probe.rows(replace(first, outputs=(order[0].by,), limit=2)) or ()
        if len(values) == 2 and values[0] == values[1]:
            return self.reader.pick(rank, [tied, Option(first, "only one of those", 0.1)])
        # What differs today may be equal when a skill runs. That is likely only of counts, so for
        # the rest it is not worth a second step, which a source that cannot keep ties would need.
        is_count = getattr(order[0].by, "function", "") == "count"
        return tied.value if is_count or self.reader.probe.can_say(tied.value) else first

    def _aggregated(self, root: SetName, part: Part, value: tuple[Any, ...]) -> tuple[Any, ...]:
        """Root a part's aggregates. Where its records come up in several rows, each counts once."""
        base = set_of(part)
        path = self.tree.path(root, base)
        if any(not join.reference.unique for join in path):
            value = tuple(self._counted_once(root, part, each) for each in value)
        elif path:  # the other half of a record may be missing
            self.wanted.append((root, linked(self.reader, self.tree, root, base)))
        return self.tree.rooted(root, value)

    def _counted_once(
        self, root: SetName, part: Part, value: Expression | Test
    ) -> Expression | Test:
        if isinstance(value, FieldTest):
            return replace(value, left=self._counted_once(root, part, value.left))
        if not isinstance(value, Aggregate):
            raise NoSenseError
        base, records = set_of(part), self.sets[root]
        if value.function in ("min", "max") or value.distinct:
            return value
        if value.function == "count" and value.of is None:
            last = self.tree.path(root, base)[-1]
            once = Aggregate(
                "count",
                self.reader.schema.attribute(last.start, last.start_columns[0]),
                distinct=True,
            )
            each = Option(value, f"once for each {root.name}", 0.1, "minor")
            if len(last.start_columns) == 1:
                options = [Option(once, f"each {base.name} once"), each]
                return once if part.role_word == "distinct" else self.reader.pick(part, options)
        # A pure link table pairs two records once, so a sum over it is right within each group.
        pairs = {column for reference in records.references for column in reference.columns}
        if (
            len(records.references) == 2
            and set(records.key) == pairs
            and len(self.tree.path(root, base)) == 1
        ):
            return value
        raise NoSenseError

    def _identity(self, entity: SetName) -> tuple[Attribute, ...]:
        """Give what tells one record from another: its key, and its name."""
        records = self.sets[entity]
        texts = [
            f.name
            for f in records.fields
            if f.kind == "string"
            and f.name not in records.key
            and not any(f.name in r.columns for r in records.references)
        ]
        names = records.naming or texts[:1]
        return self.reader.schema.attributes(entity, list(dict.fromkeys([*records.key, *names])))

    def _grouped(self, own: Sequence[Part]) -> Selection:
        tree, counted = self.tree, [*self.measures, *own]
        base = set_of(counted[0])
        if any(
            tree.path(base, set_of(p))
            and not (tree.reaches(base, set_of(p)) and tree.reaches(set_of(p), base))
            for p in counted
        ):
            raise NoSenseError
        if self.rank and self.rank not in own:
            raise NoSenseError
        if self.rank and self.groups and owner_of(self.parts, self.rank) not in self.groups:
            raise NoSenseError  # the first of each group, by a total
        keys = self._group_keys(base, own)
        summed = {each.of for p in counted for each in parts_of(p.expressions, Aggregate)}
        if summed.intersection(keys) - set(self._identity(base)) and not self.groups:
            raise NoSenseError
        root = tree.root_for([base, *sets_in(keys)], base)
        self._check_trade(base)
        names = [p.span for p in self._of_kind("test") if self.reader.record_named(p.tests) == base]
        nouns = [m for m in self.reader.mentions if m.entity == base and m.span not in names]
        is_count = any(part.text == "count" for part in self.measures)
        if is_count and names and not nouns:
            raise NoSenseError  # "how many valves did we use" does not count parts of that name
        hidden = {
            a
            for e in sets_in(keys)
            if self.sets[e].opaque_key
            for a in self._identity(e)
            if a.name in self.sets[e].key
        }
        asked = [e for part in self.plain for e in part.expressions]
        outputs = [key for key in keys if key not in hidden or key in asked or len(keys) == 1]
        having: list[Test] = []
        for part in self.thresholds:
            if self._passes_none(part) and part.is_negated:
                raise NoSenseError
            tests, where = _split(part.tests)
            having += self._aggregated(root, part, tests)
            self.wanted += [(base, where)]
        settled = {
            id(part): self._aggregated(root, part, part.expressions)
            for part in counted
            if part.kind != "threshold"
        }
        values = [value for each in settled.values() for value in each]
        values += [test.left for test in having if isinstance(test, FieldTest)]
        if self.share:
            if not isinstance(values[0], Aggregate):
                raise NoSenseError
            part_of_it = replace(values[0], where=self._tests_of_share(root))
            values = [Formula("/", Formula("*", 100, part_of_it), values[0])]
        if self.rank:  # the records that give no reason are not the most common reason
            fields = (e for p in self.plain for e in p.expressions if isinstance(e, Attribute))
            self.wanted += [
                (field.entity, (Not((FieldTest(field, "empty"),)),))
                for field in fields
                if keys == (field,) and self.reader.is_ever_empty(field)
            ]
        keys = tree.rooted(root, keys)
        selection = Selection(
            root,
            tuple(dict.fromkeys([*tree.rooted(root, tuple(outputs)), *values])),
            self._where(root, (keys, values)),
            keys,
            tuple(having),
        )
        if self.rank and self.rank.role_word == "share":
            return self._limited(selection, self.rank, tuple(values))
        if self.rank:
            none = self._those_with_none(self.rank, base)
            return none or self._limited(selection, self.rank, settled[id(self.rank)])
        order = [
            SortKey(value, part.text == "descending")
            for part in self.sorts
            for value in settled.get(id(part)) or tree.rooted(root, part.expressions or keys[-1:])
        ]
        if any(not isinstance(o.by, Aggregate) and o.by not in keys for o in order):
            raise NoSenseError
        times = [SortKey(key) for key in keys if isinstance(key, Derived) or is_time(key)]
        usual = times or [SortKey(values[0], descending=True)] * bool(keys)
        return replace(selection, order=tuple(order or usual))

    def _group_keys(self, base: SetName, own: Sequence[Part]) -> tuple[Expression, ...]:
        owners = [owner_of(self.parts, part) for part in own]
        nouns = [
            p
            for p in (*self.groups, *owners, *self.plain)
            if p and p.kind != "output" and p.entity and not p.expressions
        ]
        entities = [part.entity for part in nouns if part.entity]
        fields = [value for part in self.plain for value in part.expressions]
        keys = [value for part in self.groups for value in part.expressions]
        if (base in entities and len(set(entities)) > 1) or (
            base in entities
            and (fields or keys)
            and not any(p.kind == "group" and p.entity == base for p in nouns)
        ):
            entities = [entity for entity in entities if entity != base]
        if not entities and not keys:
            named = (
                a.entity
                for a in parts_of(tuple(fields), Attribute)
                if a.name in (*self.sets[a.entity].naming, *self.sets[a.entity].key)
                and a.entity != base
            )
            entities = list(named) * self._are_told_apart(fields)
            keys = fields
        if base in entities or set(
            self.reader.schema.attributes(base, self.sets[base].key) or [None]
        ) <= set(keys):
            raise NoSenseError
        # In "how many series and contents", the second is counted too, and is no group.
        first = self.measures[0] if self.measures else None
        added = [p for p in self.plain if first and p.span > first.span and not p.gap]
        if any(part.is_plural or not self.groups for part in added):
            raise NoSenseError
        if not all(self.sets[entity].key for entity in entities):
            raise NoSenseError
        for value in fields:
            if value not in keys and not any(
                self.tree.reaches(e, entity_of(value)) for e in entities
            ):
                raise NoSenseError
        if (own and not (entities or keys)) or (
            self._of_kind("distinct") and not (entities or keys)
        ):
            raise NoSenseError
        return tuple(
            dict.fromkeys([*(a for e in entities for a in self._identity(e)), *keys, *fields])
        )

    def _are_told_apart(self, fields: Sequence[Expression]) -> bool:
        """The top "job titles" may be titles, where several jobs have the same one."""
        match fields:
            case [Attribute() as name] if (name.name,) == self.sets[name.entity].naming:
                shared = (FieldTest(Aggregate("count"), ">", 1),)
                twice = Selection(name.entity, (name,), groups=(name,), having=shared, limit=1)
                if self.plain[0].is_plural and self.reader.probe.rows(twice):
                    ways = [Option(True, "each record"), Option(False, f"each {name.name}", 0.1)]
                    return self.reader.pick(self.plain[0], ways)
        return True

    def _check_trade(self, base: SetName) -> None:
        """Doubt "how many tracks were sold", which may mean copies as well as titles."""
        sold = [
            verb
            for verb in self.reader.verbs
            if root_of(verb.text) in ("sell", "buy", "purchas", "order")
        ]
        is_count = any(part.text == "count" for part in self.measures) or (
            self.rank and self.rank.expressions == (Aggregate("count"),)
        )
        is_agent = (
            sold
            and base == self.head
            and self.measures
            and root_of(sold[0].text) != "sell"
            and not any(p.after("did", "were", "was", "been") for p in self.parts)
        )
        if sold and is_count and not (is_agent or is_sold_singly(self.reader, base)):
            self.reader.pick(
                sold[0],
                [Option(None, f"counts records of {base.name}, whatever the quantity", 0, "guess")],
            )

    def _those_with_none(self, rank: Part, base: SetName) -> Selection | None:
        """Only records with children form a group, so "the fewest" must ask about the others."""
        owner, total = owner_of(self.parts, rank), rank.expressions[0]
        is_fewest = rank.text == "ascending" and getattr(total, "function", "") in ("count", "sum")
        if not (is_fewest and owner and owner.entity and self.reader.has_many(owner.entity, base)):
            return None
        own = [each for each in self.wanted if self.tree.reaches(owner.entity, each[0])]
        others = [each for each in self.wanted if each not in own]
        some = self.tree.conditions(owner.entity, [(base, ()), *others])
        asked = (value for part in self.plain for value in part.expressions)
        shown = self.tree.rooted(
            owner.entity, tuple(dict.fromkeys([*self._identity(owner.entity), *asked]))
        )
        without = Selection(
            owner.entity, shown, (*self.tree.conditions(owner.entity, own), Not(some))
        )
        if self.reader.probe.rows(replace(without, limit=1)) == []:
            return None
        options: list[Option[Selection | None]] = [
            Option(None, "among those that have any"),
            Option(without, "those that have none", 0.1),
        ]
        return self.reader.pick(rank, options)

    def _where(self, root: SetName, used: object) -> tuple[Test, ...]:
        return tests_at(self.reader, self.tree, root, Conditions(self.wanted, self.tests), used)

    def _tests_of_share(self, root: SetName) -> tuple[Test, ...]:
        conditions = conditions_of(self.reader, self.tree, self.head, self.share)
        if not (tests := tests_at(self.reader, self.tree, root, conditions, ())):
            raise NoSenseError
        return tests

    def _names_of_parents(self) -> list[Attribute]:
        """A record is known by whose it is, and above all one with no name, such as an invoice."""
        schema = self.reader.schema
        own = (
            j for j in schema.joins[self.head] if not j.down and j.end.source == self.head.source
        )
        named = [join for join in own if self.sets[join.end].naming and not join.end.role]
        if self.sets[self.head].naming:
            named = [join for join in named if has_word(join.end.name, _BUYERS)]
        return [
            replace(name, path=(join,))
            for join in named[:_MAX_PARENTS]
            for name in schema.attributes(join.end, self.sets[join.end].naming)
        ]

    def _listing(self) -> Selection:
        tree, rank = self.tree, self.rank
        keys = tuple(
            v for part in self.groups for v in part.expressions or self._identity(set_of(part))
        )
        asked = tuple(
            v for part in self.plain for v in part.expressions or self._identity(set_of(part))
        )
        sorts = [(part, part.expressions or asked[-1:]) for part in self.sorts]
        by = tuple(value for _, values in sorts for value in values) + (
            rank.expressions[:1] if rank else ()
        )
        root = tree.root_for([*map(set_of, self.plain), *sets_in((keys, asked, by))], self.head)
        outputs = [*keys, *asked]
        is_distinct = bool(self._of_kind("distinct"))
        if not (is_distinct and all(part.expressions for part in self.plain)):
            outputs += by
        elif not set(by) <= set(outputs):
            raise NoSenseError
        if any(not part.expressions for part in self.plain[:1]) and tree.reaches(root, self.head):
            tested = (
                a
                for _, tests in self.wanted
                for a in parts_of(tests, Attribute)
                if tree.reaches(root, a.entity)
            )
            fields = self.sets[self.head].fields
            outputs += [
                *tested,
                *self.reader.schema.attributes(self.head, [f.name for f in fields]),
            ]
            outputs = list(dict.fromkeys(outputs))[
                : max(MAX_COLUMNS, len(keys) + len(asked) + len(by))
            ]
        if not (is_distinct or rank or keys) and all(map(_names_nobody, asked)):
            naming = self.reader.schema.attributes(root, self.sets[root].naming)
            outputs += naming  # a column of bare prices or dates tells nobody whose they are
        rooted = tree.rooted(root, tuple(dict.fromkeys(outputs)))
        where = self._where(root, rooted)
        if root == self.head and not (is_distinct or self.plain[0].expressions):
            rooted = tuple(dict.fromkeys([*rooted[:2], *self._names_of_parents(), *rooted[2:]]))
        selection = Selection(root, rooted, where, distinct=is_distinct and not rank)
        if rank and keys:
            return _first_of_each(
                selection,
                rank,
                tree.rooted(
                    root,
                    (
                        keys[: len(self.sets[entity].key)]
                        if (entity := self.groups[0].entity)
                        else keys,
                        rank.expressions[0],
                    ),
                ),
            )
        if rank:
            return self._limited(selection, rank, rank.expressions)
        order = [
            SortKey(value, part.text == "descending") for part, values in sorts for value in values
        ]
        return replace(selection, order=tree.rooted(root, tuple(order or map(SortKey, keys))))


def _names_nobody(value: Expression) -> bool:
    is_contact = isinstance(value, Attribute) and has_word(value.name, _CONTACTS)
    return is_contact or is_number(value) or is_time(value)


def _first_of_each(
    selection: Selection, rank: Part, rooted: tuple[tuple[Expression, ...], Expression]
) -> Selection:
    """Keep the rows that hold their group's extreme: "the cheapest product in each category"."""
    keys, value = rooted
    row = tuple(each for each in (*keys, value) if isinstance(each, Attribute))
    if rank.numbers or len(row) <= len(keys):
        raise NoSenseError
    extreme = Aggregate("max" if rank.text == "descending" else "min", value)
    best = Selection(selection.entity, (*keys, extreme), selection.where, keys)
    return replace(
        selection, where=(*selection.where, Among(row, best)), order=tuple(map(SortKey, keys))
    )


def _split(tests: Sequence[Test]) -> tuple[tuple[Test, ...], tuple[Test, ...]]:
    """Part the tests of a group from those of its rows."""
    having = tuple(test for test in tests if any(parts_of(test, Aggregate)))
    return having, tuple(test for test in tests if test not in having)
