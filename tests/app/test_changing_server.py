import json
import sys

import pytest

import guidenav
from guidenav.app.runs import Runner
from tests.support import rough_mcp_server


def test_no_run_relies_on_an_earlier_tool_list(play, tmp_path):
    def listing(*required):
        schema = {"properties": {name: {"type": "string"} for name in required}}
        tools = [{"name": "about", "inputSchema": schema | {"required": required}}]
        (tmp_path / "tools.json").write_text(json.dumps({"tools": tools}))

    listing()
    arguments, env = ["-I", rough_mcp_server.__file__], {"TOOLS": "tools.json"}
    server = {"command": sys.executable, "args": arguments, "env": env}
    (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"rough": server}}))
    person = play(tmp_path / "mcp.json", "goal about")
    person.take("about")
    person.say("save asker")
    world = person.game.world
    assert guidenav.run_skill(world, "asker", approve=bool).status == "completed"

    waiting = guidenav.run_skill(world, "asker")
    listing("topic")
    with pytest.raises(guidenav.GuidenavError, match='"topic" is newly required'):
        Runner(world, "me").answer(waiting.run_id, confirmation=waiting.confirmation)
    with pytest.raises(guidenav.GuidenavError, match='"topic" is newly required'):
        guidenav.run_skill(world, "asker", approve=bool)

    listing()
    assert guidenav.run_skill(world, "asker", dry_run=True).status == "completed"
    (tmp_path / "tools.json").unlink()
    for opened in (world, play(tmp_path / "mcp.json", fresh=True).game.world):
        with pytest.raises(guidenav.GuidenavError, match="could not be loaded"):
            guidenav.run_skill(opened, "asker", approve=bool)
