"""An item is called by its key where that reads better than its other fields."""

import pytest

from guidenav.model.results import describe_item
from guidenav.model.types import Product, Shape


@pytest.mark.parametrize(
    ("field", "key", "is_by_key"),
    [
        ("description", "bisque_slow", True),
        ("login", "bisque", True),
        ("kiln_display_name", "manual__2026-01-01T00:00:00+00:00", True),
        ("name", "bisque", False),
        ("firing_display_name", "bisque", False),
        ("description", "fir_9Nf2FeUf", False),
        ("description", "FIR-12", False),
        ("description", "0b7e2c1a-face-4c1d-9a3e-5d2f8b6c7a90", False),
    ],
)
def test_a_key_of_words_goes_before_a_field_that_is_no_name(field, key, is_by_key):
    firing = Product("shop.kiln_firing@1", {"firing_id": "$.firing_id"}, "$", label=f"$.{field}")
    item = describe_item({"firing_id": key, field: "other"}, Shape((firing,), "$"), "$")
    assert item.label == (key if is_by_key else "other")
