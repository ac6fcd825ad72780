"""A person's data is exported and erased whole, and nobody else's is touched."""

import json
import re
from datetime import timedelta

from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from courseapp.accounts.models import User
from courseapp.assessments.models import Extension, When
from courseapp.assessments.scheduling import apply_changes
from courseapp.attempts.models import Grade
from courseapp.operations.erasing import NOBODY
from courseapp.operations.subjects import (
    DONE_FOR_OTHERS,
    THEIR_OWN,
    relations_to,
    rows_about,
    subject_called,
)
from courseapp.people.models import Enrolment
from tests.courseapp.people import COURSE, Person, soup, words
from tests.courseapp.people_area import actions

ONE = "student@example.org"
TRACES = ("OWN", "Student One", ONE, "00123")
# They have no relation to the people whom they quote.
COPIES = {"gradebook.HeldFile", "queue.Task", "regrading.Rerun", "sso.Handshake"}
# These have no relation to a person, and point at a row that has.
BY_WAY_OF_OTHERS = {
    "assessments.Reopening",
    "attempts.Grade",
    "gradebook.Mark_changes",
    "lti.Passback",
    "marking.Marking",
    "marking.Marking_items",
    "marking.SecondLook",
    "regrading.Entry",
}


def everything():
    return {model: list(model._base_manager.values()) for model in apps.get_models(include_auto_created=True)}


def holds(rows, text):
    """As words of their own, since a short one now and then turns up by chance in a key or a digest."""
    unescaped = re.sub(r"\\+[nrt]", " ", str(rows))
    return re.search(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])", unescaped)


def tables_holding(*texts):
    found = everything() | {Session: [session.get_decoded() for session in Session.objects.all()]}
    return {model._meta.label for model, rows in found.items() if any(holds(rows, text) for text in texts)}


def erase(admin, key, typed=None):
    return admin.post(f"/accounts/data/?find={key}", {"confirmation": typed or key}, follow=True)


def administrator():
    return Person.with_account("Administrator", "admin@example.org", is_admin=True)


def own_export(person):
    return person.post("/account/data/").text


def test_every_relation_to_a_person_is_accounted_for():
    """A new one goes in `operations.subjects`: it is the person's own, or done by them for others."""
    assert relations_to(User).keys() | relations_to(Enrolment).keys() == THEIR_OWN | DONE_FOR_OTHERS
    assert not THEIR_OWN & DONE_FOR_OTHERS


def test_erasing_a_student_leaves_no_trace_of_them_and_all_else(site):
    own, before = rows_about(subject_called(ONE)), everything()
    direct = {name.rpartition(".")[0] for name in THEIR_OWN} | {"accounts.User"}
    assert {model._meta.label for model in own} - direct == BY_WAY_OF_OTHERS
    assert len(tables_holding(*TRACES)) >= 9
    theirs = own_export(site.classmate)

    assert "nothing was erased" in words(erase(site.admin, ONE, "yes"))
    assert "The data is erased" in words(erase(site.admin, ONE))

    connection.check_constraints()
    assert tables_holding(*TRACES) == set()
    assert not User.objects.filter(pk=site.student.user.pk).exists()
    for model, rows in everything().items():
        key = model._meta.pk.attname
        lost = {row[key] for row in before[model]} - {row[key] for row in rows}
        assert lost == own.get(model, set()) or model._meta.label in COPIES, model
    assert own_export(site.classmate) == theirs
    assert "sso.Handshake" in tables_holding("Student Two")
    changes = words(site.admin.get(f"{COURSE}/changes/"))
    assert "the same as [erased]'s ([erased])" in changes
    assert "Erased one student" in changes
    assert site.student.get("/account/data/").status_code == 302


def test_marks_that_erased_staff_gave_stay_as_marks_by_hand(site):
    given, theirs = list(Grade.objects.exclude(marker=None).order_by("id").values()), own_export(site.student)
    account = soup(site.admin.get(f"/accounts/{site.assistant.user.pk}/"))
    site.admin.post(account.select_one("[href*='data/?']")["href"], {"confirmation": "Assistant@example.org"})
    connection.check_constraints()
    assert list(Grade.objects.filter(marker__name=NOBODY).order_by("id").values()) == given != []
    assert own_export(site.student) == theirs
    assert tables_holding("Assistant One", "assistant@example.org") == set()
    assert site.assistant.get("/account/data/").status_code == 302


