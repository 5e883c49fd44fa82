"""What a typed line means in the present room, and how it could go on.

The prompt takes five kinds of text with nothing to mark which is meant: an exit's id, an exit's
words, a command, an answer to what the room asks, and a goal. They overlap, since "find a project"
may be any of the last four. `parse` tries the readings from the most exact to the loosest, and
gives each as a typed command. It changes nothing, so a line that is refused has done nothing.
"""

import re

from guidenav.app.commands.base import DECLARED, Command, CommandSpec, read_command, split_command
from guidenav.app.commands.control import ConditionCommand
from guidenav.app.commands.exploring import Visit
from guidenav.app.commands.looking import Look
from guidenav.app.commands.session import PlaySession
from guidenav.app.commands.table import COMMANDS
from guidenav.app.commands.walking import Go
from guidenav.dialects.base import MAX_QUERY_LENGTH
from guidenav.guide.modes import Reviewing
from guidenav.guide.places.compass import direction_named
from guidenav.guide.room import Question
from guidenav.guide.rooms.menu import Choice
from guidenav.model.data import replace
from guidenav.model.errors import GuidenavError, UsageError, nearest
from guidenav.model.queries import Completion
from guidenav.model.text import shortened

MAX_LINE_LENGTH = MAX_QUERY_LENGTH + 1_000
"""The longest query, with room for the command and the input's name before it."""
_THEN = re.compile(r",? then ", re.IGNORECASE)
_GO_TO = re.compile(r"(?:go +to|visit) +(.{1,200})", re.IGNORECASE)
_ABBREVIATION = 3
"""No direction of so few letters is read as one outside a place: `n`, `up`, `out`."""
_MAX_CHAIN = 50
"""More than anyone types, and few enough that one line cannot hold the game for long."""


def chain(line: str) -> list[str]:
    """Split "1 then 2" into its moves. A sentence that merely holds the word stays whole."""
    if len(line) > MAX_LINE_LENGTH:
        raise UsageError("too_long", f"A line has at most {MAX_LINE_LENGTH:,} characters.")
    line = line.rstrip("\r\n").lstrip().encode(errors="replace").decode()
    moves: list[str] = []
    while len(parts := _THEN.split(line, maxsplit=1)) == 2 and _is_short_move(parts[0]):
        if len(moves) == _MAX_CHAIN:
            raise UsageError("too_long", f"A chain has at most {_MAX_CHAIN} moves.")
        moves.append(parts[0])
        line = parts[1].lstrip()
    return [*moves, line]


def parse(session: PlaySession, line: str) -> Command:
    """Return the command that one move of a chain stands for, or raise `UsageError`."""
    text, room = line.strip(), session.here
    kind, argument = split_command(line)
    asked = room.input
    takes_digits = asked and _takes_digits(session, asked)
    is_exit_id = text.lower() in (exit.id for exit in room.options)
    if is_exit_id or (text.isdecimal() and not takes_digits):
        return Go(text)
    if destination := _destination(session, text):
        return Visit(destination)
    is_bare_command = kind and kind.declared.name == text.lower()
    if (choice := _labelled(session, text)) and not is_bare_command:
        return Go(choice.exit.id)
    if kind and _is_meant(session, kind.declared, argument, text):
        return read_command(session, line)
    if asked:
        return read_command(session, _answering(session, asked, text))
    is_goal = session.nav.walk is None and (" " in text or not _slip_for(text))
    if (room.place or not is_goal) and session.exits_matching(text):
        return Go(text)
    if room.place and session.nav.atlas.geography.named(text):
        return Visit(text)
    if is_goal:
        return read_command(session, f"goal {text}")
    message = f'"{shortened(text, 40)}" is no command or exit.{_advice(session, text)}'
    raise UsageError("unknown_command", message)


def confirms(session: PlaySession, line: str) -> bool:
    """Whether the line names the exit that confirms, in any of the ways that it can be named."""
    kind, argument = split_command(line)
    words = argument if kind is Go else line.strip()
    choice = _labelled(session, words)
    return (choice.exit.id if choice else words.lower()) == "confirm"


def completions(session: PlaySession, line: str) -> list[Completion]:
    """Return the ways in which a line that is typed up to its end could go on."""
    word, space, rest = line.partition(" ")
    kind, room = DECLARED.get(word.lower()) if space else None, session.here
    if line.lower().startswith("go to "):
        word, rest, kind = line[:5], line[6:], Visit
    asks_query = room.input is not None and room.input.kind == "query"
    labels = [exit for exit in room.options if line and _continues(exit.label, line)]
    exits = [Completion(exit.label, 0, f"exit {exit.id}") for exit in labels]
    try:
        if kind and kind.declared.takes_query:
            if issubclass(kind, ConditionCommand):
                found = kind.hints(session, rest)
            else:
                found = session.dialect(word=kind.declared.name).complete(rest, len(rest))
            return [replace(each, start=each.start + len(word) + 1) for each in found]
        if asks_query and space and not kind:
            return session.dialect().complete(line, len(line))
        words = kind.completions(session) if kind else ()
        arguments = [Completion(w, len(word) + 1) for w in words if _continues(w, rest)]
    except GuidenavError:
        return []
    names = [Completion(c.name, 0, c.summary) for c in COMMANDS if _continues(c.name, line)]
    return [*names, *arguments, *exits]


