"""The parts of a page. Words enter an element only as its text, and never as markup."""

from xml.etree.ElementTree import Element

from guidenav.model.text import printable

Content = Element | str | None


def faint(words: str, name: str = "p") -> Element:
    return tag(name, words, of="faint")


def tag(name: str, *content: Content, of: str = "") -> Element:
    """Make an element of the classes `of`. Its text, if it has any, comes before its children."""
    element = Element(name, {"class": of} if of else {})
    element.text = printable("".join(part for part in content if isinstance(part, str)))
    element.extend([part for part in content if isinstance(part, Element)])
    return element
