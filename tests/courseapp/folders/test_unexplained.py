import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseapp.authoring.unexplained.typed import with_mistake
from courseapp.courses.contents import exercise_with
from courseapp.courses.models import Exercise
from courseapp.courses.sources import folder_of, published_files
from courseapp.people.enrolling import enrol
from exercises.exercise import source_of
from grading.engine import exemplars
from grading.engine.reference import Exemplar
from grading.text import printable
from tests.courseapp.people import COURSE, Person, newest, soup, words
from tests.courseapp.small_course import FILES, REFERENCE, RIGHT_CODE, edited
from tests.exercises.folders import problems_in

SQUARED = ["x * x", "x ** 2", "pow(x, 2)"]
MESSAGE = "You squared `x`. Add it to itself."


def code(value):
    return f"def double(x):\n    return {value}\n"


def url(slug):
    return f"{COURSE}/library/exercises/{slug}/unexplained/"


@pytest.fixture
def answer(course, worker):
    """Each answer comes from a new student of the class."""

    def answer(slug, *texts):
        for text in texts:
            person = Person.with_account("Student", f"{course.enrolments.count()}@example.org")
            enrol(person.user, course)
            person.submit(slug, text)
            worker.drain()
        return newest().grade.verdict

    return answer


@pytest.fixture
def press(instructor, worker):
    def press(slug, button, **fields):
        assert instructor.send(url(slug) + button, **fields).status_code == 302
        worker.tasks.drain()
        return instructor.get(url(slug))

    return press


def groups_on(page):
    return [group for group, _ in page.context["groups"]]


def test_wrong_code_is_grouped_by_what_it_computes(answer, press, republish, guest, instructor, worker):
    answer(
        "double",
        *map(code, [*SQUARED, "x * x * 1.00001", "x + 3", "(x, x)", "[x] * 2", "x * 3", "None", "x + x"]),
    )
    for outsider in (guest, instructor):
        outsider.submit("double", code("x + 4"))
    worker.drain()
    named = (
        "\n\nfrom fitmark import mistake\n@mistake('thrice', 'Too many.')\ndef thrice(x):\n    return 3 * x\n"
    )
    republish({"exercises/double.py": REFERENCE.replace("x + x", "2.0 * x") + named})
    page = press("double", "group")
    assert [(group.students, group.answers) for group in groups_on(page)] == [
        (4, [code("x * x")]),
        (2, [code("(x, x)")]),
        (1, [code("x + 3")]),
    ]
    assert "On three x 3 Theirs 9 Expected 6" in words(page)
    assert "Not grouped: 1 answer" in words(page)


def test_a_private_answer_is_never_grouped(answer, press, republish):
    republish(edited("exercises/double.md", "points: 2", "private: true"))
    answer("double", code("x * x"))
    republish({})
    assert groups_on(press("double", "group")) == []


def test_a_named_group_explains_that_mistake_alone_and_changes_no_mark(answer, press, course, grader):
    before = answer("double", *map(code, SQUARED))
    (group,) = groups_on(press("double", "group"))
    page = press("double", "name", group=group.key, message=MESSAGE, code=code("x*x"))
    assert (groups_on(page), "You squared x" in words(page)) == ([], True)
    after = answer("double", code(SQUARED[-1]))
    assert (after.reason, after.diagnosis) == (MESSAGE, "you-squared-x-add-it")
    assert (after.score, after.status, after.draw) == (0, before.status, before.draw)
    assert answer("double", code("x + 6")).diagnosis is None  # It agrees on the example only.
    assert [group.answers for group in groups_on(press("double", "group"))] == [[code("x + 6")]]
    files = published_files(course)
    assert files["exercises/double.py"] == FILES["exercises/double.py"].encode()
    assert MESSAGE in files["exercises/double.you-squared-x-add-it.py"].decode()
    with folder_of(files) as folder:
        assert problems_in(folder.root, grader) == []
    press("double", "remove", id="you-squared-x-add-it")
    assert answer("double", code("x * x")).diagnosis is None


def test_an_example_that_is_edited_into_other_code_is_refused_and_comes_back(answer, press, instructor):
    answer("double", code("x * x"))
    (group,) = groups_on(press("double", "group"))
    page = press("double", "name", group=group.key, message=MESSAGE, code=RIGHT_CODE)
    assert "does not compute what the group's does" in words(page)
    assert soup(page).select_one("[name=message]")["value"] == MESSAGE
    page = instructor.send(url("double") + "name", group=group.key, message=" ", code="# Tidied\x00")
    assert ("required" in words(page), "# Tidied" in page.text) == (True, True)
    assert Exercise.objects.get(slug="double").versions.count() == 1


@pytest.mark.parametrize(
    "on_drawn_cases",
    ["2 * x", "1 / 0", "__import__('os')._exit(1)", "[0 for _ in iter(int, 1) if False]", "float('nan')"],
)
def test_whatever_an_exemplar_does_it_costs_others_nothing(course, grader, monkeypatch, on_drawn_cases):
    exemplar = Exemplar(
        id="odd", message="Odd.", part="double", source=code(f"9 if x == 3 else {on_drawn_cases}")
    )
    plain = exercise_with(Exercise.objects.get(slug="double").digest).reference
    reference, runs, run = plain.model_copy(update={"exemplars": [exemplar]}), [], exemplars.briefly
    monkeypatch.setattr(exemplars, "briefly", lambda *given: runs.append(run(*given)) or runs[-1])
    assert (grader.grade(reference, RIGHT_CODE, b"key").score, runs) == (1, [])
    for value in ("x * x", "x ** 2", "x + 1", "x + 2"):
        assert grader.grade(reference, code(value), b"key") == grader.grade(plain, code(value), b"key")
    # Once on the examples, then only for code that agrees there, and never again once it has met a limit.
    assert len(runs) == (2 if [] in runs else 3)


