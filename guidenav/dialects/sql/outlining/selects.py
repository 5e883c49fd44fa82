"""Reads a SELECT, with its conditions and the queries within them."""

from collections.abc import Iterator
from contextlib import suppress

from sqlglot import exp

from guidenav.dialects.outline import (
    NEVER_EMPTY,
    OPPOSITES,
    Caseless,
    JoinedSet,
    NullsFirst,
    Outline,
    Unread,
    UnreadableError,
    like_test,
    opposite,
    threshold_test,
    unread_test,
)
from guidenav.dialects.selection import (
    Aggregate,
    Among,
    AnyOf,
    Attribute,
    Expression,
    FieldTest,
    Not,
    SortKey,
    Test,
    parts_of,
)
from guidenav.dialects.sql.outlining.constants import constant
from guidenav.dialects.sql.outlining.tables import QuerySource, QueryTables, conjuncts, require_only
from guidenav.dialects.sql.outlining.values import ValueReader
from guidenav.dialects.sql.parsing import tree_of
from guidenav.dialects.sql.tokens import mirrored
from guidenav.model.data import Json, replace

Tests = tuple[Test, ...]

_CLAUSES = (
    *("expressions", "distinct", "from_", "joins", "where"),
    *("group", "having", "order", "limit", "offset"),
)
_SIGNS = {exp.EQ: "=", exp.NEQ: "not =", exp.LT: "<", exp.LTE: "<=", exp.GT: ">", exp.GTE: ">="}
_ROW_CHANGING = (exp.AggFunc, exp.Anonymous, exp.UDTF, exp.ExplodingGenerateSeries)
"""A selected call of these kinds may fold the rows into one, or make several of each."""


def outline_of_text(text: str, source: QuerySource) -> Outline:
    """Read a query, or raise `UnreadableError` where not even its tables can be told."""
    tree = tree_of(text, source.catalog.engine)
    if isinstance(tree, int):
        raise UnreadableError
    return outline_of(tree, source)


def outline_of(query: exp.Expr, source: QuerySource) -> Outline:
    while isinstance(query, exp.Subquery | exp.Paren):
        require_only(query, "this")
        query = query.this
    if not isinstance(query, exp.Except | exp.Intersect):
        return _SelectReader(query, source).outline()
    require_only(query, "this", "expression", "distinct")
    first, second = outline_of(query.this, source), outline_of(query.expression, source)
    if first.groups or first.limit is not None:
        raise UnreadableError
    among = Among(_attributes(first.outputs), second)
    test = Not((among,)) if isinstance(query, exp.Except) else among
    return replace(first, where=(*first.where, test), distinct=bool(query.args.get("distinct")))


def _attributes(values: tuple[Expression, ...]) -> tuple[Attribute, ...]:
    attributes = tuple(value for value in values if isinstance(value, Attribute))
    if not values or attributes != values:
        raise UnreadableError
    return attributes


