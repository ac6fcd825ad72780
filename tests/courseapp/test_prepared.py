"""A prepared query gives what the same query would, however often its arguments change."""

from datetime import timedelta

import pytest
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.attempts.models import Attempt
from courseapp.inserting import insert
from courseapp.prepared import Prepared, PreparedDelete, PreparedUpdate
from tests.courseapp.people import at_once

NAMES = ["plain", "100% %s %(name)s", "O'Brien; --", "Émile", ""]


def users(name, since, is_instructor):
    named = {} if name is None else {"name": name}
    return User.objects.filter(joined_at__gte=since, is_instructor=is_instructor, **named).order_by("id")


@pytest.fixture
def times(db):
    times = [timezone.now() + timedelta(microseconds=step) for step in range(3)]
    User.objects.bulk_create(
        User(name=name, joined_at=when, is_instructor=flag)
        for name in NAMES
        for when in times
        for flag in (0, 1)
    )
    return times


def test_it_finds_the_same_rows_as_the_query_that_it_was_made_from(times):
    prepared = Prepared(users)
    for arguments in (
        (name, when, flag) for name in [*NAMES, None] for when in times for flag in (True, False)
    ):
        found = prepared(*arguments)
        assert found
        assert [vars(user) | {"_state": 0} for user in found] == [
            vars(user) | {"_state": 0} for user in users(*arguments)
        ]


def test_it_is_built_once_and_never_remembers_rows(times):
    built = []
    prepared = Prepared(lambda number: built.append(number) or User.objects.filter(pk=number))
    user = User.objects.first()
    assert prepared.first(user.pk) == user
    User.objects.filter(pk=user.pk).delete()
    assert (prepared(user.pk), prepared(2**70), len(built)) == ([], [], 1)


def test_a_tuple_of_ids_may_be_of_any_length(times):
    prepared = Prepared(lambda ids: User.objects.filter(pk__in=ids).order_by("id").values_list("pk"))
    ids = tuple(User.objects.order_by("id").values_list("pk", flat=True))
    for some in (ids[:1], (), ids[::2], ids):
        assert prepared(some) == prepared.raw(some * 2) == [(number,) for number in some]
    assert prepared((2**62, *range(-100_000, 0))) == []


def test_a_column_that_only_sorts_is_left_out(times):
    def names(name):
        return User.objects.filter(name=name).order_by("joined_at").values_list("name").distinct()

    assert Prepared(names)("plain") == list(names("plain")) == [("plain",)] * 3


def test_numbers_of_every_size_follow_one_another(db):
    numbers = [1, 2**15, 2**31, 2**62, 2]
    User.objects.bulk_create(User(pk=number, name=str(number)) for number in numbers)
    prepared = Prepared(lambda number: User.objects.filter(pk=number).values_list("name", flat=True))
    assert [prepared.first(number) for number in numbers] == list(map(str, numbers))


def test_a_failure_is_djangos_own_and_spoils_nothing_after_it(db, django_assert_num_queries):
    first = insert(User(name="First", email="one@example.org"))
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(User(name="Again", email="one@example.org"))
    with django_assert_num_queries(1):
        second = insert(User(name="Second", email="two@example.org"))
    assert dict(User.objects.values_list("pk", "name")) == {first.pk: "First", second.pk: "Second"}


@pytest.mark.django_db(transaction=True)
def test_it_goes_on_over_a_new_connection(times):
    prepared = Prepared(users)
    before, old = prepared("plain", times[0], False), connection.connection
    connection.close()
    assert prepared("plain", times[0], False) == before != []
    assert connection.connection is not old


def test_an_update_stores_json_and_counts_its_rows(student):
    student.act("essay", "draft", answer="First")
    update = PreparedUpdate(lambda pk, draft: (Attempt.objects.filter(pk=pk), {"draft": draft}))
    attempt = Attempt.objects.get()
    assert [update(attempt.pk, ["second"]), update(attempt.pk, NAMES), update(0, ["none"])] == [1, 1, 0]
    assert Attempt.objects.get().draft == NAMES


def test_a_delete_takes_only_its_rows_and_counts_them(times):
    delete = PreparedDelete(lambda name: User.objects.filter(name=name))
    named = User.objects.filter(name=NAMES[0]).count()
    assert [delete(NAMES[0]), delete(NAMES[0])] == [named, 0]
    assert set(User.objects.values_list("name", flat=True)) == set(NAMES) - {NAMES[0]}


@pytest.mark.django_db(transaction=True)
def test_threads_do_not_share_arguments(times):
    prepared = Prepared(users)

    def names_found(name):
        return lambda: {user.name for _ in range(100) for user in prepared(name, times[0], False)}

    assert at_once(*map(names_found, NAMES)) == [{name} for name in NAMES]
