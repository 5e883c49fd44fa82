"""What floats in a corner of the screen for a moment."""

from textual.dom import DOMNode

from guidenav.model.text import printable


def show_error(node: DOMNode, message: str) -> None:
    """The message may quote other people's text, so it is never read as markup."""
    node.app.notify(printable(message), severity="error", markup=False)
