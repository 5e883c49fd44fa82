"""Imports, ahead of the first read, what a mesh's databases and orgs will need."""

from importlib import import_module

from guidenav.model.calls import LocalOrgSource, PostgresSource, RemoteOrgSource, SqliteSource
from guidenav.model.mesh import Mesh

_CONNECTORS: dict[type, str] = {SqliteSource: "sqlite", LocalOrgSource: "local_org.engine"}
_DIALECTS: dict[type, str] = {
    **dict.fromkeys([SqliteSource, PostgresSource], "sql"),
    **dict.fromkeys([LocalOrgSource, RemoteOrgSource], "soql"),
}


def import_ahead(mesh: Mesh) -> None:
    """For a background thread. It opens no source."""
    sources: dict[str, type] = {name: type(i.source) for name, i in mesh.integrations.items()}
    for kind in _CONNECTORS.keys() & sources.values():
        import_module(f"guidenav.connectors.{_CONNECTORS[kind]}")
    for kind in _DIALECTS.keys() & {sources[t.integration] for t in mesh.with_role("passthrough")}:
        import_module(f"guidenav.dialects.{_DIALECTS[kind]}.dialect")
