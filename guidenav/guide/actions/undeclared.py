"""Letting a shaping step name a column that its source does not declare.

A document may miss columns, and says nothing of what a free-form object holds. Such a name is
taken on trust, and a run fails where no row has it. One that looks like a slip of a declared name
is still refused as it is typed, unless a read has shown it.
"""

from guidenav.guide.actions.id_names import records_seen
from guidenav.guide.navigator import Navigator
from guidenav.language.values import coerce
from guidenav.model.data import as_list, replace
from guidenav.model.errors import nearest
from guidenav.model.results import cell
from guidenav.model.types import Field
from guidenav.workflow.shaping.shapes import columns_named
from guidenav.workflow.steps import Step
from guidenav.workflow.wiring import has_open_rows


def admitting(nav: Navigator, step: Step, field: Field, text: str) -> Field:
    """Return the input with the typed columns among its choices, where the rows may have them."""
    if step.role != "shaping" or not field.choices or field.name not in columns_named({}):
        return field
    declared = [*map(str, field.choices)]
    is_open = has_open_rows(step, nav.workflow, nav.mesh)

    def may_exist(name: str) -> bool:
        if name.casefold() in map(str.casefold, declared):
            return False
        head = name.partition(".")[0]
        if head in declared and not any(other.startswith(f"{head}.") for other in declared):
            return True
        return is_open and (not nearest(name, declared) or was_seen(nav, name))

    typed = as_list(coerce(replace(field, choices=()), text))
    return replace(field, choices=(*field.choices, *filter(may_exist, typed)))


def was_seen(nav: Navigator, column: str) -> bool:
    return any(cell(record, column) is not None for record in records_seen(nav))
