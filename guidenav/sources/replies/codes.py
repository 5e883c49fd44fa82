"""An envelope's own code and message, such as `retCode` and `retMsg`, under whatever prefix.

No number means failure everywhere: 1 is success for some sources, and 10000 for others. So the
message decides, and a code only casts doubt where its message does not speak of success.
"""

import re
from typing import Literal

from guidenav.language.words import name_words, vocabulary
from guidenav.model.data import Json
from guidenav.model.errors import MAX_ERROR_CHARACTERS

BAD_WORD = re.compile(
    r"\b(error|fail(ed|ure)?|denied|invalid|unauthori[sz]ed|unauthenticated|forbidden|rejected"
    r"|refused|declined|expired|exceeded|insufficient|nok|ko"
    r"|not ?(ok|found|allowed|permitted|authori[sz]ed|authed)"
    r"|over \w+ limit|rate ?limit(ed)?|too many|unable|cannot|could not|is required|unavailable)\b"
)
DENIAL = re.compile(r"\b(no|0|zero|without) (errors?|failures?|failed)\b|(?<!un)success")
_GOOD_WORD = re.compile(
    r"^(ok|okay|done|normal|no)\b|成功|\b(succe\w+|complete|completed|accepted|created|updated"
    r"|deleted|saved|sent|queued|approved)\b",
    re.IGNORECASE,
)
_GOOD_CODE = re.compile(r"0+|2\d\d")
_CODES = vocabulary("code status ret rc retcode")
_MESSAGES = vocabulary("msg message retmsg")
_TEXTS = _MESSAGES | vocabulary("desc description text info reason")


def worded(value: Json) -> str:
    return " ".join(name_words(value[:MAX_ERROR_CHARACTERS])) if isinstance(value, str) else ""


def code_and_message(holder: dict[str, Json]) -> tuple[str, str] | None:
    """Names the two fields. A `description` is a message only under its code's own prefix."""
    words = {name: name_words(name) for name, held in holder.items() if type(held) in (str, int)}
    codes = [name for name in words if _CODES.intersection(words[name][-1:])]
    texts = [name for name in words if _TEXTS.intersection(words[name][-1:])]
    for code in sorted(codes, key=lambda name: "status" in words[name][-1:]):
        for text in texts:
            own, other = words[code][:-1], words[text][:-1]
            if (own and own == other) or (words[text][-1] in _MESSAGES and not other):
                return code, text
    return None


def judged_by_code(holder: dict[str, Json]) -> Literal["bad", "doubtful", ""]:
    if not (names := code_and_message(holder)):
        return ""
    code, text = (str(holder[name]) for name in names)
    if DENIAL.search(worded(text)) or worded(text).startswith("no "):
        return ""
    if BAD_WORD.search(worded(code)):
        return "bad"
    if _GOOD_CODE.fullmatch(code) or not re.search(r"\d", code):
        return ""
    if BAD_WORD.search(worded(text)):
        return "bad"
    is_good = _GOOD_WORD.search(text) and "not" not in name_words(text)
    return "doubtful" if text and not is_good else ""
