"""Fields that are flags, which only their values show where a database has no such type."""

from guidenav.dialects.selection import Attribute, Selection
from guidenav.model.data import Json
from guidenav.planning.drafting.schema import Probe

_FLAG_VALUES = ((1, 0), ("Y", "N"), ("T", "F"), ("yes", "no"), ("Yes", "No"), ("true", "false"))
_FLAG_SAMPLE = 200


def flag_values(attribute: Attribute, probe: Probe) -> tuple[Json, Json] | None:
    """Give the values for yes and for no, where the field's first rows hold nothing else."""
    if attribute.kind == "boolean":
        return True, False
    rows = probe.rows(Selection(attribute.entity, (attribute,), limit=_FLAG_SAMPLE)) or ()
    held = {row[0] for row in rows if not isinstance(row[0], list | dict)} - {None}
    return next((pair for pair in _FLAG_VALUES if held == {*pair}), None)