def test_a_students_code_that_was_left_behind_does_not_stop_a_publication(republish, grader):
    head = f"# Message: {MESSAGE}\n# Part: gone\n"
    assert republish({"exercises/double.old.py": head + "raise", "exercises/retired.old.py": head})
    with folder_of(
        {path: text.encode() for path, text in FILES.items()} | {"exercises/double.x.py": b"x"}
    ) as f:
        assert "# Message:" in str(problems_in(f.root, grader))


@pytest.mark.parametrize(
    ("slug", "same", "other", "later"),
    [
        ("seven", ["14", "14.0", "2*7", "14.001"], "15", "28/2"),
        ("name-it", ["Slope", "the slope"], "{{ x }}", "SLOPE!"),
    ],
)
def test_the_same_typed_answer_becomes_a_named_mistake(answer, press, slug, same, other, later):
    answer(slug, *same, other)
    groups = groups_on(press(slug, "group"))
    assert [group.students for group in groups] == [len(same), 1]
    for group in groups:
        press(slug, "name", group=group.key, message="Not {{ that }}: look again.")
    verdicts = [answer(slug, later), answer(slug, other)]
    assert [verdict.diagnosis for verdict in verdicts] == ["not-that-look-again", "not-that-look-again-2"]
    assert (verdicts[0].reason, verdicts[0].score) == ("Not {{ that }}: look again.", 0)
    assert groups_on(press(slug, "group")) == []


@pytest.mark.parametrize(
    ("slug", "wrong", "again"), [("seven", "14", "2*7"), ("double", code("x * x"), code("x**2"))]
)
def test_a_student_who_had_begun_is_told_of_a_mistake_named_since(
    answer, press, student, worker, slug, wrong, again
):
    student.submit(slug, wrong)
    answer(slug, wrong)
    (group,) = groups_on(press(slug, "group"))
    press(slug, "name", group=group.key, message=MESSAGE, code=wrong)
    student.submit(slug, again)
    worker.drain()
    assert "Add it to itself." in words(student.open(slug))


def test_a_later_mistake_that_earns_credit_does_not_reach_an_earlier_attempt(student, republish):
    student.submit("seven", "1")
    republish(
        edited(
            "exercises/seven.md",
            "answer: 7",
            "answer: 7\nmistakes: [{id: a, answer: 2, message: Near., credit: 0.5}]",
        )
    )
    assert "Near." not in words(student.submit("seven", "2"))


OLD = "{id: old, answer: 1, message: Old.}"


@settings(max_examples=40, derandomize=True, deadline=None)
@given(message=st.text(min_size=1).map(lambda text: " ".join(printable(text).split())))
@pytest.mark.parametrize(
    "head",
    [
        "title: A\n",
        "  title: A\n",
        "{title: A}\n",
        "mistakes: []\ntitle: A\n",
        f"mistakes: [{OLD},]\n",
        f"Mistakes:\n- {OLD}\n\n# About the title\ntitle: A\n",
        "title: A\nmistakes:\n    - id: old\n      message: |\n        Old.\n        # Still old.\n",
    ],
)
def test_adding_a_mistake_keeps_all_that_the_author_typed(head, message):
    text, entry = f"---\n# A comment\n{head}---\nWhat?\n", {"id": "new", "answer": "2", "message": message}
    written, before = with_mistake(text, entry), source_of(text, "")
    mistakes = [*before.settings.get("mistakes", []), entry]
    assert source_of(written, "") == before._replace(settings=before.settings | {"mistakes": mistakes})
    rest = iter(written)
    assert all(character in rest for character in text)


def test_only_an_instructor_reaches_the_page(student, assistant, instructor, course):
    enrol(student.user, course)
    for person, status in ((student, 404), (assistant, 403)):
        replies = [person.send(url("double") + button) for button in ("group", "name", "remove")]
        assert {reply.status_code for reply in [person.get(url("double")), *replies]} == {status}
    assert "Nobody in the class" in words(instructor.get(url("double")))
    assert "Answers can be grouped for code" in words(instructor.get(url("triple")))


def test_the_library_still_opens_beside_a_students_code(instructor, republish):
    republish({"exercises/double.squared.py": f"# Message: {MESSAGE}\n# Part: double\n{code('x * x')}"})
    for page in ("", "exercises/double/", "exercises/double/versions/", "transfer/download"):
        assert instructor.get(f"{COURSE}/library/{page}").status_code == 200
    assert instructor.get(f"{COURSE}/library/exercises/double.squared/").status_code < 500
    assert "double.squared" not in instructor.get(f"{COURSE}/library/").text
    with folder_of(published_files(Exercise.objects.get(slug="double").course)) as folder:
        assert [exemplar.id for exemplar in folder.exercise("double").reference.exemplars] == ["squared"]
    republish({"exercises/retired.squared.py": f"# Message: {MESSAGE}\n# Part: double\n{code('x * x')}"})
    assert instructor.get(f"{COURSE}/library/").status_code == 200


@pytest.mark.parametrize("head", ["title:\t\tA\n", "title: A\t\n", f"mistakes:\t\t[{OLD}]\ntitle: A\n"])
def test_a_mistake_can_be_added_to_settings_that_hold_tabs(head):
    text, entry = f"---\n{head}---\nWhat?\n", {"id": "new", "answer": "2", "message": "New."}
    settings = source_of(with_mistake(text, entry), "").settings
    assert (settings["title"], settings["mistakes"][-1]) == ("A", entry)