class _SelectReader:
    def __init__(self, select: exp.Expr, source: QuerySource) -> None:
        if not isinstance(select, exp.Select):
            raise UnreadableError
        require_only(select, *_CLAUSES)
        self._select, self._source = select, source
        self._engine = source.catalog.engine
        self._from = QueryTables(select, source)
        self._entity = self._from.tables[0].records.name
        self._values = ValueReader(select, self._from, source, self._tests)

    def outline(self) -> Outline:
        clauses = self._select.args
        for name, known in ("distinct", ()), ("group", ("expressions",)):
            if clause := clauses.get(name):
                require_only(clause, *known)
        groups, order = (
            clauses[name].expressions if clauses.get(name) else () for name in ("group", "order")
        )
        where, (limit, cuts) = self._all(self._from.conditions), self._limit()
        return Outline(
            self._entity,
            tuple(value for node in self._select.expressions for value in self._outputs(node)),
            where + cuts,
            tuple(self._value(self._selected(node)) for node in groups),
            self._all(conjuncts(clauses.get("having"))),
            tuple(map(self._ordering, order)),
            limit,
            distinct=bool(clauses.get("distinct")),
            joins=tuple(
                JoinedSet(table.path or (), table.is_optional, self._all(list(table.on)))
                for table in self._from.tables[1:]
            ),
        )

    def _limit(self) -> tuple[int | None, Tests]:
        """Give the limit, and as unread tests any other clause that cuts the rows."""
        limit, offset = map(self._select.args.get, ("limit", "offset"))
        cuts = [offset] if offset and offset.expression.sql() != "0" else []
        count = limit and (limit.args.get("expression") or limit.args.get("count"))
        options = limit and limit.args.get("limit_options")
        if count and count.is_int and not (options and options.args.get("percent")):
            number = int(count.to_py())
        else:
            number, cuts = None, [*filter(None, [limit]), *cuts]
        texts = (cut.sql(self._engine).strip() for cut in cuts)  # "" is a limit of all rows
        return number, tuple(unread_test(self._entity, text) for text in texts if text)

    def _selected(self, node: exp.Expr) -> exp.Expr:
        """Give the selected expression that a number in GROUP BY or ORDER BY stands for."""
        selected = self._select.expressions
        if node.is_int and 0 < (place := node.to_py()) <= len(selected):
            is_shifted = any(each.is_star for each in selected[:place])
            return node if is_shifted else selected[place - 1].unalias()
        return node

    def _value(self, node: exp.Expr) -> Expression:
        try:
            return self._values.read(node)
        except UnreadableError:
            return Unread(self._entity, node.sql(self._engine))

    def _outputs(self, node: exp.Expr) -> Iterator[Expression]:
        node = _unadorned(node.unalias())
        if node.is_star and isinstance(node, exp.Star | exp.Column):
            for table in self._from.named(node):
                yield from (table.attribute(field.name) for field in table.records.fields)
        elif not isinstance(value := self._value(node), Unread):
            yield value
        elif isinstance(node, exp.DPipe | exp.Concat):  # such as a first name and a last
            for part in node.iter_expressions():
                yield from () if part.is_string else self._outputs(part)
        else:
            parts = node.walk(prune=lambda part: isinstance(part, exp.Query))
            calls = (part for part in parts if isinstance(part, _ROW_CHANGING))
            yield (
                value
                if any(not isinstance(c.parent, exp.Window) or c.arg_key != "this" for c in calls)
                else 0
            )

    def _ordering(self, node: exp.Expr) -> SortKey:
        key = self._values.aliased(node.this) or self._selected(node.this)
        kind = NullsFirst if node.args.get("nulls_first") else SortKey
        return kind(self._value(_unadorned(key)), bool(node.args.get("desc")))

    def _all(self, nodes: list[exp.Expr]) -> Tests:
        return tuple(test for node in nodes for test in self._tests(node))

    def _tests(self, node: exp.Expr, is_negated: bool = False) -> Tests:
        """Read a condition. A NOT is carried down to the comparisons, which is exact in SQL."""
        node = node.unnest() if isinstance(node, exp.Paren) else node
        if isinstance(node, exp.Not):
            return self._tests(node.this, not is_negated)
        if isinstance(node, exp.And | exp.Or):
            parts = tuple(self._tests(part, is_negated) for part in node.flatten(unnest=False))
            return sum(parts, ()) if isinstance(node, exp.And) != is_negated else (AnyOf(parts),)
        try:
            return self._predicate(node, is_negated != bool(node.args.get("negate")))
        except UnreadableError:
            return (unread_test(self._entity, "NOT " * is_negated + node.sql(self._engine)),)

    def _predicate(self, node: exp.Expr, is_negated: bool) -> Tests:
        read = self._values.read
        match node:
            case exp.Exists():
                among = self._correlated(node.this, is_counted=False)
                return (Not((among,)) if is_negated else among,)
            case exp.In() if node.args.get("query"):
                return self._membership(node, is_negated)
            case exp.In() if node.expressions:
                first, *others = (self._comparison(node.this, "=", v) for v in node.expressions)
                if is_negated:
                    return tuple(map(opposite, (first, *others)))
                return (AnyOf(tuple((test,) for test in (first, *others))),)
            case exp.Between():
                require_only(node, "this", "low", "high")
                low = self._comparison(node.this, ">=", node.args["low"])
                high = self._comparison(node.this, "<=", node.args["high"])
                outside = AnyOf(((opposite(low),), (opposite(high),)))
                return (outside,) if is_negated else (low, high)
            case exp.Is() if isinstance(node.expression, exp.Boolean):
                tests = self._tests(node.this, not node.expression.this)
                return (Not(tests),) if is_negated else tests
            case exp.Is() if isinstance(node.expression, exp.Null):
                test = FieldTest(read(node.this), "empty")
            case exp.Escape() if node.expression.name == "\\":
                is_negated ^= bool(node.this.args.get("negate"))
                test = self._like(node.this, has_escapes=True)
            case exp.Like() | exp.ILike():
                test = self._like(node, has_escapes=self._engine == "postgres")
            case exp.Column():
                test = FieldTest(read(node), "not =", 0)
            case exp.Binary() if type(node) in _SIGNS:
                sign = _SIGNS[type(node)]
                if isinstance(node.this, exp.Subquery):
                    return (self._threshold(node, OPPOSITES[sign] if is_negated else sign),)
                test = self._comparison(node.this, sign, node.expression)
            case _:
                raise UnreadableError
        return (opposite(test) if is_negated else test,)

    def _comparison(self, left: exp.Expr, sign: str, right: exp.Expr) -> FieldTest:
        if not left.find(exp.Column, exp.AggFunc):
            left, sign, right = right, mirrored(sign), left
        value = self._operand(right)
        spelt = left.unnest() if self._from.owner(left) else self._values.aliased(left) or left
        is_text = isinstance(spelt.unnest(), exp.TimeToStr | exp.Substring)
        if is_text and isinstance(value, int | float):
            raise UnreadableError  # In SQLite, the text of a year never equals a number.
        if isinstance(value, str) and sign.endswith("=") and sign[0] not in "<>":
            left, value = _without_case(left, value)
        return FieldTest(self._values.read(left), sign, value)

    def _operand(self, node: exp.Expr) -> Json:
        if isinstance(node, exp.Subquery):
            return outline_of(node, self._source)
        with suppress(UnreadableError):
            return constant(node, self._engine, self._source.today)
        return self._values.read(node)

    def _like(self, node: exp.Expr, *, has_escapes: bool) -> FieldTest:
        pattern = constant(node.expression, self._engine, self._source.today)
        if not (isinstance(node, exp.Like | exp.ILike) and isinstance(pattern, str)):
            raise UnreadableError
        ignores_case = self._engine == "sqlite" or isinstance(node, exp.ILike)
        left, pattern = _without_case(node.this, pattern)
        ignores_case |= isinstance(pattern, Caseless)
        pattern = pattern if has_escapes else pattern.replace("\\", "\\\\")
        return like_test(self._values.read(left), pattern, ignores_case=ignores_case)

    def _membership(self, node: exp.In, is_negated: bool) -> Tests:
        row = node.this.expressions if isinstance(node.this, exp.Tuple) else [node.this]
        values = tuple(map(self._values.read, row))
        inner = outline_of(node.args["query"], self._source)
        if inner.limit is not None and inner.order and inner.outputs == (inner.order[0].by,):
            if is_negated:
                raise UnreadableError
            return (FieldTest(values[0], "in", inner),)  # those that tie with the first few
        among = Among(_attributes(values), inner)
        if not is_negated:
            return (among,)
        unsure = (
            a for a in _attributes(inner.outputs) if FieldTest(a, "filled") not in inner.where
        )
        return (
            Not((among,)),
            *(FieldTest(attribute, "filled") for attribute in among.attributes),
            *(FieldTest(replace(attribute, path=()), NEVER_EMPTY) for attribute in unsure),
        )

    def _correlated(self, query: exp.Expr, *, is_counted: bool) -> Among:
        """Read a subquery that is tied to this row by equalities, as a test of those columns."""
        inner = _SelectReader(query.unnest(), self._source)
        pairs, rest = [], []
        for node in inner._from.conditions:
            sides = list(node.unnest_operands()) if isinstance(node, exp.EQ) else []
            theirs = [side for side in sides if inner._from.owner(side)]
            ours = [side for side in sides if side not in theirs and self._from.owner(side)]
            if ours and theirs:
                pairs.append((self._values.read(ours[0]), inner._values.read(theirs[0])))
            else:
                rest.append(node)
        inner._from.conditions = rest
        found = inner.outline()
        is_folded = any(parts_of(found.outputs, Aggregate)) or any(parts_of(found.outputs, Unread))
        if found.groups or found.having or found.limit not in (None, 1) or is_folded != is_counted:
            raise UnreadableError
        keys = tuple(key for _, key in pairs)
        outputs = keys + found.outputs * is_counted
        found = replace(found, outputs=outputs, order=(), limit=None, distinct=False)
        return Among(_attributes(tuple(own for own, _ in pairs)), found)

    def _threshold(self, node: exp.Binary, sign: str) -> Test:
        """Read `(SELECT count(*) FROM child WHERE child.parent = parent.id) > 3`."""
        among = self._correlated(node.this, is_counted=True)
        *keys, total = among.selection.outputs
        children = replace(among.selection, outputs=tuple(keys))
        test = FieldTest(total, sign, self._operand(node.expression))
        return threshold_test(replace(among, selection=children), test)


def _unadorned(node: exp.Expr) -> exp.Expr:
    """Take off what only changes how a number is shown."""
    node = node.unnest() if isinstance(node, exp.Paren) else node
    if isinstance(node, exp.Round) and node.text("decimals").isdecimal():
        return _unadorned(node.this) if int(node.text("decimals")) else node
    is_total = isinstance(node, exp.Coalesce) and isinstance(node.this, exp.Sum)
    return node.this if is_total and [e.sql() for e in node.expressions] == ["0"] else node


def _without_case(left: exp.Expr, text: str) -> tuple[exp.Expr, str]:
    """Read `lower(name) = 'ada'` as a comparison that ignores case."""
    kind = {text.upper(): exp.Upper, text.lower(): exp.Lower}.get(text)
    return (left.this, Caseless(text)) if kind and isinstance(left, kind) else (left, text)
