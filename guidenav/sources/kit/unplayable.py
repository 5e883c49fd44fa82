"""What answers in the sandbox for a source that can be neither copied nor made up."""

from guidenav.model.errors import CallError
from guidenav.model.results import Reply
from guidenav.sources.base import Connector, Request


class Unplayable(Connector):
    def call(self, request: Request) -> Reply:
        message = (
            f'"{self.context.integration.name}" cannot be played in the sandbox: its data lies on'
            " a server, and the sandbox calls none. Point a world at a copy of it instead."
        )
        raise CallError("no_sandbox", message)
