"""Offers what may stand at the cursor, from the tokens before it, since the text seldom parses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import graphql as gql

from guidenav.dialects.base import narrowed
from guidenav.dialects.graphql.asked import TYPENAME
from guidenav.dialects.graphql.editor.tokens import tokens_of
from guidenav.dialects.graphql.schema import RecordSchema, fields_of, is_required, named
from guidenav.model.queries import Completion


@dataclass
class _Bracket:
    """One that is open. Its `members` are a selection's fields, or the names that take a value."""

    closer: str
    members: Mapping[str, Any]
    owner: Any = None
    """The type of a selection, or of a list's items."""
    takes_values: bool = False
    latest: Any = None
    """The member that was named last."""
    awaits_value: bool = False
    used: set[str] = field(default_factory=set)

    @property
    def wanted(self) -> Any:
        """The type of the value that is due."""
        return self.owner if self.closer == "]" else self.latest and named(self.latest.type)


def complete(text: str, cursor: int, schema: RecordSchema) -> list[Completion]:
    tokens = [*tokens_of(text[:cursor])]
    begun = ""
    if tokens and tokens[-1].end() == cursor and tokens[-1].lastgroup != "mark":
        if tokens[-1].lastgroup != "name":
            return []
        begun = tokens.pop()[0]
    words = [token for token in tokens if token.lastgroup != "comment"]
    options = _options(words, schema)
    start = cursor - len(begun)
    return [Completion(name, start, str(options[name])) for name in narrowed(options, begun)]


def _options(tokens: list[Any], schema: RecordSchema) -> Mapping[str, Any]:
    """Maps each name that may come next to what is said beside it."""
    stack = _open_brackets(tokens, schema)
    words = [token[0] for token in tokens[-3:]]
    top = stack[-1] if stack else None
    if top and top.takes_values:
        if not (top.awaits_value or top.closer == "]"):
            left = [name for name in top.members if name not in top.used]
            left.sort(key=lambda name: not is_required(top.members[name]))
            return {name: top.members[name].type for name in left}
        if isinstance(top.wanted, gql.GraphQLEnumType):
            return dict.fromkeys(top.wanted.values, top.wanted.name)
        return dict.fromkeys(("true", "false"), "") if top.wanted is gql.GraphQLBoolean else {}
    if top and words[-2:] == ["...", "on"]:
        return {each.name: "type" for each in schema.variants(top.owner)}
    if top and words[-1] == "...":
        return {"on": ""}
    if top:
        usable = (item for item in top.members.items() if item[1].deprecation_reason is None)
        return {name: each.type for name, each in usable} | (
            {TYPENAME: "String!"} if top.owner else {}
        )
    if words[::2] == ["fragment", "on"]:
        types = schema.gql.type_map.items()
        return {n: "type" for n, each in types if gql.is_composite_type(each) and n[:2] != "__"}
    return dict.fromkeys(("query", "fragment"), "") if words[-1:] in ([], ["}"]) else {}


def _open_brackets(tokens: list[Any], schema: RecordSchema) -> list[_Bracket]:
    stack: list[_Bracket] = []
    outside = _Bracket("", {})
    condition: Any = None
    before = ""
    for token in tokens:
        word, top = token[0], stack[-1] if stack else outside
        if word in ("}", ")", "]"):
            if top.closer == word:
                stack.pop()
        elif top.takes_values:
            stack += _in_values(word, top)
        elif word == "(":
            is_field = top.latest and not before.startswith("@")
            stack.append(_Bracket(")", top.latest.args if is_field else {}, takes_values=True))
        elif word == "{":
            inner = named(top.latest.type) if top.latest else top.owner if before == "..." else None
            owner = condition or inner or (None if stack else schema.query)
            stack.append(_Bracket("}", fields_of(owner), owner))
            condition = None
        elif before == "on" and not top.latest and word in schema.gql.type_map:
            condition = schema.gql.type_map[word]
        elif word[0] not in "@:":
            top.latest = top.members.get(word)
        before = word
    return stack


def _in_values(word: str, top: _Bracket) -> list[_Bracket]:
    """Reads one token among arguments, and gives the bracket that it opens, if any."""
    is_value, top.awaits_value = top.awaits_value or top.closer == "]", word == ":"
    if word == "{":
        return [_Bracket("}", fields_of(top.wanted), takes_values=True)]
    if word == "[":
        return [_Bracket("]", {}, top.wanted, takes_values=True)]
    if not is_value and word != ":":
        top.latest = top.members.get(word)
        top.used.add(word)
    return []
