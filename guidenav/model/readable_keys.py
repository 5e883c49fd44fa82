"""Whether a record's key names it better than the field that would otherwise label it.

Only the value can tell: a `connection_id` may be `warehouse_eu` as well as a UUID.
"""

import re
from functools import lru_cache

from guidenav.model import paths
from guidenav.model.types import Product

_NAME = re.compile(r"(full|display)?name|title|label|subject|summary|topic|filename")
_WORD = re.compile(r"[^\W\d_]{3,}")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[^\W\d]).{6,}")
_SERIAL = re.compile(r"[^\W\d_]{1,4}[\W_]?\d+")
_UUID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-", re.I)


def is_better_known_by_key(subject: Product, key: str, label_path: str) -> bool:
    """A description or a login only says something about a record whose key is made of words."""
    if len(subject.keys) != 1 or "id" in subject.keys or _is_name(label_path, subject.type):
        return False
    parts = re.split(r"[\W_]+", key)
    is_made_up = _SERIAL.fullmatch(key) or _UUID.match(key) or any(map(_RANDOM.fullmatch, parts))
    return not is_made_up and any(map(_WORD.fullmatch, parts))


@lru_cache(maxsize=1024)
def _is_name(path: str, type_name: str) -> bool:
    """A kiln firing's own name may be `name` or `firing_name`, but not `kiln_name`."""
    field = re.sub(r"[\W_]", "", "".join(paths.steps_of(path)[-1:])).lower()
    noun = type_name.rpartition(".")[2].partition("@")[0].split("_")
    prefixes = ("".join(noun[start:]) for start in range(len(noun) + 1))
    return any(_NAME.fullmatch(field.removeprefix(prefix)) for prefix in prefixes)
