"""What replies look like, with every reference and `allOf` of their schemas already resolved.

Forms name one another by their place in one list, so a cyclic schema is plain data that the cache
can hold. Reading it back takes a fraction of the time that parsing a large document does.
"""

from collections.abc import Callable, Iterator

import msgspec

from guidenav.model.data import Json
from guidenav.model.paths import EACH, steps_of
from guidenav.model.types import Product

Steps = tuple[str, ...]
"""The way to a place in a value: names of properties, and `EACH` for the items of a list."""
ANYTHING = 0
"""The place of the form that any value has."""
MAX_NESTED_CHOICES = 4


class ValueForm(msgspec.Struct, omit_defaults=True, gc=False):
    type: str = ""
    """The JSON type, or "" where any will do."""
    nullable: bool = False
    variants: list[int] = []
    """Where there are any, the value has one of these forms."""
    properties: dict[str, int] = {}
    required: list[str] = []
    is_closed: bool = False
    """It allows no property but its own."""
    contradicts: bool = False
    """It requires a property that it does not allow, so no value has this form."""
    items: int = ANYTHING
    """The form of a list's items, or of the values of a map."""
    choices: list[Json] = []
    examples: list[Json] = []
    default: Json = None
    format: str = ""
    pattern: str = ""
    least: float | None = None
    """The bound of a number, or of the length of a text, a list or a map."""
    most: float | None = None
    multiple: float = 0

    @property
    def is_scalar(self) -> bool:
        return self.type not in ("object", "array")


class Blueprint(msgspec.Struct):
    """The forms of one integration's replies."""

    forms: list[ValueForm] = msgspec.field(default_factory=lambda: [ValueForm()])
    replies: dict[str, int] = {}
    """The form of each described reply, by its tool's `source_name`."""

    def add(self, form: ValueForm) -> int:
        self.forms.append(form)
        return len(self.forms) - 1

    def options(self, place: int, depth: int = 0) -> Iterator[int]:
        """Yields the forms that a value may have, none of which is itself a choice."""
        if not (variants := self.forms[place].variants):
            yield place
        for variant in variants if depth < MAX_NESTED_CHOICES else ():
            yield from self.options(variant, depth + 1)

    def choose(self, place: int, *wishes: Callable[[ValueForm], object]) -> int:
        """Gives the first option that meets the wishes, of which an earlier one counts for more."""
        if not self.forms[place].variants:
            return place
        left = list(self.options(place)) or [ANYTHING]
        for wish in wishes:
            left = [option for option in left if wish(self.forms[option])] or left
        return left[0]

    def at(self, place: int, steps: Steps) -> int | None:
        """Gives the form of what lies at the end of these steps, or None where nothing can."""
        if not steps:
            return place
        option = self.leading(place, steps)
        return None if option is None else self.at(self._inside(option, steps[0]), steps[1:])

    def leading(self, place: int, steps: Steps) -> int | None:
        """Gives the first option that has something at the end of these steps."""
        for option in self.options(place):
            form = self.forms[option]
            has_step = form.type == "array" if steps[0] == EACH else steps[0] in form.properties
            if has_step and self.at(self._inside(option, steps[0]), steps[1:]) is not None:
                return option
        return None

    def is_record(self, place: int | None) -> bool:
        return place is not None and any(self.forms[o].properties for o in self.options(place))

    def is_possible(self, place: int, depth: int = MAX_NESTED_CHOICES) -> bool:
        form = self.forms[self.choose(place)]
        needed = (
            form.properties.get(n, ANYTHING) for n in form.required if depth and form.is_closed
        )
        return not form.contradicts and all(self.is_possible(p, depth - 1) for p in needed)

    def _inside(self, place: int, step: str) -> int:
        form = self.forms[place]
        return form.items if step == EACH else form.properties[step]


def item_steps(items: str) -> Steps:
    """Gives the way to each item of the list at this path, or to the reply itself for ""."""
    steps = steps_of(items)
    return (*steps, EACH) if items and steps[-1:] != (EACH,) else steps


def steps_to(product: Product, path: str) -> Steps:
    """Gives the way from the top of a reply to one of a product's own paths."""
    return (*item_steps(product.items), *steps_of(path))
