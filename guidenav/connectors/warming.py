"""Imports, ahead of the first read, what a mesh's databases and orgs will need."""

from importlib import import_module

from guidenav.model.calls import LocalOrgSource, PostgresSource, RemoteOrgSource, SqliteSource
from guidenav.model.mesh import Mesh


def import_ahead(mesh: Mesh) -> None:
    """For a background thread. It opens no source."""
    sources = {name: type(each.source) for name, each in mesh.integrations.items()}
    queried = {sources[tool.integration] for tool in mesh.with_role("passthrough")}
    if {SqliteSource, LocalOrgSource} & {*sources.values()}:
        import_module("guidenav.connectors.sqlite")
    if LocalOrgSource in queried:
        import_module("guidenav.connectors.local_org.connector")
    if queried & {SqliteSource, PostgresSource}:
        import_module("guidenav.dialects.sql.dialect")
    if queried & {LocalOrgSource, RemoteOrgSource}:
        import_module("guidenav.dialects.soql.dialect")
        import_module("guidenav.dialects.soql.parser").built_parser()
