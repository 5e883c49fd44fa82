"""A task board over stdio that answers in prose, as many servers do. Run it with a JSON file."""

import json
import sys
from pathlib import Path
from typing import Literal

from mcp.server import MCPServer
from mcp_types import ToolAnnotations

server, board = MCPServer("board"), Path(sys.argv[-1])
Kind = Literal["bug", "feature", "chore", "task"]
READS = {"annotations": ToolAnnotations(read_only_hint=True), "structured_output": False}


@server.tool(title="List Tasks", **READS)
def task_list(type: Kind | None = None) -> str:
    tasks = [task for task in json.loads(board.read_text()) if type in (None, task.get("type"))]
    lines = [f"  [HIGH] {task['id']} - {task['title']}" for task in tasks]
    return (
        "\n".join(["To Do:", *lines, "Hint: edit one by its id."]) if tasks else "No tasks found."
    )


@server.tool(title="List Notes", **READS)
def note_list() -> str:
    return "Milk\nEggs"


@server.tool(structured_output=False)
def list_boards() -> str:
    return '[{"id": 1, "name": "Ours"}]'


@server.tool(structured_output=False)
def create_note(title: str) -> str:
    return json.dumps({"success": True, "note": {"id": "n7", "title": title}})


@server.tool(title="Delete Note")
def note_delete(id: str) -> str:
    return f"Deleted {id}."


@server.tool(title="Edit Task", annotations=ToolAnnotations(destructive_hint=False))
def task_edit(
    id: str,
    type: Kind | None = None,
    addLinks: list[str] | None = None,
    commentsAppend: list[str] | None = None,
    commentAuthor: str | None = None,
) -> str:
    given = {"type": type, "links": addLinks, "comments": commentsAppend, "by": commentAuthor}
    change = {name: value for name, value in given.items() if value}
    tasks = [task | change if task["id"] == id else task for task in json.loads(board.read_text())]
    board.write_text(json.dumps(tasks))
    return "Edited."


if __name__ == "__main__":
    server.run()
