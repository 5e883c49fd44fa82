"""Which way a set's reference to itself runs, as an employee's does to a manager.

Both ends are the same table, so the schema cannot tell them apart, and only the sentence can. Where
it does not do so plainly, the role's word stays open.
"""

from collections.abc import Collection, Sequence

from guidenav.language.cues import ARTICLES, Word
from guidenav.language.lexicon import root
from guidenav.language.words import name_words
from guidenav.planning.drafting.choices import Option, WordSpan
from guidenav.planning.drafting.names import Noun, is_superior
from guidenav.planning.drafting.parts import Part
from guidenav.planning.drafting.schema import DraftSchema


def is_possessor(words: Sequence[Word], span: WordSpan, values: Collection[WordSpan]) -> bool:
    """In "Ann Lee's manager", "the manager of Ann" and "who does Ann ...", Ann is no manager."""
    within = {place for each in values for place in range(*each)}
    first, after = span
    while first - 1 in within:
        first -= 1
    while after in within:
        after += 1
    is_followed = any(word.plain == "'s" for word in words[after : after + 1])
    return is_followed or (first > 0 and words[first - 1].plain in ("of", "do", "does", "did"))


def reversible_roles(
    words: Sequence[Word], names: Sequence[Part], schema: DraftSchema
) -> set[WordSpan]:
    """Find the roles' names that may stand for those below, or for what a superior does.

    The grammar would take "who manages Ann", "staff who are managers" and "staff without
    reports" each to be about somebody's own manager.
    """
    return {
        part.span
        for part in names
        if part.kind == "entity"
        for option in part.options
        if option.label == option.value.entity.role
        and is_superior(schema.sets, option.value.entity)
        and _may_be_reversed(words, part.span, option.label)
        and not any(
            each.value.entity.role == "" and each.cost < option.cost for each in part.options
        )
    }


def subordinates(words: Sequence[Word], names: Sequence[Part], schema: DraftSchema) -> list[Part]:
    """In "who reports to Ann", "who" is the set that has that role."""
    if [word.plain for word in words[:3:2]] != ["who", "to"]:
        return []
    roles = (
        o.value.entity for p in names if p.kind == "entity" and p.span.first == 1 for o in p.options
    )
    below = {role._replace(role="") for role in roles if is_superior(schema.sets, role)}
    options = tuple(Option(Noun(name), name.name) for name in sorted(below))
    return [Part("entity", WordSpan(0, 1), options=options, is_plural=True)] * bool(options)


def _may_be_reversed(words: Sequence[Word], span: WordSpan, role: str) -> bool:
    before = [word.plain for word in words[: span.first] if word.plain not in ARTICLES]
    name, rest = name_words(role), [word.plain for word in words[span.first :]]
    if name[-1] == "by" and rest[1:3] == ["the", "most"]:
        return False  # "who referred the most customers" is the one by whom they were referred
    has_preposition = not {"to", "by"}.isdisjoint(rest[1:2])
    is_bare_verb = name[-1] in ("to", "by") and root(name[0]) == root(rest[0])
    is_inverted = not {"do", "does", "did"}.isdisjoint(before) and "have" not in before
    is_active = is_bare_verb or is_inverted or before[-1:] in (["who"], ["that"])
    affirmed = [word for word in before if word != "not"]
    is_equated = len(affirmed) > 2 and affirmed[-1] in ("is", "are")
    is_open = before == ["who"] and rest[1:2] != ["to"]
    return is_open or ((is_active or is_equated) and not has_preposition)
