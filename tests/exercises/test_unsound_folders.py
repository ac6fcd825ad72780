"""Whatever is wrong with a folder is reported by file and line, and never raised."""

import os

import pytest

from tests.exercises.folders import PRODUCT, exercise, lesson, number, problems_in, write_course

MD, PY, LESSON = "exercises/rent.md", "exercises/rent.py", "lessons/1-flats.md"
ALIASES = "a0: &a0 [x, x]\n" + "\n".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 40))
OPTION = "[{text: A, why: So.}]"
FIGURE = "{model: line, data: lagos, x: area, y: rent, w: {values: [1, 4000], start: 1}, b: 0, caption: A.}"
KNOBS = f"kind: knobs\nfigure: {FIGURE}\n"
WORKED_OUT = exercise("kind: number")


def code(starter="0", solution="w * x"):
    blocks = [f"```python\ndef product(w, x):\n    return {value}\n```" for value in (starter, solution)]
    return exercise("kind: code", "Multiply.\n## Starter\n{}\n## Solution\n{}".format(*blocks))


def working(source, below=""):
    return lesson(f"```working a\n{source}\n```\n\n{below}")


# The file at fault, its text, the line and words of the report, and any other files.
UNSOUND = [
    ("course.md", "# Rents", 1, "must start with its settings"),
    ("course.md", "", 1, "must start with its settings"),
    ("course.md", "---\ntitle: A\n", 1, "between two lines"),
    ("course.md", "---\nguests: true\n---", 2, "`title` is missing"),
    ("course.md", "---\ntitle: A\nguest: true\n---", 3, "Did you mean `guests`?"),
    ("course.md", "---\ntitle: A\nformat: 2\n---", 3, "`format`"),
    ("course.md", "---\ntitle: A\n---\n\n![a](a.png)", 5, "images folder"),
    ("glossary.md", "## loss\nA.\n\n## Loss\nB.", 4, "explained twice"),
    ("glossary.md", "## loss\n$\\nonsense$", 2, "maths cannot be read"),
    ("data/bad.csv", "a,b\n1,2\n3\n", 3, "1 cell"),
    ("data/bad.csv", b"PK\x03\x04", None, "Excel workbook"),
    ("data/huge.csv", "a\n" + "1\n" * 5_000_000, None, "larger than 10,000,000 bytes"),
    (MD, number("a" * 500_000), None, "larger than 500,000 bytes"),
    (MD, b"\x89PNG\x00\x00", None, "could not be read as text"),
    ("exercises/my rent.md", number("Why?"), None, "Name the file"),
    ("exercises/rent.md.txt", number("Why?"), None, "End its name with .md"),
    ("lessons/1-flats.markdown", lesson(""), None, "End its name with .md"),
    (MD, number("Why?"), None, "Another file has this name", {"exercises/Rent.md": number("Why?")}),
    (MD, exercise("kind: number\nunit: a: b"), 4, "needs quotes"),
    (MD, exercise("kind: number\n\tanswer: 5"), 4, "cannot be read"),
    (MD, "---\n- a\n---\nWhy?", 2, "`name: value`"),
    (MD, exercise("kind: number\nKind: text"), 4, "set twice"),
    (MD, exercise(ALIASES), 4, "more than 20,000 settings"),
    (MD, exercise(f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 5000}]"), 3, "over 1,000,000 characters"),
    (MD, exercise("a: &a [*a]"), 2, "cannot be read as YAML"),
    (MD, exercise("a: " + "[" * 700 + "]" * 700), 2, "cannot be read as YAML"),
    (MD, exercise("a: " + "[" * 5000 + "]" * 5000), 3, "maximum nesting depth"),
    (MD, exercise("kind: !!python/name:os.getcwd ''"), 3, "`kind` must be one of"),
    (MD, exercise("kind: [essay]"), 3, "`kind` must be one of"),
    (MD, exercise("kind: number\ntolerence: 1"), 4, "Did you mean `tolerance`?"),
    (MD, exercise("kind: number\nanswer: five"), 4, "not part of a number"),
    (MD, exercise("kind: number\nanswer: 3,142"), 4, "could be 3142 or 3.142"),
    (MD, exercise("kind: number\nanswer: [1]"), 4, "`answer`"),
    (MD, exercise("kind: number\nanswer: 1\nscale: 0"), 5, "`scale`"),
    (MD, exercise("kind: number\nanswer: 1\ntolerance: -1"), 5, "cannot be negative"),
    (MD, exercise("kind: number\nanswer: 1\ntolerance: 1\nfigures: 2"), 2, "not both"),
    (MD, exercise("kind: number\nanswer: 1\npoints: nan"), 5, "`points`"),
    (
        MD,
        exercise("kind: number\nanswer: 1\nmistakes: [{id: same, answer: 1, message: A}]"),
        5,
        "mistake same",
    ),
    (MD, WORKED_OUT, None, "Give `answer`, or work it out in rent.py"),
    (MD, exercise(f"kind: choice\nright: {OPTION}\nwrong:\n  - why: B"), 6, "`text` is missing"),
    (MD, exercise(f"kind: choice\nright: {OPTION}\nwrong: {OPTION}"), 2, "same text"),
    (MD, exercise("kind: order\nsteps: [{text: A, after: [2]}, {text: B}, {text: C}]"), 2, "steps above it"),
    (MD, exercise(f"kind: choice\nright: {OPTION}\nwrong: []"), 2, "must be a wrong option"),
    (MD, exercise(f"kind: choice\nright: {OPTION}\nwrong: [{{text: B, place: 3}}]"), 2, "from 1 to 2"),
    (
        MD,
        exercise(f"kind: choice\nshow: 2\nright: {OPTION}\nwrong: [{{text: B, credit: 0}}]"),
        2,
        "cannot go",
    ),
    (MD, exercise("kind: choice\nright: [{text: A, credit: 0.5}]\nwrong: [{text: B}]"), None, "be correct"),
    (MD, exercise("kind: number\nanswer: 1\nranges: [{above: 0}]"), 2, "only one of"),
    (MD, exercise("kind: number\nranges: [{above: 2, below: 1}]"), 4, "No number lies"),
    (MD, exercise("kind: text\nanswers: [{text: A, credit: 0.5}]"), 2, "`credit` of 1"),
    (MD, exercise("kind: text\naccept: [A]\nwildcards: true"), 2, "go with `answers`"),
    (MD, exercise("kind: blanks\nblanks: [{kind: number}]"), 4, "needs `answer`"),
    (MD, exercise("kind: match\nitems: [&a {text: A, answer: B, why: C}, *a]"), 2, "two or more groups"),
    (
        MD,
        exercise(
            "kind: parts\nblanks: [{name: a, label: A, answer: 1},"
            " {name: b, label: B, answer: 3, follows: a}]"
        ),
        None,
        "does not come to its key",
    ),
    (MD, exercise("kind: knobs\nfigure: {model: tree}"), 4, "needs a `model`"),
    (MD, exercise(KNOBS + "measure: fit\nat_most: 1"), 2, "no measure `fit`"),
    (MD, exercise(KNOBS + "measure: mae\nat_most: 1"), None, "should be correct"),
    (MD, exercise(KNOBS + "measure: mae\nat_most: 1e9"), None, "should be incorrect"),
    (MD, exercise("kind: written\nprivate: yes"), 4, "cannot be `private`"),
    (MD, number("## Solution\nFive."), None, "no prompt"),
    (MD, number("Why?\nAnswer: 5"), 7, "students would see it"),
    (MD, number("Why?\nIs it {{ answer }}?"), 7, "{{ answer }} has no value"),
    (MD, number("Why?\n## Solution\n{{ w * 2 }}"), 8, "A placeholder holds one name"),
    (MD, number("Why?\nSee ![a][b].\n\n[b]: a.png"), 7, "images folder"),
    (MD, number("$" + "\\sqrt{" * 70_000 + "x" + "}" * 70_000 + "$"), 6, "longer than 2,000 characters"),
    (MD, code(), None, "needs its reference"),
    (MD, code(starter="w * x"), None, "starter must earn nothing", {PY: PRODUCT}),
    (MD, code(solution="w + x"), None, "Solution does not pass", {PY: PRODUCT}),
    (PY, PRODUCT, None, "no rent.md beside it"),
    (PY, "", None, "no @reference", {MD: WORKED_OUT}),
    (PY, "\ndef cases(rng:", 2, "SyntaxError", {MD: WORKED_OUT}),
    (PY, PRODUCT.replace("w * x", "w / 0"), 9, "ZeroDivisionError", {MD: WORKED_OUT}),
    (PY, PRODUCT.replace("w * x", "[w, x]"), 7, "one number", {MD: WORKED_OUT}),
    (
        PY,
        PRODUCT + '@mistake("same", "So.")\ndef same(w, x): return x * w',
        10,
        "mistake same",
        {MD: WORKED_OUT},
    ),
    (LESSON, lesson("A.\n\n{{ exercise rent }}"), 6, "no exercises/rent.md"),
    (LESSON, lesson("Try {{ exercise rent }}."), 4, "empty line above and below", {MD: number("Why?")}),
    (
        "lessons/2-more.md",
        lesson("{{ exercise rent }}"),
        4,
        "placed twice",
        {MD: number("Why?"), LESSON: lesson("{{ exercise rent }}")},
    ),
    (LESSON, lesson("{{ exercise rent }}\n\n**Answer:** 5"), 6, "readers would see it", {MD: number("Why?")}),
    (LESSON, lesson("\nA [loss](glossary:)."), 5, "no term 'loss'"),
    (LESSON, lesson("It is {{ a.b }}."), 4, "has no value"),
    (LESSON, lesson("```working\nb = 1\n```"), 4, "needs a name"),
    (LESSON, working("b = 1 / 0", "{{ a.b }}"), 4, "The working a failed"),
    (LESSON, working("b = 1", "{{ a.c }}"), 4, "The working a failed"),
    (LESSON, working("b = list(range(99))", "{{ a.b }}"), 4, "a.b: Only finite numbers"),
    (LESSON, working('open("a.secret.csv")'), 4, "The working a failed", {"data/a.secret.csv": "a\n1\n"}),
    (
        LESSON,
        lesson(f"```figure\n{FIGURE.replace('lagos', 'a.secret')}\n```"),
        4,
        "a.secret",
        {"data/a.secret.csv": "area,rent\n1,2\n"},
    ),
    (LESSON, lesson("```figure\nmodel: line\ndata: a: b\n```"), 6, "cannot be read"),
]


