"""Fits a query to the forms in which its columns are stored, or refuses it by a column's name.

Each expression has a true type, which is that of the column that it hands on: through aliases and
subqueries, and through `min`, `max`, `coalesce` and `CASE`. What is done with it decides the rest:

- As text (`||`, LIKE, `substr`), it is spelled as its source wrote it.
- In arithmetic, it must be a number, and the operator becomes an exact function.
- In a comparison or an order, it must have an order, and the other side is read as the same type.
- In an equality of two texts, the spelling counts, so the version "1.10" is not "1.1".
- In a date function, a moment is shown on the world's clock.

The tree is first read and then changed, from the leaves up, since the names in it are resolved by
where its nodes stand.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from sqlglot import exp

from guidenav.dialects.combine.tables import ResultCatalog, ResultScopes
from guidenav.dialects.sql.scopes import OutputColumn
from guidenav.dialects.sql.tokens import lowered
from guidenav.model.errors import CallError
from guidenav.model.numbers import Number, exact
from guidenav.sources.builtin.engine.columns import (
    A_DATE,
    A_NUMBER,
    PLAINLY,
    TypedColumn,
    as_number,
    is_local,
    number_in,
)
from guidenav.sources.builtin.engine.database import TypedTables
from guidenav.sources.builtin.engine.moments import DATE
from guidenav.sources.builtin.engine.numbers import is_long

_ARITHMETIC: dict[type, str] = {
    exp.Add: "exact_add",
    exp.Sub: "exact_subtract",
    exp.Mul: "exact_multiply",
    exp.Div: "exact_divide",
    exp.Mod: "exact_remainder",
}
_OF_NUMBERS = (exp.Sum, exp.Avg, exp.Round, exp.Abs, exp.Neg, exp.Ceil, exp.Floor, exp.Pow)
_OF_TEXT = (
    *(exp.DPipe, exp.Like, exp.Glob, exp.Substring, exp.Length, exp.Replace, exp.Trim),
    *(exp.StrPosition, exp.Upper, exp.Lower, exp.GroupConcat, exp.Concat),
)
_EXTREMES = (exp.Min, exp.Max, exp.Least, exp.Greatest)
_HANDING_ON = (
    *_EXTREMES,
    *(exp.Coalesce, exp.Nullif, exp.Window, exp.Filter, exp.Collate, exp.Paren, exp.Distinct),
    *(exp.Pos, exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.NthValue),
)
_ORDERS = (exp.LT, exp.LTE, exp.GT, exp.GTE)
_EQUALITIES = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ)

_Rewrite = Callable[[exp.Expr], exp.Expr]


class TypedScopes(ResultScopes):
    """Follows a value back to the column whose true type it has."""

    def __init__(self, catalog: ResultCatalog, tables: TypedTables) -> None:
        super().__init__(catalog)
        self._tables = tables

    def column_of(self, node: exp.Expr) -> TypedColumn | None:
        return self.typed(self.output(node))

    def typed(self, output: OutputColumn) -> TypedColumn | None:
        return self._tables[output.relation.name][output.column] if output.relation else None

    def output(self, node: exp.Expr) -> OutputColumn:
        own = super().output(node)
        if own.relation:
            return own
        for source in self._handed_on(node):
            if source.relation:
                return OutputColumn(own.field, source.relation, source.column)
        return own

    def _handed_on(self, node: exp.Expr) -> list[OutputColumn]:
        if isinstance(node, exp.Query):
            return (self.outputs(node) or [])[:1]
        parts: list[exp.Expr | None] = []
        if isinstance(node, exp.Case):
            parts = [*node.args["ifs"], node.args.get("default")]
        elif isinstance(node, exp.If):
            parts = [node.args.get("true"), node.args.get("false")]
        elif isinstance(node, _HANDING_ON):
            parts = [node.this, *node.expressions]
        elif isinstance(node, exp.Column):
            parts = [_selected_as(node)]
        return [self.output(part) for part in parts if part]

    def _selected(self, query: exp.Expr) -> list[OutputColumn] | None:
        return (
            self.outputs(query.this)
            if isinstance(query, exp.SetOperation)
            else super()._selected(query)
        )


class Rewriting:
    """It changes the tree that it is given, and `sql` is then the query to run."""

    def __init__(self, tree: exp.Expr, scopes: TypedScopes) -> None:
        self._scopes = scopes
        self.numbers: dict[str, Number] = {}
        """These are the literals that are bound by name, since SQLite would round some of them."""
        self.spelled: list[TypedColumn | None] = []
        """`as_written(value, n)` in the query spells a value as the nth of these columns does."""
        self._changes: dict[int, list[_Rewrite]] = {}
        for now in [*tree.find_all(exp.AtTimeZone)]:  # this is sqlglot's reading of 'now'
            if isinstance(now.this, exp.CurrentTimestamp):
                now.replace(exp.Literal.string("now"))
        nodes = [*tree.dfs()]
        for node in nodes:
            self._read(node)
        for node in reversed(nodes):
            for change in self._changes.get(id(node), ()):
                place = node.replace(exp.null())
                node = place.replace(change(node))
        self.sql = tree.sql("sqlite", copy=False)

    def _change(self, node: exp.Expr, change: _Rewrite, *, first: bool = False) -> None:
        changes = self._changes.setdefault(id(node), [])
        changes.insert(0 if first else len(changes), change)

    def _wrap(self, node: exp.Expr, function: str, *more: exp.Expr) -> None:
        self._change(node, lambda inner: _call(function, inner, *more))

    def _read(self, node: exp.Expr) -> None:
        name = node.name.lower() if isinstance(node, exp.Anonymous) else ""
        operands = _operands(node)
        if function := _ARITHMETIC.get(type(node)):
            self._as_numbers(operands)
            self._change(node, lambda n: _call(function, n.this, n.expression), first=True)
        elif isinstance(node, _OF_NUMBERS) or name == "total":
            self._as_numbers(operands)
            if name == "total":  # Python gives NULL for an aggregate that has met no row
                self._wrap(_with_clauses(node), "coalesce", exp.Literal.number("0.0"))
            if isinstance(node, exp.Neg):
                zero = exp.Literal.number(0)
                self._change(node, lambda n: _call("exact_subtract", zero, n.this), first=True)
        elif isinstance(node, exp.Cast):
            self._cast(node)
        elif isinstance(node, _OF_TEXT):
            for operand in operands:
                self._as_text(operand)
        elif isinstance(node, exp.Literal) and node.is_number:
            if not node.name.isdecimal() or is_long(int(node.name)):
                self._bind(node, int(node.name) if node.name.isdecimal() else exact(node.name))
        elif isinstance(node, (*_ORDERS, *_EQUALITIES, exp.Between, exp.In)):
            self._comparison(node)
        elif isinstance(node, _EXTREMES):
            for operand in operands:
                self._in_order(operand)
        elif isinstance(node, exp.Ordered):
            self._order_term(node.this)
        elif isinstance(node, exp.Select):
            self._joins(node)
        else:
            self._date_function(node, name)

    def _joins(self, select: exp.Select) -> None:
        """USING and NATURAL compare two columns as they are stored, so they must be alike."""
        joins = select.args.get("joins") or []
        for join in (join for join in joins if join.kind == "CROSS"):
            join.set("kind", None)  # sqlglot writes a comma so, and SQLite would keep that order
        outputs = [o for entry in self._scopes.sources(select) for o in entry.outputs or ()]
        merged = {lowered(name.name) for join in joins for name in join.args.get("using") or ()}
        is_natural = any(join.method for join in joins)
        types: dict[str, set[str]] = defaultdict(set)
        firsts: dict[str, TypedColumn] = {}
        for output in outputs:
            name, column = lowered(output.field.name), self._scopes.typed(output)
            if column and (is_natural or name in merged):
                types[name].add(column.type)
                first = firsts.setdefault(name, column)
                are_texts = first is not column and first.is_spelled and column.is_spelled
                are_codes = are_texts and "number" in types[name] and _are_codes(first, column)
                unlike = ({"date", "moment"}, {"number", "unclear"})
                if are_codes or any(types[name] >= pair for pair in unlike):
                    message = f'The columns "{column.name}" differ in type. Join them with ON.'
                    raise CallError("bad_value", message)

    def _bind(self, node: exp.Expr, number: Number) -> None:
        known = (name for name, other in self.numbers.items() if repr(other) == repr(number))
        name = next(known, f"number_{len(self.numbers)}")
        self.numbers[name] = number
        self._change(node, lambda _: exp.Placeholder(this=name), first=True)

    def _as_numbers(self, operands: list[exp.Expr]) -> None:
        for column in filter(None, map(self._scopes.column_of, operands)):
            if column.type not in ("number", "digits", "empty"):
                raise column.refusal(A_NUMBER)

    def _as_text(self, node: exp.Expr) -> None:
        column = self._scopes.column_of(node)
        is_text = node.is_string or isinstance(node, _OF_TEXT)
        if not is_text and (column is None or column.type in ("number", "moment")):
            self.spelled.append(column)
            self._wrap(node, "as_written", exp.Literal.number(len(self.spelled) - 1))

    def _cast(self, node: exp.Cast) -> None:
        if node.to.is_type(*exp.DataType.TEXT_TYPES):
            self._as_text(node.this)
        elif node.to.is_type(*exp.DataType.TEMPORAL_TYPES):
            self._as_date(node.this, "on_the_clock")
        elif (column := self._scopes.column_of(node.this)) and column.type == "unclear":
            raise column.refusal(A_NUMBER)

    def _in_order(self, node: exp.Expr) -> None:
        column = self._scopes.column_of(node)
        if column and column.type == "unclear":
            raise column.refusal(PLAINLY)
        if column and column.type == "digits":
            self._wrap(node, "as_number")

    def _order_term(self, term: exp.Expr) -> None:
        """A term may name a column of the result, by its place or by its alias."""
        query = term.parent.parent.parent if term.parent and term.parent.parent else None
        outputs = self._scopes.outputs(query) or [] if isinstance(query, exp.Query) else []
        names = [lowered(output.field.name) for output in outputs]
        if isinstance(term, exp.Literal) and term.is_int and 0 < int(term.name) <= len(outputs):
            output = outputs[int(term.name) - 1]
        elif isinstance(term, exp.Column) and not term.table and lowered(term.name) in names:
            output = outputs[names.index(lowered(term.name))]
        else:
            self._in_order(term)
            return
        column = self._scopes.typed(output)
        if column and column.type == "unclear":
            raise column.refusal(PLAINLY)
        if column and column.type == "digits":
            self._change(
                term, lambda inner: exp.Collate(this=inner, expression=exp.var("by_value"))
            )

    def _date_function(self, node: exp.Expr, name: str) -> None:
        """Lengths of time are reckoned in UTC, and days and hours are read off the clock."""
        if isinstance(node, exp.CurrentDate | exp.CurrentTimestamp):
            function = "date" if isinstance(node, exp.CurrentDate) else "datetime"
            now = _call("on_the_clock", exp.Literal.string("now"))
            self._change(node, lambda _: _call(function, now), first=True)
            return
        arguments = [*node.expressions]
        if isinstance(node, exp.TimeToStr):
            is_wrapped = isinstance(node.this, exp.TsOrDsToTimestamp)
            arguments = [node.args["format"], node.this.this if is_wrapped else node.this]
            name = "strftime"
        elif isinstance(node, exp.Date):
            name, arguments = "date", _operands(node)
        if name == "strftime" and arguments[1:]:
            name = "unixepoch" if arguments.pop(0).name in ("%s", "%J") else "date"
        if not arguments and name in ("date", "datetime", "time"):
            now = _call("on_the_clock", exp.Literal.string("now"))
            self._change(node, lambda _: _call(name, now), first=True)
        elif name in ("date", "datetime", "time"):
            self._as_date(arguments[0], "on_the_clock")
        elif arguments and name in ("julianday", "unixepoch"):
            is_clock = self._type_of(arguments[0]) == "clock"
            self._as_date(arguments[0], "first_moment" if is_clock else "")

    def _as_date(self, node: exp.Expr, function: str) -> None:
        column = self._scopes.column_of(node)
        if column and column.type in ("unclear", "text", "object"):
            raise column.refusal(A_DATE)
        if function:
            self._wrap(node, function)

    def _comparison(self, node: exp.Expr) -> None:
        left, *others = sides = _operands(node)
        is_order = isinstance(node, (*_ORDERS, exp.Between))
        types = [self._type_of(side) for side in sides]
        is_of_text = not is_order and self._by_spelling(node, sides)
        for side in () if is_of_text else sides:
            if column := self._scopes.column_of(side):
                self._against(side, column, others if side is left else [left], is_order)
        if {*types} & {"moment", "clock"} and not {*types} <= {"moment", "empty"}:
            self._in_time(node, sides, types)
        if isinstance(node, exp.EQ) and {*types} & {"number", "digits", "date", "moment"}:
            for blank in (side for side in sides if side.is_string and not side.name):
                self._change(blank, lambda _: exp.null())
                self._change(node, lambda n: exp.Is(this=n.this, expression=n.expression))
        is_negated = isinstance(node.parent, exp.Not) or node.args.get("negate")
        if (query := node.args.get("query")) and is_negated and not isinstance(left, exp.Tuple):
            self._change(query, _without_nulls)

    def _by_spelling(self, node: exp.Expr, sides: list[exp.Expr]) -> bool:
        """Makes an equality one of texts, where reading them as numbers would join two codes."""
        found = [*map(self._scopes.column_of, sides)]
        spelled = [column for column in found if column and column.is_spelled]
        literals = [side for side, column in zip(sides, found, strict=True) if not column]
        if len(spelled) + len(literals) < len(sides) or not spelled:
            return False
        if literals and spelled[0].type == "text":  # SQLite would write 1.10 as '1.1'
            for number in (side for side in literals if isinstance(side, exp.Literal)):
                self._change(number, partial(_text_literal, number.name))
            return False
        if literals:
            texts = [side.name for side in literals if side.is_string]
            is_text = len(texts) == len(literals) and spelled[0].type == "number"
            if not (is_text and any(_is_spelled_otherwise(spelled[0], text) for text in texts)):
                return False
        elif not _are_codes(spelled[0], spelled[-1]):
            return False
        for side, column in zip(sides, found, strict=True):
            if column and column.type == "number":
                for value in _values_of(node, side):
                    self._as_text(value)
        return True

    def _against(
        self, side: exp.Expr, column: TypedColumn, others: list[exp.Expr], is_order: bool
    ) -> None:
        """Refuses what has no true answer, and reads text as a number where the column is one."""
        types = {self._type_of(other) for other in others}
        if column.type == "unclear" and (is_order or types & {"number", "date", "moment", "clock"}):
            raise column.refusal(PLAINLY)
        if column.type == "digits" and (is_order or types & {"number", "digits"}):
            for value in _values_of(side.parent, side):
                self._wrap(value, "as_number")
        elif "number" in types and (
            column.type in ("date", "moment") or (is_order and column.type == "text")
        ):
            raise column.refusal(A_NUMBER)
        for text in (other for other in others if other.is_string and other.name):
            number = as_number(text.name)
            if column.type == "number" or (column.type == "digits" and is_order):
                if number is not None:
                    self._bind(text, number)
                elif is_order or DATE.match(text.name) or is_local(text.name):
                    raise _mismatch(column, "numbers", text.name)
                elif text.name.lower() in ("true", "false"):
                    self._bind(text, int(text.name.lower() == "true"))
            elif column.type == "date" and not DATE.match(f"{text.name}-01-01"):
                raise _mismatch(column, "dates such as 2025-03-31", text.name)

    def _type_of(self, node: exp.Expr) -> str:
        """A `clock` is a moment that is not in the stored form. What cannot be told is ""."""
        if column := self._scopes.column_of(node):
            return column.type
        node = node.unnest()
        name = node.name.lower() if isinstance(node, exp.Anonymous) else ""
        if node.is_string and DATE.match(node.name):
            return "date" if DATE.fullmatch(node.name) else "clock"
        if name == "datetime" or isinstance(node, exp.CurrentTimestamp):
            return "clock"
        if name == "date" or isinstance(node, exp.Date | exp.CurrentDate):
            return "date"
        return (
            "number"
            if node.is_number or isinstance(node, (*_ARITHMETIC, *_OF_NUMBERS, exp.Count))
            else ""
        )

    def _in_time(self, node: exp.Expr, sides: list[exp.Expr], types: list[str]) -> None:
        """A day is before a moment only if all of it is, and equal to every moment within it."""
        if isinstance(node, exp.Between):
            ends = ["first", "first", "last"]
        elif isinstance(node, _ORDERS):
            ends = ["last", "first"] if isinstance(node, exp.LT | exp.GTE) else ["first", "last"]
        else:
            ends = ["day" if "date" in types else "first"] * len(sides)
        if "text" in types or any(side.is_string and not side.name for side in sides):
            return
        for side, kind, end in zip(sides, types, ends, strict=True):
            change: _Rewrite = _day_of if end == "day" else partial(_call, f"{end}_moment")
            if kind == ("date" if end == "day" else "moment"):
                continue
            for value in _values_of(node, side):
                self._change(value, change)


def _values_of(comparison: exp.Expr | None, side: exp.Expr) -> list[exp.Expr]:
    """Gives the side itself, or what the subquery of an IN selects."""
    if isinstance(comparison, exp.In) and isinstance(side, exp.Subquery):
        return [select.expressions[0].unalias() for select in _branches(side)]
    return [side]


def _text_literal(text: str, _: exp.Expr) -> exp.Expr:
    return exp.Literal.string(text)


def _is_spelled_otherwise(column: TypedColumn, text: str) -> bool:
    number = number_in(text)
    return number is not None and bool(column.spellings.get(number, set()) - {text})


def _are_codes(one: TypedColumn, other: TypedColumn) -> bool:
    """Tells whether two columns of text write one number in two ways, and so mean two things.

    Where both may be amounts, "100" is "100.00", and "1.1" beside "1.10" is refused.
    """
    clashes = (
        (number, sorted(ways | other.spellings[number]))
        for number, ways in one.spellings.items()
        if number in other.spellings and len(ways | other.spellings[number]) > 1
    )
    for number, ways in clashes:
        if (one.type, other.type) != ("number", "number"):
            return True
        if number != int(number):
            both = f'The column "{one.name}" is compared as "{ways[0]}" with "{ways[1]}"'
            way = "Write a + 0 = b + 0 for numbers, or a || '' = b || '' for codes."
            raise CallError("bad_value", f"{both}, which may be one number or two codes. {way}")
    return False


def _call(function: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=function, expressions=[*arguments])


def _with_clauses(aggregate: exp.Expr) -> exp.Expr:
    """Gives an aggregate with its FILTER and its OVER."""
    parent = aggregate.parent
    is_part = isinstance(parent, exp.Filter | exp.Window) and aggregate.arg_key == "this"
    return _with_clauses(parent) if parent and is_part else aggregate


def _without_nulls(query: exp.Expr) -> exp.Expr:
    """One blank cell must not make `NOT IN` false for every row."""
    alias = exp.TableAlias(this=exp.to_identifier("listed"), columns=[exp.to_identifier("cell")])
    present = exp.select("cell").from_("listed").where("cell IS NOT NULL")
    present.set("with_", exp.With(expressions=[exp.CTE(this=query.unnest(), alias=alias)]))
    return present.subquery()


def _day_of(moment: exp.Expr) -> exp.Expr:
    return _call("date", _call("on_the_clock", _call("first_moment", moment)))


def _operands(node: exp.Expr) -> list[exp.Expr]:
    """Lists the values that an operator or a function is given, its subject first."""
    found = sorted(node.iter_expressions(), key=lambda part: part.arg_key != "this")
    return [
        each
        for part in found
        for each in (part.expressions if isinstance(part, exp.Distinct) else [part])
        if not isinstance(each, exp.Order | exp.Identifier | exp.Var)
    ]


def _branches(query: exp.Expr) -> list[exp.Select]:
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        return _branches(query.this) + _branches(query.expression)
    return [query] if isinstance(query, exp.Select) else []


def _selected_as(column: exp.Column) -> exp.Expr | None:
    """Finds the expression that a clause names by its alias."""
    clause = column.find_ancestor(exp.Where, exp.Group, exp.Having, exp.Order, exp.Select)
    select = clause and clause.parent
    if column.table or isinstance(clause, exp.Select) or not isinstance(select, exp.Select):
        return None
    aliases = (each for each in select.expressions if isinstance(each, exp.Alias))
    return next(
        (each.this for each in aliases if lowered(each.alias) == lowered(column.name)), None
    )


def _mismatch(column: TypedColumn, holds: str, text: str) -> CallError:
    message = f'The column "{column.name}" holds {holds}, and "{text[:40]}" is not one.'
    return CallError("bad_value", message)
