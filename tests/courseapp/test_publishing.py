import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from courseapp.courses import preparing, publishing
from courseapp.courses.contents import exercise_with
from courseapp.courses.differences import differences
from courseapp.courses.models import Exercise, Variant
from courseapp.courses.publishing import Overtaken, publish, publish_changes
from courseapp.courses.sources import folder_of, history, published_digests, published_files
from exercises.checking import Problems
from exercises.folder import Folder
from exercises.problems import Unsound
from tests.courseapp.people import COURSE, newest, words
from tests.courseapp.small_course import FAULTY_REFERENCE, FILES, RIGHT_CODE, edited, exercise
from tests.exercises.folders import problems_in

NEW_KEY = edited("exercises/seven.md", "7", "8")
NEW_TITLE = edited("course.md", "A small", "A little")


def versions():
    return dict(Exercise.objects.values_list("slug", "current"))


def everything():
    return [
        list(model.objects.order_by("pk").values()) for model in apps.get_app_config("courses").get_models()
    ]


def test_an_unchanged_folder_changes_nothing(republish):
    before = everything()
    assert not republish({})
    assert everything() == before


def test_only_a_changed_exercise_gets_a_new_version(republish):
    before = versions()
    assert republish(NEW_KEY | NEW_TITLE)
    assert [slug for slug, version in versions().items() if version != before[slug]] == ["seven"]


def test_a_new_key_marks_new_answers_and_leaves_old_grades_as_they_were(student, classmate, republish):
    student.submit("seven", "7")
    old = newest()
    republish(NEW_KEY)
    classmate.submit("seven", "7")
    assert (student.score("seven").reported, classmate.score("seven").reported) == (1, 0)
    assert exercise_with(old.grade.version.digest).question.answer == 7


def test_waiting_code_is_graded_on_the_version_that_it_answered(student, worker, republish):
    reply = student.submit("double", RIGHT_CODE)
    republish(edited("exercises/double.py", "x + x", "x + x + x"))
    worker.drain()
    assert "Correct" in words(student.poll(reply))


def test_what_is_removed_keeps_its_work_and_can_come_back(student, instructor, republish):
    student.submit("seven", "7")
    student.send(f"{COURSE}/lessons/second/finish")
    before = versions()
    republish({"exercises/seven.md": None, "lessons/2-second.md": None})
    assert student.open("seven").status_code == student.get(f"{COURSE}/lessons/second/").status_code == 404
    assert "seven" not in instructor.get(f"{COURSE}/gradebook/marks.csv").text
    for person in (student, instructor):
        assert "Correct" in words(person.get(newest().get_absolute_url()))
    republish({})
    assert versions() == before
    assert all(text in words(student.get(f"{COURSE}/lessons/second/")) for text in ("Solved", "Finished"))


@pytest.mark.parametrize(
    "flaw",
    [
        {"exercises/triple.py": "raise ValueError"},
        {"exercises/name-it.md": None},
        edited("lessons/1-first.md", "flats.csv", "missing.csv"),
    ],
    ids=["reference", "placing", "working"],
)
def test_an_unsound_folder_publishes_nothing(republish, flaw):
    before = everything()
    with pytest.raises(Unsound):
        republish(NEW_KEY | NEW_TITLE | flaw)
    assert everything() == before


