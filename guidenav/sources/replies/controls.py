"""The parameters by which a request chooses a page."""

from guidenav.model.data import Data, Json


class Control(Data, frozen=True):
    """One such parameter."""

    name: str
    place: str = "query"
    within: tuple[str, ...] = ()
    """The objects that enclose it in a body, outermost first."""
    kind: str = ""
    """The JSON type that it takes, where that is stated."""

    @property
    def way(self) -> tuple[str, ...]:
        """The names that lead to it in a body, or among a call's arguments."""
        return (*self.within, self.name)

    def typed(self, value: Json) -> Json:
        """Gives a position in the type that this parameter takes."""
        if self.kind == "string" and isinstance(value, int):
            return str(value)
        number = as_count(value) if self.kind == "integer" else None
        return value if number is None else number


class Paging(Data, frozen=True):
    """What is known of a list's pages before any is read. A reply's own signs outrank it."""

    page: Control | None = None
    offset: Control | None = None
    first: int | None = None
    """The first page's number, or else the first row's. It is None where nothing says."""
    must_count: bool = False
    """Whether even the first request needs its page or offset."""
    tokens: tuple[Control, ...] = ()
    """These take a token from the reply before."""
    bounds: tuple[Control, ...] = ()
    """These may be filters, as `since` may. One is used only where the replies bear it out."""
    last_id: Control | None = None
    """This takes the id of the last row that was read."""
    size_control: Control | None = None
    size: int = 0
    """The page size to ask for; 0 leaves it to the server."""
    usual_size: int = 0
    largest_size: int = 0
    announces: bool = False
    """Whether replies are described as leading to the next page, so that silence ends the list."""
    seems_paged: bool = False
    """Whether a parameter that is not safe to set, such as `foo_offset`, hints at pages."""
    next: str = ""
    """The path that a world states for the next token or address, or for a row's id."""
    more: str = ""
    """The path that a world states for a flag that is true while pages remain."""

    @property
    def counter(self) -> Control | None:
        return self.page or self.offset


def as_count(value: Json) -> int | None:
    """Reads a position or a size, be it a number or its digits."""
    text = str(value)
    return int(text) if text.isdecimal() and len(text) < 20 else None
