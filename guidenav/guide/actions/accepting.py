"""Accepting an open phrase: the navigator vouches for what no evidence shows."""

from guidenav.guide.navigator import Navigator
from guidenav.guide.quest.judging import open_texts
from guidenav.guide.walk.moves import AcceptedPhrase
from guidenav.model.errors import RefusedError, UsageError
from guidenav.model.text import has_words, listed, one_line, shortened


def accept(nav: Navigator, words: str) -> None:
    """Accept the open phrase that the words name. A preview or a review stays in view."""
    nav.require_turn()
    text, mode = _phrase_named(nav, words), nav.mode
    nav.push(AcceptedPhrase(f'accepted "{text}"', text=text))
    nav.switch_to(mode)


def _phrase_named(nav: Navigator, words: str) -> str:
    """Return the one open phrase that reads just so or, failing that, has these words."""
    still_open = open_texts(nav.coverage)
    if not still_open:
        why = "No phrase of the goal is open." if nav.goal else "This walk has no goal."
        raise RefusedError("nothing_open", why)
    typed = one_line(words).casefold()
    bare = typed.removeprefix('"').removesuffix('"').strip()
    exact = [text for text in still_open if text.casefold() in (typed, bare)]
    found = exact[:1] or [text for text in still_open if bare and has_words(text, bare)]
    if len(found) == 1:
        return found[0]
    which = listed((f'"{shortened(text, 60)}"' for text in found or still_open), "or")
    if found:
        raise UsageError("ambiguous", f"Which one: {which}?")
    message = f'No open phrase reads "{shortened(words, 40)}". You can accept {which}.'
    raise UsageError("unknown_phrase", message)
