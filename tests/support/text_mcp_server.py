"""A to-do list over stdio whose tools return JSON as text. Run it with a JSON file."""

import json
import sys
from pathlib import Path

from mcp.server import MCPServer
from mcp_types import ToolAnnotations

server, store = MCPServer("todos"), Path(sys.argv[-1])


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def todo_list(project: str = "", status: str = "open") -> str:
    """List todos. project='' means the global scope.

    status: open|done|all.
    """
    todos = (todo for todo in json.loads(store.read_text()) if todo["project"] == project)
    return json.dumps([todo for todo in todos if status in ("all", todo["status"])])


@server.tool()
def todo_delete(id: str) -> str:
    """Delete a todo."""
    todos = json.loads(store.read_text())
    if any(todo["id"] == id and todo["locked"] for todo in todos):
        return json.dumps({"error": True, "code": "locked", "message": "It is locked."})
    store.write_text(json.dumps([todo for todo in todos if todo["id"] != id]))
    return json.dumps({"deleted": id})


@server.tool()
def todo_transfer(ids: str, target_project: str) -> str:
    """Move todos to a different project."""
    todos = json.loads(store.read_text())
    locked = [todo["id"] for todo in todos if todo["id"] in ids.split(",") and todo["locked"]]
    moved = [each for each in ids.split(",") if each not in locked]
    todos = [t | {"project": target_project} if t["id"] in moved else t for t in todos]
    store.write_text(json.dumps(todos))
    return json.dumps({"moved": moved, "locked": locked})


@server.tool()
def todo_add_tag(id: str, tag: str) -> str:
    """Add a tag to a todo."""
    return "Error: tags are turned off."


if __name__ == "__main__":
    server.run()
