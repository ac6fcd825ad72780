"""Keys and references reach neither a browser, before their release, nor a student's code."""

import re
import shutil

import pytest
from django.core.management import call_command

from courseapp.attempts.models import Attempt
from courseapp.courses.contents import exercise_with, lessons_variant, variant_in
from courseapp.courses.models import Course, Exercise
from courseapp.queue import jobs
from courseapp.templatetags.text import inline, markdown
from exercises.folder import BUILT_IN, Folder
from grading.verdict import fault
from tests.courseapp.people import COURSE, SCRIPT, Person, hidden_fields, newest
from tests.courseapp.small_course import FAULTY_REFERENCE, RIGHT_CODE, SLUGS, WRONG_CODE, edited
from tests.forked import run_fitmark
from tests.hosts import ON_SQLITE, environment

HIDDEN = ("WORKED", "BECAUSE", "REFERENCE", "RUBRIC", "FAULTY")


def letters(html):
    """So that a text is found however it is marked up, escaped or wrapped."""
    return "".join(re.findall(r"\w+", re.sub(r"&#?\w+;|</?\w+|\bclass=\"[^\"]*\"", "", html)))


def secrets_of(exercise, variant):
    """Each as it stands in the author's file, and as a page would render it."""
    question, is_code = exercise.question, exercise.question.kind == "code"
    solution = exercise.solution if is_code else exercise.worked_solution(variant)
    options = [option for name in ("options", "items", "steps") for option in getattr(question, name, [])]
    reasons = [variant.fill(option.why) for option in options]
    reasons += [variant.fill(m.message) for m in [*variant.mistakes, *getattr(question, "mistakes", [])]]
    source = exercise.reference.source if exercise.reference else ""
    texts = [solution, markdown(solution), source, *reasons, *map(inline, reasons)]
    texts += [getattr(question, "rubric", ""), *re.findall(r"(?ms)^@reference.*?\n\n\n", source)]
    return {letters(text) for text in texts if text}


def test_no_page_of_the_built_in_course_holds_anything_unreleased(db, first_home, tmp_path):
    env = environment(shutil.copytree(first_home, tmp_path / "home"), **ON_SQLITE)
    assert run_fitmark("dumpdata", "courses", "--output", tmp_path / "rows.json", env=env).returncode == 0
    call_command("loaddata", tmp_path / "rows.json", verbosity=0)
    course, student = Course.objects.get(), Person.with_account("Student One", "student@example.org")
    lessons = {
        lesson.pk: letters(student.get(lesson.get_absolute_url()).text) for lesson in course.lessons.all()
    }
    leaks, count = [], 0
    for row in course.exercises.all():
        exercise, url = exercise_with(row.digest), row.get_absolute_url()
        page = student.get(url)
        form = hidden_fields(page)
        pages = [
            page,
            student.post(f"{url}submit", form, headers=SCRIPT),
            student.post(f"{url}solution", form),
        ]
        if row.kind == "code":
            student.post(f"{url}submit", form | {"answer": "pass"})
            jobs.complete(jobs.claim(slow_too=True), fault(f"FAULTY {exercise.reference.source}"), None)
            pages += [student.get(url), student.get(newest().get_absolute_url())]
        assert "FAULTY" not in "".join(reply.text for reply in pages)
        seen = letters("".join(reply.text for reply in pages))
        assert letters(markdown(page.context["card"].prompt)) in seen
        for secret in secrets_of(exercise, variant_in(lessons_variant(row.digest))):
            count += 1
            if secret in seen or secret in lessons.get(row.lesson_id, ""):
                leaks.append((row.slug, secret))
    assert count > 3 * len(Folder(BUILT_IN).exercise_files)
    assert leaks == []


def test_no_page_holds_a_reason_a_solution_or_a_rubric_before_an_answer(student):
    pages = [student.get(f"{COURSE}/{page}/") for page in ("lessons/first", "lessons/second", "progress")]
    pages += [student.open(slug) for slug in SLUGS]
    pages += [student.act(slug, "vary") for slug in ("triple", "pairs", "steps")]
    pages.append(student.get(student.send(f"{COURSE}/practise", lesson="first").url))
    assert {page.status_code for page in pages} == {200}
    assert [word for word in HIDDEN for page in pages if word in page.text] == []


def test_a_wrong_answer_releases_only_its_own_reason_and_no_key(student, republish):
    republish(edited("exercises/seven.md", "answer: 7", "answer: 86421.5"))
    wrong = 1 - variant_in(lessons_variant(Exercise.objects.get(slug="pick").digest)).layout.index(0)
    reply = student.submit("pick", wrong)
    assert ("it is added" in reply.text, "it multiplies" in reply.text) == (True, False)
    pages = [student.submit("seven", "1"), student.open("seven"), student.get(newest().get_absolute_url())]
    assert not re.search("86,?421", "".join(page.text for page in pages))
    assert re.search("86,?421", student.act("seven", "solution").text)


def test_one_variants_solution_does_not_open_the_next(student):
    student.submit("triple", "1")
    student.act("triple", "solution")
    assert "WORKED" not in student.act("triple", "vary").text + student.open("triple").text
    assert student.act("triple", "solution").status_code == 403
    assert Attempt.objects.filter(revealed_at__isnull=False).count() == 1


@pytest.mark.parametrize("change", [{}, {"exercises/double.py": FAULTY_REFERENCE}], ids=["sound", "faulty"])
def test_no_verdict_on_code_holds_the_reference_the_seed_or_a_faults_text(student, worker, republish, change):
    republish(change)
    replies = [student.act("double", action, answer=WRONG_CODE) for action in ("run", "submit")]
    worker.drain()
    pages = [*map(student.poll, replies), student.open("double"), student.get(newest().get_absolute_url())]
    seed = [newest().grade.verdict.draw[:12]] if newest().grade else []
    assert newest().status == ("fault" if change else "incorrect")
    assert [word for word in (*HIDDEN, *seed) for page in pages if word in page.text] == []


def test_a_students_code_runs_confined_and_finds_no_key_in_its_process(student, worker, course, tmp_path):
    planted = tmp_path / "planted"
    planted.write_text("planted")
    source = f"""
import gc, os
try:
    print(open({str(planted)!r}).read())
except PermissionError:
    print("refused")
texts = [r for o in gc.get_objects() for r in gc.get_referents(o) if type(r) is str] + [*os.environ.values()]
marks = [word[::-1] for word in ("ECNEREFER #", {course.draw_key[::-1]!r})]
print(sum(mark in text for text in texts for mark in marks))
"""
    student.submit("double", source + RIGHT_CODE)
    worker.drain()
    assert (newest().status, newest().grade.verdict.output.split()) == ("correct", ["refused", "0"])