def _takes_digits(session: PlaySession, asked: Question) -> bool:
    """Tell whether a number that is no exit is the answer. Elsewhere it is more likely a slip."""
    step = session.nav.state.latest
    if asked.sensitive or asked.kind in ("integer", "number"):
        return True
    if step is None or asked.choices or isinstance(session.nav.mode, Reviewing):
        return False
    is_compared = step.role == "shaping" and asked.name == "value"
    # An exact decimal is sent as text, though the record's field of that name is a number.
    kinds = {column.kind for column in step.output.columns if column.name == asked.name}
    return is_compared or bool(kinds & {"integer", "number"})


def _destination(session: PlaySession, text: str) -> str:
    """Return the direction or the place that a line such as `north` or `go to invoices` names.

    Outside a place, `n`, `s`, `w` and `u` are other commands, and a sentence that names no place
    may be a goal or an exit. Where something is asked, a line is the answer.
    """
    room, (verb, _, rest) = session.here, text.partition(" ")
    if room.input or not session.nav.atlas.regions:
        return ""
    words = rest.strip() if verb.lower() == "go" else text
    is_walking = bool(room.session_id) and not room.preview
    if direction_named(words) and (room.place or (is_walking and len(words) > _ABBREVIATION)):
        return words
    if not (said := _GO_TO.fullmatch(text)):
        return ""
    is_place = session.nav.atlas.geography.named(said[1]) and not _labelled(session, text)
    return said[1] if is_place or (room.place and not session.exits_matching(rest)) else ""


def _labelled(session: PlaySession, text: str) -> Choice | None:
    """Return the exit that reads just so. Where the text could be an answer, its case counts."""
    same = str if session.here.input else str.casefold
    return next((c for c in session.choices if same(c.exit.label) == same(text)), None)


def _is_meant(session: PlaySession, declared: CommandSpec, argument: str, text: str) -> bool:
    """Tell a command from a goal, an answer or an exit that starts with the same word."""
    walking, asked = bool(session.nav.walk or session.here.place), session.here.input
    if asked and declared.review_only and not isinstance(session.nav.mode, Reviewing):
        return False
    if asked and text.lower() == "home" and session.nav.goal.says("home"):
        return False  # it is the name of a project or a list, as the goal shows
    if not argument:
        return not (asked and asked.kind == "boolean" and text.lower() == "n")
    if declared is Look.declared:  # "look up the invoice" is an exit or a goal
        return walking and not asked and argument.lower().startswith("at ")
    if not (declared.argument or session.nav.walk) and " " in argument:
        return False  # while wandering, no walk would be left for the goal
    fits = declared.verbatim or (bool(declared.argument) and " " not in argument)
    if walking and asked is None:
        return fits or declared is Go.declared or not session.exits_matching(text)
    if "=" in declared.argument.partition("[")[0]:
        return "=" in argument or (declared.name, argument) == ("default", "all")
    return fits and (walking or not declared.needs_walk or argument.isdecimal())


def _slip_for(word: str) -> str:
    """Return the command that the word misses by one key. Any other word may be a goal."""
    near = nearest(word, (command.name for command in COMMANDS))
    is_slip = len(set(near) ^ set(word.lower())) <= 1 and abs(len(near) - len(word)) <= 1
    return near if is_slip else ""


def _advice(session: PlaySession, text: str) -> str:
    if session.here.preview:
        return " Say confirm to make the writes, or cancel."
    word, *rest = text.split()
    near = _slip_for(word) if rest else nearest(word, (command.name for command in COMMANDS))
    onward = ' Put "search" before it to look for an exit, or "goal" to start a new walk.'
    return f' Did you mean "{near}"?' if near else onward


def _answering(session: PlaySession, asked: Question, text: str) -> str:
    """Return the line that gives this text as the answer to what is asked."""
    if isinstance(session.nav.mode, Reviewing):
        return f"save {text}"
    if asked.grounding:
        return f"query {text}"
    return f"set {asked.name}={text}"


def _is_short_move(text: str) -> bool:
    kind, argument = split_command(text)
    if kind is None:
        return text.strip().isdigit() or bool(direction_named(text.strip()))
    if kind.declared.verbatim:  # "goal then list them" has no empty goal
        return not argument and kind.declared.argument.startswith("[")
    return not argument or argument.isdigit()


def _continues(word: str, typed: str) -> bool:
    return word.casefold().startswith(typed.casefold()) and word != typed
