"""Tokens to a syntax tree. It takes more than SOQL where the checker can say what is wrong."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from guidenav.dialects.soql import tree
from guidenav.dialects.soql.tokens import Token, tokens_of
from guidenav.dialects.soql.tree import Condition, Expression, Name, Node, Query, Value
from guidenav.model.data import replace

MAX_NESTING = 40

_VALUES = ("STRING", "NUMBER", "DATE", "DATETIME", "TIME", "RELATIVE", "TRUE", "FALSE", "NULL")
_MONEY = re.compile(r"[A-Za-z]{3}\d+(\.\d+)?")

T = TypeVar("T")
N = TypeVar("N", bound=Node)


class ParseError(Exception):
    def __init__(self, place: int, expected: set[str]) -> None:
        """`place` counts tokens. Nothing is expected where the query nests too deeply."""
        self.place = place
        self.expected = expected


@lru_cache(maxsize=4)
def parse(text: str) -> Query:
    parser = _Parser(text)
    query = parser.query()
    parser.take("$END")
    return query


class _Parser:
    """One method a rule. Every kind of token that is tried in vain counts as expected."""

    def __init__(self, text: str) -> None:
        self._tokens = (*tokens_of(text), Token("$END", "", len(text), len(text)))
        self._place = self._depth = 0
        self._expected: set[str] = set()

    def query(self) -> Query:
        return self._node(
            Query,
            self.take("SELECT"),
            self._series(self._item),
            self.take("FROM") and self._series(self._source),
            self._accept("USING_SCOPE") and self._name(),
            self._accept("WHERE") and self._condition(),
            self._each(self._with, "WITH"),
            self._grouping() if self._at("GROUP_BY") else None,
            self._accept("HAVING") and self._condition(),
            self._series(self._ordering) if self._accept("ORDER_BY") else (),
            self._count("LIMIT"),
            self._count("OFFSET"),
            self._each(self._effect, "EFFECT"),
        )

    def _item(self) -> tree.Item:
        if opening := self._accept("OPEN"):
            return self._node(tree.Item, opening, self._subquery(opening))
        if keyword := self._accept("TYPEOF"):
            return self._node(tree.Item, keyword, self._type_of(keyword))
        value = self._expression()
        return self._node(tree.Item, value, value, self._name() if self._at("NAME") else None)

    def _subquery(self, opening: Token) -> Query:
        return replace(self.query(), start=opening.start, end=self.take("CLOSE").end)

    def _type_of(self, keyword: Token) -> tree.TypeOf:
        relationship = self._name()
        branches = [self._when(self.take("WHEN")), *self._each(self._when, "WHEN")]
        if otherwise := self._accept("ELSE"):
            branches.append(self._node(tree.Branch, otherwise, None, self._series(self._name)))
        return tree.TypeOf(keyword.start, self.take("END").end, relationship, tuple(branches))

    def _when(self, keyword: Token) -> tree.Branch:
        name, _ = self._name(), self.take("THEN")
        return self._node(tree.Branch, keyword, name, self._series(self._name))

    def _source(self) -> tree.Source:
        name = self._name()
        aliased = self._accept("AS") or self._at("NAME")
        return self._node(tree.Source, name, name, self._name() if aliased else None)

    def _with(self, keyword: Token) -> Name:
        """Only its first word is kept."""
        kind = self.take("NAME", "DATA_CATEGORY")
        if kind.type == "DATA_CATEGORY":
            self._series(self._category, "AND")
        elif self._accept("OPERATOR"):
            self._value()
        elif self._accept("OPEN"):
            self._closed(lambda: (self._name(), self.take("OPERATOR"), self._value()))
        return self._node(Name, keyword, kind.word)

    def _category(self) -> object:
        group, selector = self._name(), self._name()
        return group, selector, self._closed(self._name) if self._accept("OPEN") else self._name()

    def _grouping(self) -> tree.Grouping:
        keyword, keys = self.take("GROUP_BY"), self._series(self._operand)
        match keys:
            case (tree.Function(name="ROLLUP" | "CUBE") as call,):
                return self._node(tree.Grouping, keyword, call.args, call.name)
        return self._node(tree.Grouping, keyword, keys)

    def _ordering(self) -> tree.Ordering:
        key = self._operand()
        words = [self._accept("ASC", "DESC"), self._accept("NULLS") and self.take("FIRST", "LAST")]
        kinds = {word.type for word in words if word}
        return self._node(tree.Ordering, key, key, "DESC" in kinds, "LAST" in kinds)

    def _count(self, kind: str) -> tree.Count | None:
        keyword = self._accept(kind)
        return self._node(tree.Count, keyword, self._value()) if keyword else None

    def _effect(self, keyword: Token) -> Name:
        if self._accept("COMMA"):
            self._name()
        return Name(keyword.start, keyword.end, keyword.word)

    def _condition(self) -> Condition:
        parts, operators = [self._term()], []
        while operator := self._accept("AND", "OR"):
            operators.append(operator.type)
            parts.append(self._term())
        if not operators:
            return parts[0]
        return self._node(tree.Junction, parts[0], tuple(operators), tuple(parts))

    def _term(self) -> Condition:
        negation = self._accept("NOT")
        return self._node(tree.Not, negation, self._atom()) if negation else self._atom()

    def _atom(self) -> Condition:
        if opening := self._accept("OPEN"):
            part = self._condition()
            return tree.Bracketed(opening.start, self.take("CLOSE").end, part)
        left = self._expression()
        return self._node(tree.Comparison, left, left, self._operator(), self._compared())

    def _operator(self) -> Name:
        first = self.take("OPERATOR", "LIKE", "IN", "NOT", "INCLUDES", "EXCLUDES")
        words = f"not {self.take('IN').text}" if first.type == "NOT" else first.text
        return self._node(Name, first, words.lower().replace("<>", "!="))

    def _compared(self) -> Node:
        if not (opening := self._accept("OPEN")):
            return self._constant()
        if self._at("SELECT"):
            return self._subquery(opening)
        return self._node(tree.Values, opening, self._closed(self._constant))

    def _constant(self) -> Expression | Value:
        """`USD500` reads as a name until it stands where a value must."""
        node = self._operand()
        if isinstance(node, Name) and _MONEY.fullmatch(node.text):
            return Value(node.start, node.end, "currency", node.text)
        return node

    def _operand(self) -> Expression | Value:
        return self._expression() if self._at("NAME") else self._value()

    def _expression(self) -> Expression:
        name = self._name()
        if self._tokens[self._place].type != "OPEN":  # never worth suggesting
            return name
        self.take("OPEN")
        args = () if self._accept("CLOSE") else self._closed(self._operand)
        return self._node(tree.Function, name, name.text.upper(), args)

    def _name(self) -> Name:
        token = self.take("NAME")
        return Name(token.start, token.end, token.text)

    def _value(self) -> Value:
        token = self.take(*_VALUES)
        kind = "boolean" if token.type in ("TRUE", "FALSE") else token.type.lower()
        return Value(token.start, token.end, kind, token.text)

    def _node(self, kind: Callable[..., N], first: Token | Node, *parts: object) -> N:
        """It reaches from `first` to the last token taken."""
        return kind(first.start, self._tokens[self._place - 1].end, *parts)

    def _series(self, rule: Callable[[], T], separator: str = "COMMA") -> tuple[T, ...]:
        return rule(), *self._each(lambda _: rule(), separator)

    def _closed(self, rule: Callable[[], T]) -> tuple[T, ...]:
        """A series, and the parenthesis that ends it."""
        series, _ = self._series(rule), self.take("CLOSE")
        return series

    def _each(self, rule: Callable[[Token], T], keyword: str) -> tuple[T, ...]:
        """The rule, for as long as the keyword comes again."""
        return tuple(rule(token) for token in iter(lambda: self._accept(keyword), None))

    def _at(self, *kinds: str) -> bool:
        self._expected.update(kinds)
        return self._tokens[self._place].type in kinds

    def _accept(self, *kinds: str) -> Token | None:
        return self.take(*kinds) if self._at(*kinds) else None

    def take(self, *kinds: str) -> Token:
        if not self._at(*kinds):
            raise ParseError(self._place, self._expected)
        token = self._tokens[self._place]
        self._depth += (token.type == "OPEN") - (token.type == "CLOSE")
        if self._depth > MAX_NESTING:
            raise ParseError(self._place, set())
        self._place += 1
        self._expected = set()
        return token