@pytest.mark.parametrize("row", UNSOUND, ids=lambda row: f"{row[0]}: {row[3]}")
def test_a_fault_is_reported_by_file_and_line(tmp_path, grader, row):
    file, text, line, words, *others = row
    (problem,) = problems_in(write_course(tmp_path, dict(*others) | {file: text}), grader)
    assert words in problem.text
    assert (problem.file, problem.line) == (file, line)


def test_the_files_that_those_faults_start_from_are_sound(tmp_path, grader):
    files = {MD: code(), PY: PRODUCT, LESSON: working("b = 1", "{{ a.b }}\n\n{{ exercise rent }}")}
    files["exercises/knobs.md"] = exercise(KNOBS + "measure: mae\nat_most: 22500")
    files["exercises/nested.md"] = number("`![a](b)` " + "[" * 2000 + "\n\n" + "> " * 2000 + "Why?")
    assert problems_in(write_course(tmp_path, files), grader) == []


def test_a_folder_without_its_course_file_is_told_so(tmp_path, grader):
    assert [problem.file for problem in problems_in(tmp_path, grader)] == ["course.md"]


def test_two_lessons_cannot_share_a_name(tmp_path, grader):
    write_course(tmp_path, {LESSON: lesson(""), "lessons/2-flats.md": lesson("")})
    assert "same name" in problems_in(tmp_path, grader)[0].text


def test_one_fault_does_not_hide_another_files(tmp_path, grader):
    write_course(tmp_path, {MD: "", LESSON: "", "exercises/sound.md": number("Why?"), "course.md": ""})
    assert [problem.file for problem in problems_in(tmp_path, grader)] == ["course.md", LESSON, MD]


@pytest.mark.parametrize(
    "make",
    [
        lambda path, outside: path.symlink_to(outside / "rent.md"),
        lambda path, outside: (path.parent.rmdir(), path.parent.symlink_to(outside)),
        lambda path, outside: path.symlink_to(outside / "missing.md"),
        lambda path, outside: path.symlink_to(path),
        lambda path, outside: os.mkfifo(path),
        lambda path, outside: path.mkdir(),
    ],
    ids=["link out", "linked folder", "broken link", "link to itself", "pipe", "folder"],
)
def test_only_a_file_inside_the_folder_is_read(tmp_path, grader, make):
    root = write_course(tmp_path / "course", {})
    outside = write_course(tmp_path / "outside", {MD: number("Why?")}) / "exercises"
    (root / "exercises").mkdir()
    make(root / MD, outside)
    assert list(map(str, problems_in(root, grader))) == [
        f"{MD}: This is not a file inside the course folder."
    ]
