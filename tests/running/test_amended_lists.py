"""A record's list is amended only where its items can be told apart."""

import pytest

from guidenav.model.errors import RefusedError
from guidenav.running.values.computing import amended_list

TAGS = [{"id": 1, "name": "Core"}, {"id": 2, "name": "Sale"}]


def test_an_object_is_taken_out_by_any_member_that_the_items_have():
    assert amended_list("without", {"name": "sale"}, TAGS, None) == TAGS[:1]


def test_a_member_that_no_item_has_is_refused_and_not_passed_over():
    with pytest.raises(RefusedError, match="has no slug to go by, but only id and name"):
        amended_list("without", {"slug": "sale"}, TAGS, None)
