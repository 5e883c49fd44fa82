"""The first pass: which words only hold the sentence together, and what it asks to see."""

from collections.abc import Sequence
from dataclasses import replace

from guidenav.language.lexicon import root
from guidenav.planning.drafting.choices import NOTHING_OF_ITS_OWN, Option
from guidenav.planning.drafting.meanings.plain import OPENERS
from guidenav.planning.drafting.names import word_class
from guidenav.planning.drafting.parts import Part, is_verb_form
from guidenav.planning.drafting.reader import GoalReader, is_time

_NOUNS = ("entity", "field", "value")
_STOPS = (".", "?", ";")
_OBJECTS = ("it", "them", "there", "from")
"""After a verb, each of these stands for a noun that was said before."""
_BEFORE_A_VERB = ("who", "that", "which", "was", "were", "been", "has", "have", "had", "did", "not")
_DETERMINERS = ("the", "a", "an", "our", "their", "its", "of")
_PAYING = word_class("paying") - word_class("linking")
_SUBJECTS = ("we", "they", "you", "i")
_WITHIN_A_LIST = frozenset({",", "the", "a", "an", "all", "also", "'s", "corresponding"})
_RANKING = frozenset({"extreme", "superlative", "top", "sort", "comparison", "popularity"})
_TIMES = ("period", "number")
_CLAUSE_OPENERS = ("with", "whose", "their", "its", "who", "that", "which")
_ENDS_THE_ASKING = ("by", "each", "sort", "comparison", "negation", "text", "between")


def read_sentence(reader: GoalReader, cut: list[Part]) -> list[Part]:
    parts = _mark_asked(reader, _count_first(_with_gaps(reader, _guess_verbs(reader, cut))))
    return _ask_when(_with_measuring_verbs(parts))


def _guess_verbs(reader: GoalReader, cut: Sequence[Part]) -> list[Part]:
    """An unknown word where a verb is due may only say that two things are linked."""
    parts = list(cut)
    for place, part in enumerate(cut[1:], 1):
        earlier = [each for each in cut[:place] if each.kind != "gap"]
        if part.kind == "verb" and root(part.text) in _PAYING and not _speaks_of_money(cut):
            reader.pick(part, [Option(None, NOTHING_OF_ITS_OWN, 0, "guess")])
        is_name = reader.goal.words[part.span.first].text[0].isupper()
        if part.kind != "unknown" or not part.text.isalpha() or is_name or not earlier:
            continue
        if any(cue.kind == "owed" and cue.first == part.span.first for cue in reader.goal.cues):
            continue  # what is owed is not all that was billed
        before, is_last = cut[place - 1], all(each.kind == "gap" for each in cut[place + 1 :])
        follows_noun = earlier[-1].kind in _NOUNS and (part.is_verb or before.is_plural)
        is_asked_with_do = any(each.text in ("did", "does", "do") for each in cut[:place])
        ends_question = is_asked_with_do and (is_last or earlier[-1].kind in _NOUNS)
        is_due = before.text in _SUBJECTS or (before.text in _BEFORE_A_VERB and part.is_verb)
        if (follows_noun or ends_question or is_due) and before.text not in _DETERMINERS:
            reader.pick(part, [Option(None, NOTHING_OF_ITS_OWN, 0, "guess")])
            parts[place] = replace(part, kind="verb", role_word="unknown")
    return parts


def _speaks_of_money(cut: Sequence[Part]) -> bool:
    """Tell whether the goal is about money that changed hands, which a rent or a rate is not."""
    fields = [part.options for part in cut if part.kind == "field"]
    is_total = any(all(option.value.is_total for option in each) for each in fields)
    return is_total or (not fields and any(part.text == "sum" for part in cut))


def _with_gaps(reader: GoalReader, cut: Sequence[Part]) -> list[Part]:
    """Turn glue and linking verbs into the gaps between parts."""
    parts: list[Part] = []
    gap: list[str] = []
    for place, part in enumerate(cut):
        rest = cut[place + 1 :]
        if part.kind == "verb" and _links_two_things(parts, gap, rest):
            reader.verbs.append(part)
            gap.append(part.text)
        elif part.kind == "gap" or (part.kind == "by" and _is_not_grouping(reader, gap, rest)):
            gap.append(part.text or "by")
        else:
            is_possessive = gap == ["'s"] and parts and parts[-1].kind == "period"
            parts.append(replace(part, gap=() if is_possessive else tuple(gap)))  # "last year's"
            gap = []
    return parts


def _links_two_things(before: Sequence[Part], gap: Sequence[str], rest: Sequence[Part]) -> bool:
    """A verb with one noun alone says something of its own, as in "products that were sold"."""
    if not before and {*_SUBJECTS, "who"}.isdisjoint(gap):
        return False
    if before and before[-1].kind == "superlative":  # "when did she last come"
        return True
    following = next((p for p in rest if p.kind != "gap" or p.text in _STOPS + _OBJECTS), None)
    if following and following.kind not in ("and", "sort") and following.text not in _STOPS:
        return True
    nouns = [part for part in before if part.kind in _NOUNS]
    is_relative = not {"that", "who", "which"}.isdisjoint(gap)
    return len(nouns) > 1 and before[-1] is nouns[-1] and not is_relative


