"""Widgets that paint their own lines, frame and all, because a turn repaints most of the screen.

Textual takes each line of a widget through a strip for its content, its padding, its border and
each filter, and works the colours out again every time. Here a line is a tuple of `Run`s, which
is cheap to make and to compare. A `Brush` holds all that follows from the widget's styles, makes
one strip of each line, and keeps it for as long as the styles last.

The styles still come from CSS. Those that count are the colours, the padding, and a border
that is round, heavy or double and goes all the way around.
"""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from rich import box
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Text
from textual.color import Color
from textual.geometry import Region, Size
from textual.reactive import reactive
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

Run = tuple[str, tuple[StyleType, ...]]
"""Some characters, with the styles that lie over them. A later style covers an earlier one."""
Runs = tuple[Run, ...]

_BOXES = {"round": box.ROUNDED, "heavy": box.HEAVY, "double": box.DOUBLE}
_LINES_KEPT = 200
"""A few rooms' worth, since going back shows one again."""
_AROUND_A_LABEL = 6
"""Each side of a label has a corner, a stroke and a space."""


def runs_of(text: Text) -> Runs:
    plain, spans, base = text.plain, text.spans, (text.style,) if text.style else ()
    cuts = {0, len(plain), *(cut for start, end, _ in spans for cut in (start, end))}
    return tuple(
        (plain[left:right], (*base, *(style for start, end, style in spans if start <= left < end)))
        for left, right in pairwise(sorted(cuts))
    )


def under(style: StyleType, runs: Iterable[Run]) -> Runs:
    """Lay a style under those that the runs have."""
    return tuple((words, (style, *styles)) for words, styles in runs)


class Brush:
    """Makes finished strips of a widget's lines, in the styles that the widget has now."""

    def __init__(self, widget: Widget) -> None:
        styles, (behind, background) = widget.styles, widget.background_colors
        kind, colour = styles.border_top
        self.box = _BOXES[kind] if kind else None
        self._ground, self._background = widget.rich_style, background
        self._filters = widget.get_line_filters()
        self._edge = _coloured(behind + colour)
        self._title = _coloured(background + styles.border_title_color) + styles.border_title_style
        self._subtitle = _coloured(background + styles.border_subtitle_color)
        side = ((self.box.mid_left, (self._edge,)),) if self.box else ()
        self._left = (*side, (" " * styles.padding.left, ()))
        self._right = ((" " * styles.padding.right, ()), *side)
        self._gutter = styles.gutter.width
        self._style = cache(self._mix)
        self.line = lru_cache(_LINES_KEPT)(self._line)
        self._edge_strip = lru_cache(_LINES_KEPT)(self._edge_line)

    def top(self, title: Text, width: int) -> Strip:
        assert self.box
        label, rule = _label(title, self._title, width, self.box.top)
        left, right = self.box.top_left + rule[:1], rule[1:] + self.box.top_right
        return self._edge_strip(left, label, right, width)

    def bottom(self, subtitle: Text, width: int) -> Strip:
        assert self.box
        label, rule = _label(subtitle, self._subtitle, width, self.box.bottom)
        left, right = self.box.bottom_left + rule[1:], rule[:1] + self.box.bottom_right
        return self._edge_strip(left, label, right, width)

    def _segments(self, runs: Iterable[Run]) -> list[Segment]:
        return [Segment(words, self._style(styles)) for words, styles in runs if words]

    def _line(self, runs: Runs, width: int) -> Strip:
        """Pad or cut the runs to fit between the widget's sides."""
        inner = max(0, width - self._gutter)
        fitted = Segment.adjust_line_length(self._segments(runs), inner, self._style(()))
        return Strip([*self._segments(self._left), *fitted, *self._segments(self._right)], width)

    def _edge_line(self, left: str, label: Runs, right: str, width: int) -> Strip:
        return Strip(self._segments([(left, (self._edge,)), *label, (right, (self._edge,))]), width)

    def _mix(self, styles: tuple[StyleType, ...]) -> Style | None:
        parsed = (Style.parse(style) if isinstance(style, str) else style for style in styles)
        sample = [Segment(" ", Style.chain(self._ground, *parsed))]
        for line_filter in self._filters:
            sample = line_filter.apply(sample, self._background)
        return sample[0].style


class Painted(Widget):
    """A subclass gives its lines as runs. Its `title` and `subtitle` stand in its frame."""

    virtual_size = reactive(Size(0, 0), repaint=False)
    """Textual's own would lay the screen out a second time whenever the widget's size changed."""

    title, subtitle = Text(), Text()

    def prepare(self, size: Size) -> None:
        """Get ready to give the lines of a content area of that size."""

    def runs(self, y: int) -> Runs:
        """Return a line of the content area, of any length."""
        raise NotImplementedError

    @property
    def brush(self) -> Brush:
        if (border := self.styles.border_top) not in self._brushes:
            self._brushes[border] = Brush(self)
        return self._brushes[border]

    @cached_property
    def _brushes(self) -> dict[tuple[str, Color], Brush]:
        """There is one for each border, since a room's changes with its region."""
        return {}

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._brushes.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        brush, region, gutter = self.brush, self.outer_size.region, self.styles.gutter
        self.prepare(inner := region.shrink(gutter).size)
        width, last = region.width, region.height - 1

        def strip(y: int) -> Strip:
            if brush.box and y in (0, last):
                return brush.bottom(self.subtitle, width) if y else brush.top(self.title, width)
            is_padding = not 0 <= y - gutter.top < inner.height
            return brush.line(() if is_padding else self.runs(y - gutter.top), width)

        return [strip(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        """Textual asks this only to learn where in the text the mouse is, for selecting."""
        return Strip.blank(0)


class Scrolling(Painted, ScrollView):
    """A painted widget that has more lines than it shows."""

    virtual_size = reactive(Size(0, 0), layout=True)
    """The scroll bar follows from it."""


class Group(Widget):
    """It only arranges its children. The screen shows through wherever they leave a gap."""

    DEFAULT_CSS = "Group { width: 1fr; height: 1fr; layout: vertical; overflow: hidden hidden; }"

    virtual_size = reactive(Size(0, 0), repaint=False)

    def render_lines(self, crop: Region) -> list[Strip]:
        return []


def _coloured(colour: Color) -> Style:
    return Style.from_color(colour.rich_color if colour.a else None)


def _label(label: Text, style: Style, width: int, stroke: str) -> tuple[Runs, str]:
    """Return a label as it stands in a frame's edge, and the strokes that the edge has besides."""
    space = width - _AROUND_A_LABEL
    if not label.plain.isprintable():  # only its first line is shown
        (label := label.split()[0]).expand_tabs(4)
    if not label or space <= 0:
        return (), stroke * (width - 2)
    if label.cell_len > space:
        (label := label.copy()).truncate(space, overflow="ellipsis")
    runs = under(style, ((" ", ()), *runs_of(label), (" ", ())))
    return runs, stroke * (width - 4 - cell_len(label.plain))
