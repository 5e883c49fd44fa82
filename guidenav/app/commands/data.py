"""The commands that read real data, and that choose among what was read."""

from collections.abc import Iterable
from functools import partial

from guidenav.app.commands.base import Command, CommandSpec, Response, perform
from guidenav.app.commands.inputs import SetInput
from guidenav.app.commands.session import PlaySession, one_of
from guidenav.app.commands.walking import Go
from guidenav.guide.actions import combining, find_record, id_names, querying, records
from guidenav.model.data import replace
from guidenav.model.envelopes import unwrapped_table
from guidenav.model.errors import RefusedError
from guidenav.model.results import text_of
from guidenav.model.text import counted
from guidenav.storage.files import typed_path, write_output

command = partial(CommandSpec, group="Data")


@command(
    "query",
    "TEXT",
    "Check a query and run it, read-only",
    acts=True,
    needs_walk=False,
    verbatim=True,
    takes_query=True,
)
class RunQuery(Command, frozen=True):
    text: str = ""

    def obey(self, session: PlaySession) -> Response:
        asked = session.here.input
        if asked and asked.kind == "query" and not asked.grounding:  # by a skill, or by a run
            response = perform(session, SetInput(asked.name, self.text))
            return replace(response, diagnostics=response.diagnostics or ())
        with querying.always_diagnosed(self.text):
            if combining.is_meant(session.nav, self.text):
                warnings = combining.run_text(session.nav, self.text, as_new_step=False)
            else:
                warnings = querying.run_text(session.nav, self.text)
        return Response(diagnostics=tuple(warnings))


@command(
    "check",
    "TEXT",
    "Only check a query",
    acts=True,
    needs_walk=False,
    verbatim=True,
    takes_query=True,
)
class CheckQuery(Command, frozen=True):
    text: str = ""

    def obey(self, session: PlaySession) -> Response:
        with querying.always_diagnosed(self.text):
            dialect = session.dialect(self.text)
            return Response(query=self.text, diagnostics=tuple(dialect.check(self.text)))


@command("fields", "[ENTITY]", "Browse what a query can name", acts=True, needs_walk=False)
class ListFields(Command, frozen=True):
    entity: str = ""

    @classmethod
    def completions(cls, session: PlaySession) -> Iterable[str]:
        return session.dialect().entity_names()

    def obey(self, session: PlaySession) -> Response:
        dialect = session.dialect()
        if not self.entity:
            return Response(", ".join(dialect.entity_names()))
        entity = dialect.entity(one_of(self.entity, dialect.entity_names(), "entity"))
        assert entity
        lines = [
            f"{field.name:<32}{field.kind:<10}{', '.join(map(text_of, field.choices))}"
            for field in entity.fields
        ]
        lines += [f"{name:<32}to {target}" for name, target in entity.relationships.items()]
        return Response("\n".join(line.rstrip() for line in lines))


@command(
    "peek", "[LIST]", "Run the current read; its items become exits", acts=True, aliases=("p",)
)
class Peek(Command, frozen=True):
    list_name: str = ""
    """Which list to show, where the reply holds several."""

    def obey(self, session: PlaySession) -> None:
        records.peek(session.nav, self.list_name)


@command(
    "find", "TEXT", "Locate a record", acts=True, aliases=("f",), needs_walk=False, verbatim=True
)
class Find(Command, frozen=True):
    text: str

    def obey(self, session: PlaySession) -> Response:
        try:
            return Response("\n".join(find_record.find(session.nav, self.text)))
        except RefusedError as error:
            # The line may be the start of an exit, such as "Find reviews for an app".
            start = f"find {self.text} ".casefold()
            begun = [e for e in session.here.options if f"{e.label} ".casefold().startswith(start)]
            if not begun or error.code not in ("not_found", "no_finder"):
                raise
        return perform(session, Go(begun[0].id if len(begun) == 1 else f"find {self.text}"))


@command("names", "", "Read the names of the ids in the rows on show", acts=True)
class ShowNames(Command, frozen=True):
    def obey(self, session: PlaySession) -> Response:
        return Response(id_names.read_names(session.nav))


@command(
    "export",
    "FILE",
    "Write the rows on show to a new .csv, .xlsx or .json file, or the walk to .html",
    acts=True,
    person_only=True,
    verbatim=True,
)
class Export(Command, frozen=True):
    file: str

    def obey(self, session: PlaySession) -> Response:
        from guidenav.storage.exports import export_table, require_new

        path, tree = typed_path(self.file), session.nav.tree
        if path.suffix.lower() == ".html" and session.page_writer and tree:
            require_new(path)
            write_output(path, session.page_writer(tree, session.world.options.sandbox).encode())
            return Response(f"Wrote {path}. It holds the rows and records that the walk read.")
        if (table := session.here.result) is None:
            raise RefusedError("no_rows", "There are no rows on show. Say query or run first.")
        table = table if session.here.query else unwrapped_table(table)
        export_table(table, path, session.world.mesh.zone)
        cut = " They are only the first of more." if table.truncated else ""
        return Response(f"Wrote {counted(len(table.rows), 'row')} to {path}.{cut}")