def test_a_failure_while_storing_publishes_nothing(republish, monkeypatch):
    before = everything()
    monkeypatch.setattr(publishing, "requeue_faults", lambda course: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        republish(NEW_KEY | NEW_TITLE)
    assert everything() == before


@pytest.mark.parametrize("slug", ["small", "new"])
def test_two_publications_that_overlap_leave_the_later_one_whole(republish, monkeypatch, slug):
    build_variants = preparing.build_variants

    def let_another_finish_first(*arguments):
        monkeypatch.undo()
        republish(NEW_KEY, slug)
        return build_variants(*arguments)

    monkeypatch.setattr(preparing, "build_variants", let_another_finish_first)
    republish({"exercises/name-it.md": FILES["exercises/seven.md"]}, slug)
    seven = Exercise.objects.get(course__slug=slug, slug="seven")
    assert (seven.current.digest, exercise_with(seven.digest).question.answer) == (seven.digest, 7)


def test_each_course_draws_its_own_numbers_but_shares_the_lessons(republish):
    republish({}, "other")
    pools = Variant.objects.filter(version__exercise__slug="triple").order_by("number")
    ours, theirs = (
        [v.content for v in pools.filter(version__exercise__course__slug=s)] for s in ("small", "other")
    )
    assert (ours[0] == theirs[0], ours[1:] == theirs[1:]) == (True, False)


def encoded(files):
    return {path: text and text.encode() for path, text in files.items()}


@pytest.fixture
def edit(course, grader, instructor):
    """Publishes some files as the browser does."""

    def edit(changes, started_from=(), progress=None):
        changes, started_from = encoded(changes), dict(started_from)
        return publish_changes(course, changes, grader, progress, instructor.user, started_from=started_from)

    return edit


def test_a_persons_publication_is_refused_with_all_that_check_finds(edit, grader):
    flaws = {
        "exercises/double.py": FAULTY_REFERENCE,
        "exercises/stray.py": "pass",
        "data/empty.csv": "x",
        **edited("exercises/seven.md", "answer", "anwser"),
        **edited("lessons/1-first.md", "flats.csv", "missing.csv"),
    }
    with pytest.raises(Problems) as refusal:
        edit(flaws)
    with folder_of(encoded(FILES | flaws)) as folder:
        assert refusal.value.problems == problems_in(folder.root, grader)
    assert {problem.file for problem in refusal.value.problems} == set(flaws)
    assert "exercises/double.py:11: KeyError" in str(refusal.value)


def test_mending_one_key_reads_and_runs_nothing_else(edit, monkeypatch, course):
    read, notes, reader = [], [], Folder.exercise
    monkeypatch.setattr(Folder, "exercise", lambda folder, id: read.append(id) or reader(folder, id))
    monkeypatch.setattr(Folder, "lesson", None)
    monkeypatch.setattr(preparing, "build_lesson", None)
    publication = edit(NEW_KEY, progress=lambda *note: notes.append(note))
    assert read == publication.new_versions == ["seven"]
    assert notes[-2:] == [(2, 3, "Checking seven"), (3, 3, "Storing the course")]
    assert course.changes.last().what == "Published. Changed exercises/seven.md."


def test_a_changed_dataset_reaches_all_that_reads_it(edit, student):
    assert edit(edited("data/flats.csv", "3,6", "4,8")).new_versions == ["slide"]
    assert "come to 14" in words(student.get(f"{COURSE}/lessons/first/"))


def test_an_untouched_lesson_is_still_checked_against_the_glossary(edit):
    with pytest.raises(Problems, match=r"lessons/1-first\.md"):
        edit({"glossary.md": None})


def test_an_exercise_that_leaves_its_lesson_is_public_only_if_it_is_for_practice(edit):
    edit(edited("exercises/seven.md", "practice: true", ""))
    edit({"lessons/2-second.md": None})
    public = dict(Exercise.objects.values_list("slug", "is_public"))
    assert (public["seven"], public["essay"]) == (False, True)


def test_a_change_that_is_taken_back_returns_to_the_old_version(edit, course, instructor):
    before = versions()
    edit(NEW_KEY | {"exercises/seven.py": None, "README.md": "Notes"})
    newest, first = history(course, "exercises/seven.md")
    assert (newest.author, first.author) == (instructor.user, None)
    old = {"exercises/seven.md": bytes(first.blob.content).decode(), "README.md": None}
    assert edit(old).new_versions == ["seven"]
    assert (versions(), published_files(course)) == (before, encoded(FILES))


def test_a_publication_from_files_that_have_since_changed_is_refused(edit, course, grader):
    base, digests = course.digest, published_digests(course)
    edit(NEW_KEY)
    with folder_of(encoded(FILES | NEW_TITLE)) as folder, pytest.raises(Overtaken):
        publish(folder, "small", grader, base=base)
    with pytest.raises(Overtaken, match=r"exercises/seven\.md"):
        edit(edited("exercises/seven.md", "7", "9"), {"exercises/seven.md": digests["exercises/seven.md"]})
    edit(NEW_TITLE, {"course.md": digests["course.md"]})
    assert published_files(course) == encoded(FILES | NEW_KEY | NEW_TITLE)


def test_an_edit_keeps_what_was_published_while_it_was_being_checked(edit, course):
    others = [NEW_TITLE]
    edit(NEW_KEY, progress=lambda *note: others and edit(others.pop()))
    assert published_files(course) == encoded(FILES | NEW_KEY | NEW_TITLE)


def test_a_bank_is_stored_in_bulk(edit):
    bank = {f"exercises/q{n}.md": exercise(f"kind: number\ntitle: Sum\nanswer: {n}") for n in range(300)}
    with CaptureQueriesContext(connection) as queries:
        edit(bank)
    assert Exercise.objects.filter(title="Sum", current__variants__number=0).count() == 300
    assert len(queries) < 60


def test_differences_say_whose_work_and_which_edits_are_at_stake(edit, course, assess, student, instructor):
    student.submit("seven", "7")
    assess("double")
    edit(NEW_KEY)
    files = encoded(FILES | {"data/new.csv": "x\n1\n"})
    del files["exercises/double.md"], files["exercises/double.py"]
    found = [
        (d.name, d.how, d.students, d.assessments, d.overwrites and d.overwrites.author)
        for d in differences(course, files)
    ]
    assert found == [
        ("data/new.csv", "added", 0, [], None),
        ("double", "retired", 0, ["Homework 1"], None),
        ("seven", "changed", 1, [], instructor.user),
    ]


def test_code_is_proved_unless_the_caller_says_that_it_is_trusted(course, grader):
    with folder_of(encoded(FILES | {"exercises/double.py": FAULTY_REFERENCE})) as folder:
        with pytest.raises(Problems, match="KeyError"):
            publish(folder, "small", grader)
        assert publish(folder, "small", grader, is_trusted=True).new_versions == ["double"]
