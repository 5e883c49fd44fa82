"""A question about records, in no dialect. The drafter writes one, and each dialect renders it.

A selection has one row for each record of its `entity`, or one for each group of them. Its
attributes are reached by hops that lead to at most one record, so a join never multiplies rows, and
a sum never counts a record twice. What lies the other way, such as a customer's invoices, is asked
about through `Among`.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar, cast

from msgspec.structs import astuple

from guidenav.model.data import Data, Json
from guidenav.model.types import Field, Kind

T = TypeVar("T")
P = TypeVar("P")


class SetName(NamedTuple):
    """Names a table or an object. Two sources may each have one called `task`."""

    source: str
    name: str
    role: str = ""
    """It tells apart the uses of one table, such as an airport as origin and as destination."""


class Reference(Data, frozen=True):
    """A foreign key: each child refers to at most one parent."""

    child: SetName
    columns: tuple[str, ...]
    parent: SetName
    keys: tuple[str, ...]
    role: str = ""
    """What the parent is to the child, as the source spells it: `Owner`, `support_rep`."""
    unique: bool = False
    """Each parent has at most one such child."""


class RecordSet(Data, frozen=True):
    """What the drafter knows of a table, an object or an earlier step's list."""

    name: SetName
    fields: tuple[Field, ...]
    key: tuple[str, ...] = ()
    naming: tuple[str, ...] = ()
    """The fields that together tell people which record it is."""
    references: tuple[Reference, ...] = ()
    type: str = ""
    nouns: tuple[str, ...] = ()
    """What its records are called, beside the set's own name."""
    opaque_key: bool = False
    """Its key means nothing to a reader, and is left out beside a name."""
    has_fiscal_year: bool = False
    """Its source knows which days "this fiscal quarter" means."""

    def field(self, name: str) -> Field:
        return next(field for field in self.fields if field.name == name)


LONGEST_VALUE = 100
"""A look among a set's values passes over texts of more characters than this."""


class FoundTexts(NamedTuple):
    """What a look among one set's values found."""

    counts: Mapping[tuple[str, str], int]
    """For each field and value that matched, how many records hold it."""
    rows: int
    """How many records were looked at."""
    is_whole: bool


class Join(Data, frozen=True):
    """One hop along a reference: to the parent, or `down` to the children."""

    reference: Reference
    down: bool = False

    @property
    def start(self) -> SetName:
        return self.reference.parent if self.down else self.reference.child

    @property
    def end(self) -> SetName:
        return self.reference.child if self.down else self.reference.parent

    @property
    def start_columns(self) -> tuple[str, ...]:
        return self.reference.keys if self.down else self.reference.columns

    @property
    def end_columns(self) -> tuple[str, ...]:
        return self.reference.columns if self.down else self.reference.keys

    @property
    def fans_out(self) -> bool:
        return self.down and not self.reference.unique


class Attribute(Data, frozen=True):
    entity: SetName
    name: str
    kind: Kind = "string"
    path: tuple[Join, ...] = ()
    """The hops from the selection's entity to this one."""


class Formula(Data, frozen=True):
    operator: str
    left: "Expression"
    right: "Expression"


class Derived(Data, frozen=True):
    """The year, quarter, month, week, day, weekday, hour or time of a date, or a text's number.

    A week is given by its Monday, and a time as `18:30`. An `age` is the whole years from that date
    to the day on which the query runs.
    `days` and `whole_days` count from some fixed day, so only their differences mean anything.
    """

    function: str
    of: Attribute


class Aggregate(Data, frozen=True):
    function: str
    """One of count, sum, average, min and max."""
    of: "Expression | None" = None
    """Without one, the rows are counted."""
    distinct: bool = False
    where: "tuple[Test, ...]" = ()
    """Only the rows that pass are taken in."""


class Rollup(Data, frozen=True):
    """A total over one record's children, such as an invoice's payments. It is 0 with none.

    `totals` has one group, which is the children's reference, and one output, which is the total.
    """

    key: Attribute
    totals: "Selection"


class FieldTest(Data, frozen=True):
    """Compares with a value, an expression, or a selection that gives one value.

    The operator is `=`, `<`, `<=`, `>` or `>=`; `in`, with a tuple; `contains`, `starts` or `ends`,
    which ignore case; `during`, with the words of a period; or `empty`, with no value.
    """

    left: "Expression"
    operator: str
    right: Json = None


class Among(Data, frozen=True):
    """Passes where the attributes' values are a row of the other selection."""

    attributes: tuple[Attribute, ...]
    selection: "Selection"


class Not(Data, frozen=True):
    """Passes unless all of these do. Unlike SQL's NOT, it keeps a row whose value is missing."""

    tests: "tuple[Test, ...]"


class AnyOf(Data, frozen=True):
    """Passes where all the tests of any one alternative do."""

    alternatives: "tuple[tuple[Test, ...], ...]"


class SortKey(Data, frozen=True):
    """Rows whose value is missing come last either way."""

    by: "Expression"
    descending: bool = False


class Selection(Data, frozen=True):
    entity: SetName
    outputs: "tuple[Expression, ...]"
    where: "tuple[Test, ...]" = ()
    groups: "tuple[Expression, ...]" = ()
    having: "tuple[Test, ...]" = ()
    order: tuple[SortKey, ...] = ()
    limit: int | None = None
    """It is set only where the goal asks for so many."""
    keeps_ties: bool = False
    """Rows past the limit are kept while they tie with the last."""
    distinct: bool = False

    def sets(self) -> list[SetName]:
        """List the sets that it reads, each as often as a query would name it."""
        own = astuple(self)
        paths = {a.path[: n + 1] for a in parts_of(own, Attribute) for n in range(len(a.path))}
        inner = (name for each in parts_of(own, Selection) for name in each.sets())
        return [self.entity, *sorted(path[-1].end for path in paths), *inner]


Expression = Attribute | Formula | Derived | Aggregate | Rollup | int | float
Test = FieldTest | Among | Not | AnyOf
_OPEN = (Formula, Derived, Aggregate, Rollup, FieldTest, Among, Not, AnyOf, SortKey)


def parts_of(value: object, kind: type[T]) -> Iterator[T]:
    """Find every part of that kind in a value. A selection within it is not looked into."""
    if isinstance(value, kind):
        yield value
    if isinstance(value, _OPEN) or type(value) is tuple:
        for part in value if isinstance(value, tuple) else astuple(value):
            yield from parts_of(part, kind)


def with_parts(value: T, kind: type[P], change: Callable[[P], object]) -> T:
    """Rebuild a value with each part of that kind changed. A selection is not looked into."""
    rebuilt: Any = value
    if isinstance(value, kind):
        rebuilt = change(value)
    elif isinstance(value, _OPEN):
        rebuilt = type(value)(*(with_parts(part, kind, change) for part in astuple(value)))
    elif type(value) is tuple:
        rebuilt = tuple(with_parts(part, kind, change) for part in rebuilt)
    return cast(T, rebuilt)


def with_attributes(value: T, change: Callable[[Attribute], Expression]) -> T:
    return with_parts(value, Attribute, change)
