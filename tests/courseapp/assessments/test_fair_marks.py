"""What staff do for one student, or for the whole class, never costs a student marks elsewhere."""

from datetime import timedelta
from fractions import Fraction

import pytest
from django.utils import timezone

from courseapp.assessments.scheduling import apply_changes
from courseapp.assessments.terms import terms_for
from courseapp.gradebook.book import Book
from courseapp.gradebook.exporting import sheet_of
from courseapp.people.latecomers import joined_late, missed_by
from tests.courseapp.assessments.staff import filled_in, save, typed
from tests.courseapp.people import COURSE, soup, words

DAY = timedelta(days=1)


def cell_url(student, assessment):
    return f"{COURSE}/gradebook/cells/{assessment.column.pk}/{student.place().pk}/"


def test_excused_work_gives_its_late_days_back(assess, course, student, assistant, clock):
    course.late_days = 1
    course.save()
    late = {"due_at": timezone.now() + DAY / 2, "closes_at": timezone.now() + 9 * DAY, "late_percent": 10}
    first, second = assess("seven", **late), assess("twice-only", **late)
    clock(DAY)
    for homework, slug, answer in ((first, "seven", "7"), (second, "twice-only", "1.234")):
        student.start(homework)
        student.answer(homework, slug, answer)
    assert student.points(second) == Fraction(9, 10)

    url = cell_url(student, first)
    save(assistant, url, is_excused="on", reason="Ill.")
    assert student.points(second) == 1
    assistant.post(url, filled_in(assistant.get(url)) | {"is_excused": "", "reason": "Wrong student."})
    assert (student.points(first), student.points(second)) == (1, Fraction(9, 10))


@pytest.mark.parametrize(
    ("own", "due", "closes"),
    [
        ({"due_at": 2}, 5, 5),
        ({"due_at": 2, "closes_at": 3}, 5, 5),
        ({"closes_at": 3}, 5, 5),
        ({"due_at": 2, "closes_at": 7}, 5, 7),
        ({"due_at": 6}, 6, 6),
        ({"due_at": 0.5, "closes_at": 0.5}, 0.5, 0.5),  # It was meant to be earlier than the class's.
        ({"opens_at": 2, "due_at": 3}, 3, 3),  # A sitting on another day.
    ],
)
def test_more_time_for_the_class_does_not_turn_an_extension_into_a_penalty(
    assess, student, instructor, own, due, closes
):
    now = timezone.now().replace(second=0, microsecond=0)
    homework = assess("seven", due_at=now + DAY)
    dates = {name: now + days * DAY for name, days in own.items()}
    homework.extensions.create(enrolment=student.place(), extra_attempts=1, **dates)
    apply_changes(homework)
    assert save(instructor, f"{homework.staff_url}settings/", due_at=typed(now + 5 * DAY)).status_code == 302
    homework.refresh_from_db()
    terms = terms_for(homework, student.place())
    assert (terms.due_at, terms.closes_at, terms.extra_attempts) == (now + due * DAY, now + closes * DAY, 1)
    assert student.place().changes.filter(author=instructor.user).count() == (due == 5)


def test_the_gradebook_and_its_exports_say_who_has_zeros_from_before_they_joined(
    assess, course, student, classmate, instructor
):
    now = timezone.now()
    course.enrolments.filter(user=classmate.user).update(joined_at=now - 9 * DAY)
    homework = assess("seven", due_at=now - DAY)
    link = soup(instructor.get(f"{COURSE}/gradebook/")).select_one(".banner [href$='?state=late']")
    assert link.text == "1 student"
    assert [place.name for place in instructor.get(link["href"]).context["page"]] == ["Student One"]
    assert "before they joined (1 student): Student One" in " ".join(sheet_of(course, Book(course)).notes)

    save(instructor, cell_url(student, homework), is_excused="on", reason="Joined late.")
    assert "before they joined" not in words(instructor.get(f"{COURSE}/gradebook/")) + str(
        sheet_of(course, Book(course)).notes
    )


@pytest.mark.parametrize(
    ("mark", "is_settled"),
    [
        ({"earned": 0}, True),
        ({"given": 0}, True),
        ({"is_excused": True}, True),
        ({"pending": 1}, False),
        ({"comment": "Ask them."}, False),
    ],
)
def test_only_a_mark_or_an_excuse_settles_what_a_latecomer_missed(assess, course, student, mark, is_settled):
    homework, place = assess("seven", due_at=timezone.now() - DAY), student.place()
    place.marks.create(column=homework.column, **mark)
    assert list(missed_by(place)) == ([] if is_settled else [homework])
    assert (place in course.enrolments.filter(joined_late(course))) is not is_settled
