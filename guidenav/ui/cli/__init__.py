"""The `guidenav` command."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import typer

from guidenav.model.errors import Failure, GuidenavError, UsageError, system_error
from guidenav.model.text import printable, shortened
from guidenav.ui.terminal import print_json, say, warn

# A command's module defines a function, or a group, under the command's name or its own.
_COMMANDS = "play plan run skills keys init check login logout eval serve audit demo replay"
_MODULES = {name: name for name in _COMMANDS.split()} | {"eval": "evaluate", "logout": "login"}
_OWN_OPTIONS = ("-h", "--help", "--version")
_INTERRUPTED = 130
"""Shells report an end by a signal as 128 and its number, and SIGINT is 2."""
_OBJECTS_A_LAUNCH = 200_000
"""This is more than the first answer takes on an API of a thousand tools."""
_OBJECTS_A_COLLECTION = 10_000
"""Python's default is 700. A higher number than this costs memory."""


def main() -> None:
    # numpy's own threads spin against ours: 50 walks at once took ten times as long.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # We use none of pydantic's plugins, and it would search every installed package for them.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    _collect_garbage_seldom()
    _ready_streams()
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in _OWN_OPTIONS):
        arguments = ["play", *arguments]
    try:
        for argument in arguments:
            argument.encode()
        application(arguments[0])(arguments, prog_name="guidenav")
    except GuidenavError as error:
        _fail(error)
    except UnicodeEncodeError as error:  # an argument, or the name of a folder
        _fail(UsageError("usage", f'"{shortened(error.object, 200)}" is not UTF-8 text.'))
    except OSError as error:
        _fail(system_error(error))
    except KeyboardInterrupt:
        _end("interrupted", "Interrupted.", _INTERRUPTED)
    except SystemExit as ended:  # typer has told the person, and a script is still to be told
        if ended.code == _INTERRUPTED:
            _end("interrupted", "Interrupted.", _INTERRUPTED)
        if told := getattr(ended.__context__, "format_message", None):
            _end("usage", told(), UsageError.exit_status)
        raise


def _collect_garbage_seldom() -> None:
    """Imports and meshes make many objects and little garbage, so a launch collects none."""

    def launched(*_: object) -> None:
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        gc.callbacks.remove(launched)

    gc.set_threshold(_OBJECTS_A_LAUNCH)
    gc.callbacks.append(launched)


def _ready_streams() -> None:
    """A stream may be closed, as under some schedulers, or unable to hold every character."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def application(wanted: str = "") -> typer.Typer:
    """Build the command line, with only the wanted command if known: each costs start-up time."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_guidenav)
    for name in [wanted] if wanted in _MODULES else _MODULES:
        module = import_module(f"{__name__}.{_MODULES[name]}")
        command = getattr(module, name, None) or getattr(module, _MODULES[name])
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"guidenav {version('guidenav')}")
        raise typer.Exit


def _guidenav(
    version: bool = typer.Option(
        False, "--version", is_eager=True, callback=_show_version, help="Show the version."
    ),
) -> None:
    """Find your way through a mesh of tools. With no command, it plays the bundled world."""


def _fail(error: GuidenavError) -> None:
    with suppress(OSError):
        warn(error.message)
    _end(error.code, error.message, error.exit_status)


def _end(code: str, message: str, exit_status: int) -> None:
    try:
        if "--json" in sys.argv:
            print_json({"status": "error", "error": Failure(code, printable(message))})
        sys.stdout.flush()
    except OSError:  # its reader has gone, or its disk is full
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
    sys.exit(exit_status)
