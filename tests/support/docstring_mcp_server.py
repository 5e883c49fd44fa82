"""A tracker over stdio whose tools say everything in their docstrings. Run it with a JSON file."""

import json
import sys
from pathlib import Path

from mcp.server import MCPServer
from mcp_types import ToolAnnotations
from pydantic import BaseModel

server, store = MCPServer("tracker"), Path(sys.argv[-1])
WRITES = ToolAnnotations(destructive_hint=False)


class Issue(BaseModel):
    id: str
    title: str
    status: str
    priority: str
    blocked_by: str


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_issues(status: str | None = None, project: str | None = None) -> list[Issue]:
    """List issues.

    By default, excludes done issues.

    Args:
        status: Comma-separated statuses to include
            (todo, in_progress, done).
        project: The project's prefix.
    """
    wanted = (status or "todo,in_progress").split(",")
    own = (i for i in json.loads(store.read_text()) if i["id"].startswith(project or ""))
    return [Issue(**issue) for issue in own if issue["status"] in wanted]


@server.tool(annotations=WRITES)
def create_issue(title: str, project: str = "TASK", priority: str = "P2") -> Issue:
    """Create an issue.

    :param priority: One of: P0, P1, P2.
    """
    issues = json.loads(store.read_text())
    key = f"{project}-{len(issues) + 1}"
    new = Issue(id=key, title=title, status="todo", priority=priority, blocked_by="")
    store.write_text(json.dumps([*issues, new.model_dump()]))
    return new


@server.tool(annotations=WRITES)
def update_issue(id: str, priority: str | None = None, blocked_by: str | None = None) -> str:
    """Update an issue.

    Args:
        priority: New priority — P0 · P1 · P2.
        blocked_by: Comma-separated ids (replaces the existing list).
    """
    given = {"priority": priority, "blocked_by": blocked_by}
    given = {name: value for name, value in given.items() if value is not None}
    issues = [i | given if i["id"] == id else i for i in json.loads(store.read_text())]
    store.write_text(json.dumps(issues))
    return f"Updated {id}."


@server.tool(annotations=WRITES)
def issue_complete(title: str) -> dict[str, bool]:
    """Mark an issue as done."""
    issues = json.loads(store.read_text())
    changed = [i | {"status": "done"} if i["title"] == title else i for i in issues]
    store.write_text(json.dumps(changed))
    return {"completed": changed != issues}


@server.tool(annotations=WRITES)
def reminder_capture(reminder_text: str, due_date: str | None = None) -> str:
    """Add a reminder."""
    store.with_name("reminder").write_text(f"{reminder_text} on {due_date}")
    return "Noted."


if __name__ == "__main__":
    server.run()
