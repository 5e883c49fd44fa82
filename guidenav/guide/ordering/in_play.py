"""What the planner's best routes bring into play."""

from guidenav.guide.navigator import Navigator
from guidenav.guide.places.atlas import gives
from guidenav.model.tools import Tool
from guidenav.planning.results import Suggestion

_ROUTES_IN_PLAY = 3
"""How many of the planner's best routes decide which integrations' queries are offered."""


def best_routes(nav: Navigator) -> list[Suggestion]:
    return list(nav.outlook.suggestions[: min(nav.outlook.prepared, _ROUTES_IN_PLAY)])


def passthroughs_in_play(nav: Navigator) -> list[Tool]:
    """Return a query tool for each integration in play. One over a single type needs that type."""
    mesh = nav.mesh
    routed = [tool for found in best_routes(nav) for tool in found.route]
    tools = [mesh.tool(tool) for tool in (*routed, *(step.tool for step in nav.workflow.steps))]
    types = set(map(gives, tools)) - {""}
    by_integration: dict[str, Tool] = {}
    for tool in mesh.with_role("passthrough"):
        if tool.is_open_query or gives(tool) in types:
            by_integration.setdefault(tool.integration, tool)
    in_play = dict.fromkeys(tool.integration for tool in tools)
    return [by_integration[region] for region in in_play if region in by_integration]
