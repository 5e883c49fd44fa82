"""Every failure that a user can cause or meet. Anything else that is raised is a bug."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Literal

from guidenav.model.data import Data
from guidenav.model.text import listed, shortened

Severity = Literal["error", "warning"]
MAX_ERROR_CHARACTERS = 600
"""How much of a source's own words an error repeats."""


class GuidenavError(Exception):
    """A failure, with a `code` for programs, a `message` for people and an exit status."""

    exit_status = 1

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class RefusedError(GuidenavError):
    """The request is understood, and cannot or may not be done."""


class UsageError(GuidenavError):
    """A command or a value is malformed."""

    exit_status = 2


class Problem(Data, frozen=True):
    """Something that is wrong in a file. `line` counts from 1, and is 0 where it is unknown."""

    severity: Severity
    message: str
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}" if place else self.message


class BadFileError(GuidenavError):
    """A file cannot be used, for one or more reasons."""

    exit_status = 2

    def __init__(self, *problems: Problem) -> None:
        super().__init__("bad_file", "\n".join(map(str, problems)))
        self.problems = problems


def bad_file(file: str | Path, message: str, line: int = 0) -> BadFileError:
    """Makes the error for a file with one problem."""
    return BadFileError(Problem("error", message, str(file), line))


def system_error(error: OSError) -> RefusedError:
    """Words a failure of the operating system, such as a full disk, for the user."""
    place = f"{error.filename}: " if error.filename else ""
    return RefusedError("system", f"{place}{error.strerror or error}.")


@dataclass(eq=False)
class CallError(GuidenavError):
    """A call to a source failed."""

    code: str
    message: str
    _: KW_ONLY
    status: int = 0
    """The HTTP status of the reply, or the one that stands for its refusal in another protocol."""
    transient: bool = False
    """Whether another try might succeed."""
    throttled: bool = False
    """Whether a rate limit turned the call away, so that even a write may be sent again."""
    retry_after: float = 0.0
    """How many seconds the source asked us to wait before another try."""
    in_doubt: bool = False
    """Whether a write may have happened all the same."""


class ForeseenError(CallError):
    """While a write was previewed, its source found that it would refuse it."""


class Failure(Data, frozen=True):
    """An error as plain data, which a room or a receipt can carry."""

    code: str
    message: str


def nearest(word: str, valid: Iterable[str]) -> str:
    """Finds the valid word most like this one, or gives "" where none is at least half alike."""
    from rapidfuzz import process  # 25 ms to import, and needed only after a mistake
    from rapidfuzz.distance import OSA

    found = process.extractOne(
        word, list(valid), scorer=OSA.normalized_similarity, processor=str.lower, score_cutoff=0.5
    )
    return found[0] if found else ""


def did_you_mean(word: str, valid: Iterable[str]) -> str:
    """Gives a sentence to append to a message, after a space, or "" if nothing is close."""
    near = nearest(word, valid)
    return f' Did you mean "{near}"?' if near else ""


def suggest_instead(word: str, valid: Sequence[str]) -> str:
    """Gives a sentence to append, with the nearest valid word or else the first few of them."""
    some = f" Try {shortened(listed(valid, 'or'), 200)}." if valid else ""
    return did_you_mean(word, valid) or some