def test_the_whole_export_has_all_they_wrote_and_nothing_that_opens_their_account(site):
    site.student.user.refresh_from_db()
    invitation, text = (
        site.student.place().invitation,
        site.admin.post(f"/accounts/data/export?find={ONE}").text,
    )
    written = (
        "essay",
        "private answer",
        "trial",
        "draft",
        "question",
        "request",
        "£5 ✓",
        "and still waiting",
    )
    assert [part for part in written if f"OWN {part}" not in text] == []
    assert "HIDDEN" in text
    others = (
        site.student.user.password,
        invitation.token,
        site.student.user.tokens.get().token_hash,
        "Student Two",
        "THEIR essay",
    )
    assert [secret for secret in others if secret in text] == []
    assert site.student.place().changes.latest("id").what.startswith("Exported")

    text = own_export(site.student)
    assert all(f"OWN {part}" in text for part in ("private answer", "draft", "question", "£5 ✓"))
    assert [secret for secret in (*others, "HIDDEN", "REFERENCE", "WORKED") if secret in text] == []


def test_a_students_own_export_is_the_same_whatever_mark_is_withheld(student, classmate, assess):
    student.submit("seven", "7.000")
    exam = assess("seven", shown=When.RELEASED, title="Exam")
    for person, answer in ((student, "7"), (classmate, "6")):
        person.start(exam)
        person.answer(exam, "seven", answer)
        person.hand_in(exam)

    def shown(person):
        [course] = json.loads(own_export(person))["courses"]
        [sent] = course["attempts"][-1]["submissions"]
        return course["marks"][0]["points"], sent["status"], sent["score"], sent["reason"]

    assert shown(student) == shown(classmate) == (None, "withheld", None, None)
    assert "7.000" not in own_export(student)  # Their answer in the lesson is the exam's key.
    exam.released_at = timezone.now()
    exam.save()
    assert [shown(person)[:3] for person in (student, classmate)] == [
        ("1", "correct", 1),
        ("0", "incorrect", 0),
    ]


def test_only_the_administrator_can_and_the_site_keeps_its_staff(student, instructor):
    for person in (student, instructor):
        assert erase(person, ONE).status_code == 404
        assert person.post(f"/accounts/data/export?find={ONE}").status_code == 404
    admin = administrator()
    assert "only instructor of A small course" in words(erase(admin, "instructor@example.org"))
    assert "administrator cannot be erased" in words(erase(admin, "admin@example.org"))
    assert "Nobody is known" in words(erase(admin, "%00"))
    assert User.objects.count() == 3


def test_an_account_with_no_email_or_password_is_exported_and_erased(student):
    User.objects.update(email=None, password="!")
    student.force_login(User.objects.get())
    assert "Download your data" in words(student.get("/account/"))
    assert "Student One" in own_export(student)
    erase(administrator(), f"account-{student.user.pk}")
    assert tables_holding(*TRACES) == set()


def test_an_account_with_a_rostered_address_does_not_take_that_place_with_it(student, instructor):
    actions.import_roster(instructor, actions.HEADER + actions.ONE)
    admin = administrator()
    assert not holds(admin.post(f"/accounts/data/export?find={ONE}").text, "00123")
    assert "not claimed" in words(erase(admin, ONE))
    assert Enrolment.objects.filter(student_id="00123").exists()
    erase(admin, "00123")
    assert tables_holding(*TRACES) == set()


def test_an_assessment_closes_when_the_only_extension_is_erased(student, assess):
    now = timezone.now()
    homework = assess("seven", due_at=now - timedelta(days=1))
    Extension.objects.create(assessment=homework, enrolment=student.place(), due_at=now + timedelta(days=1))
    apply_changes(homework)
    assert not homework.is_over
    erase(administrator(), ONE)
    homework.refresh_from_db()
    assert homework.is_over


def test_the_command_asks_first_and_erases_on_postgresql(new_home, backup):
    home = new_home("postgresql")
    home.succeed("restore", backup)
    assert "Add --yes" in home.run("erase", ONE).stderr
    assert ONE in str(home.tables())
    assert "A small course" in home.succeed("erase", ONE.upper(), typed=f"{ONE}\n")
    assert [trace for trace in TRACES if holds(home.tables(), trace)] == []
