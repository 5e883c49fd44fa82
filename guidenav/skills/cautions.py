"""What a plan leaves open, in the words that stand before its preview wherever that is shown."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

from guidenav.model.data import Data
from guidenav.model.text import listed, one_line, shortened

_PHRASE_WIDTH = 120
"""A goal may run to pages with no word of it accounted for. The quest log shows it whole."""


class Acceptance(Data, frozen=True):
    """A phrase of the goal that no evidence closes, and who vouched for it."""

    text: str
    author: str


def cautions(
    goal: str, still_open: Sequence[str], accepted: Sequence[Acceptance] = ()
) -> tuple[str, ...]:
    """An open text that is no part of the goal is something that a step does unasked."""
    said = one_line(normalize("NFC", goal))  # as `read_goal` has it, and so its phrases
    unmet = [text for text in still_open if text in said]
    unasked = [text for text in still_open if text not in unmet]
    by_agent = [each.text for each in accepted if "agent" in each.author]
    sentences = (
        ("Still open: {}.", unmet),
        ("Not asked for: {}.", unasked),
        ("An agent accepted {}, and no step shows that it is done.", by_agent),
    )
    return tuple(sentence.format(quoted(texts)) for sentence, texts in sentences if texts)


def quoted(texts: Iterable[str]) -> str:
    return listed(f'"{shortened(text, _PHRASE_WIDTH)}"' for text in dict.fromkeys(texts))
