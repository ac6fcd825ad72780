"""Rows that come a part at a time leave the connection fit for the next query."""

import pytest
from django.db import Error
from django.db.models.expressions import RawSQL

from courseapp.accounts.models import User
from courseapp.gradebook.reading import raw_rows

pytestmark = pytest.mark.django_db(transaction=True)


def test_every_row_comes_whether_or_not_an_earlier_reader_gave_up():
    names = [(str(number),) for number in range(10_001)]
    User.objects.bulk_create(User(name=name) for (name,) in names)
    rows = User.objects.order_by("id").values_list("name")
    unfinished = raw_rows(rows)
    assert next(unfinished) == names[0]
    del unfinished
    assert list(raw_rows(rows)) == names
    assert list(raw_rows(rows.filter(pk__in=[]))) == list(raw_rows(rows.filter(pk=0))) == []


def test_a_failure_is_djangos_own():
    with pytest.raises(Error):
        list(raw_rows(User.objects.values_list(RawSQL("no_such_column", []))))
    assert User.objects.count() == 0