def _is_not_grouping(reader: GoalReader, gap: Sequence[str], rest: Sequence[Part]) -> bool:
    """Tell "albums by Queen", "made by a firm" and "late by over an hour" from "by genre"."""
    kinds = [*(part.kind for part in rest if part.kind != "gap"), "", ""]
    is_passive = bool(reader.verbs) and gap[-1:] == [reader.verbs[-1].text]
    is_value = kinds[0] in ("value", "literal") and not (rest[1:] and rest[1].kind == "field")
    is_grouped = kinds[0] in ("entity", "field", "unit") and not rest[0].is_plural
    is_agent = is_passive and not (is_grouped and rest[0].kind != "gap" and kinds[1] != "value")
    return is_agent or is_value or kinds[0] in ("superlative", "comparison")


def _count_first(parts: list[Part]) -> list[Part]:
    """Read "open orders count last month" and "orders, how many" with the figure in front."""
    figures = [place for place, part in enumerate(parts) if part.kind == "aggregate"]
    if len(figures) != 1 or not figures[0] or parts[figures[0]].text not in ("count", "sum"):
        return parts
    before, (figure, *after) = parts[: figures[0]], parts[figures[0] :]
    kinds = [part.kind for part in before]
    if not {"each", "by", "and"}.isdisjoint(kinds) or any(p.kind not in _TIMES for p in after):
        return parts
    is_terse = figure.is_adjacent and not before[0].gap and _RANKING.isdisjoint(kinds)
    is_terse &= kinds.count("entity") <= 1 and not any(p.after(*_CLAUSE_OPENERS) for p in parts)
    is_terse &= kinds[-1] != "field" or before[-1].is_verb
    if not (is_terse or (not after and figure.after(",", ":", "-", *_STOPS))):
        return parts
    return [replace(figure, gap=()), replace(before[0], gap=()), *before[1:], *after]


def _with_measuring_verbs(parts: list[Part]) -> list[Part]:
    """In "which plan costs the most", the field is the verb, and is not what is asked for."""
    marked = list(parts)
    for place, (noun, field, most) in enumerate(zip(parts, parts[1:], parts[2:], strict=False), 1):
        is_most = most.kind in ("extreme", "popularity") and most.gap[-1:] == ("the",)
        is_measure = field.kind in ("field", "owed") and field.is_adjacent
        if noun.kind == "entity" and is_measure and is_most:
            marked[place] = replace(field, is_verb=True, is_asked=False)
    return marked


def _ask_when(parts: list[Part]) -> list[Part]:
    """In "when does it renew", the last word names the date that is asked for."""
    if not parts[2:] or (parts[0].text, parts[-1].kind) != ("when", "field"):
        return parts
    dates = tuple(option for option in parts[-1].options if is_time(option.value.expression))
    if not dates or any(part.kind == "superlative" for part in parts):
        return parts
    day = replace(parts[-1], options=dates, is_asked=True, is_verb=False, gap=())
    rest = (replace(part, is_asked=False) for part in parts[2:-1])
    return [day, replace(parts[1], gap=("of",), is_asked=False), *rest]


def _mark_asked(reader: GoalReader, parts: Sequence[Part]) -> list[Part]:
    """Mark what a question word leads to, and whatever "and" or a comma adds to that."""
    marked: list[Part] = []
    is_asking = not (parts and parts[0].after("among", "for", "in", "of", "from", "with", "across"))
    for part in parts:
        before = marked[-1].kind if marked else ""
        is_relative = (
            part.after("which")
            and before not in ("", "and")
            and not part.after(*_STOPS, ",", "in", "from")
        )
        is_object = bool(marked) and (marked[-1].is_verb or before == "value") and not part.gap[1:]
        is_object |= not {verb.text for verb in reader.verbs}.isdisjoint(part.gap)
        is_theirs = part.after("their", "its", "his", "her") and not is_object
        if (part.after(*OPENERS) and not is_relative) or is_theirs:
            is_asking = True
        elif marked and part.gap in (("a",), ("an",)) and is_verb_form(reader.said(marked[-1])[-1]):
            is_asking = False  # "which sites failed an inspection" asks for sites alone
        elif marked and not _WITHIN_A_LIST.issuperset(part.gap):
            is_asking = False
        elif part.after(",") and marked and marked[0].kind == "each":
            is_asking = True
        is_how_many = part.kind == "aggregate" and part.after(",", *_STOPS)
        is_added = part.kind == "field" and part.after("the") and before == "and"
        marked.append(replace(part, is_asked=is_asking or is_how_many or is_added))
        if part.kind in _ENDS_THE_ASKING:
            is_asking = False
        is_asking |= part.kind == "and" and before == "field" and marked[-2].is_asked
    return marked
