"""The registry of commands. Importing a group's module declares the commands in it."""

from guidenav.app.commands import (  # noqa: F401
    combining,
    company,
    control,
    data,
    editing,
    exploring,
    finishing,
    inputs,
    looking,
    readings,
    sandbox,
    signing_in,
    walking,
)
from guidenav.app.commands.base import DECLARED, declarations

COMMANDS = tuple(declarations())
CLASSES = tuple(dict.fromkeys(DECLARED.values()))
BY_WORD = {word: kind.declared for word, kind in DECLARED.items()}
