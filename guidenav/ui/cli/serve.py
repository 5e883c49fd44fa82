"""`guidenav serve`: a world behind the Model Context Protocol."""

import os
from typing import Annotated

import typer

from guidenav.model.errors import UsageError
from guidenav.ui.cli.common import (
    CatalogOption,
    NoHistoryOption,
    SandboxOption,
    SubjectOption,
    TrustOption,
    WorldArgument,
    opened,
)
from guidenav.ui.terminal import warn

TOKENS_VARIABLE = "GUIDENAV_TOKENS"
MIN_TOKEN_LENGTH = 16
"""Sixteen random hexadecimal digits are 64 bits, too many to guess over a network."""


def serve(
    world: WorldArgument = "acme",
    port: Annotated[
        int | None,
        typer.Option(
            "--http",
            metavar="PORT",
            min=0,
            max=65535,
            help="Serve streamable HTTP on this loopback port (0: any), to the clients "
            f"whose tokens are in {TOKENS_VARIABLE}.",
        ),
    ] = None,
    allow_writes: Annotated[
        bool, typer.Option("--allow-writes", help="Let agents write without a person's approval.")
    ] = False,
    subject: SubjectOption = "",
    sandbox: SandboxOption = False,
    trust: TrustOption = False,
    no_history: NoHistoryOption = False,
    catalog: CatalogOption = None,
) -> None:
    """Serve a world to agents over MCP, by default on standard input and output."""
    tokens = [] if port is None else _tokens()
    with opened(
        world,
        subject=subject,
        trust=trust,
        history=not no_history,
        catalog=catalog,
        sandbox=sandbox,
        prompts=port is not None,
    ) as entered:
        from guidenav.ui.lane import start_ahead

        start_ahead(entered)
        from guidenav.ui.server.protocol import server_for

        server = server_for(entered, allow_writes=allow_writes)
        from guidenav.ui.server.transports import serve_http, serve_stdio

        if port is None:
            serve_stdio(server)
        else:
            serve_http(server, port, tokens, lambda url: warn(f"Serving at {url}"))


def _tokens() -> list[str]:
    tokens = [token.strip() for token in os.environ.get(TOKENS_VARIABLE, "").split(",")]
    if min(map(len, tokens)) < MIN_TOKEN_LENGTH:
        raise UsageError(
            "no_token",
            f"Set {TOKENS_VARIABLE} to one secret for each client, separated by commas, "
            f"each of at least {MIN_TOKEN_LENGTH} characters.",
        )
    return tokens
