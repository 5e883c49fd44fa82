"""The keys that work now. Textual's footer mounts a widget for each at every turn."""

from functools import cache

from rich.style import Style
from rich.text import Text
from textual.screen import Screen

from guidenav.ui.tui.widgets.page import Page
from guidenav.ui.tui.widgets.rows import Row


class KeyBar(Page):
    ALLOW_SELECT = False
    DEFAULT_CSS = "KeyBar { dock: bottom; height: 1; color: $footer-description-foreground; }"

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._list_keys, immediate=True)

    def _list_keys(self, screen: Screen[object]) -> None:
        by_action: dict[str, Text] = {}
        for _, binding, _, _ in screen.active_bindings.values():
            if binding.show or binding.key == self.app.COMMAND_PALETTE_BINDING:
                key = Text.assemble((self.app.get_key_display(binding), "bold yellow"), " ")
                key.append(binding.description).stylize(_pressing(binding.key))
                by_action.setdefault(binding.action, key)
        palette = by_action.pop("command_palette", Text())
        keys = Text("  ").join(by_action.values())
        if keys.cell_len + palette.cell_len + 4 > self.app.size.width:  # the help names it too
            palette = Text()
        self.fill([Row(keys, tail=palette, wraps=False)])


@cache
def _pressing(key: str) -> Style:
    return Style(meta={"@click": ("app.simulate_key", (key,))})
