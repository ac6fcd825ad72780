import csv
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courseapp.lms.gradebooks import read_gradebook
from courseapp.lms.layout import UnknownColumns
from courseapp.lms.marks import read_marks
from courseapp.lms.people import Person, match
from courseapp.lms.roster import read_roster
from exercises.files import BadFile
from tests.courseapp.lms.saving import BLACKBOARD, CANVAS, EXPORTS, cells_of, saved, seeded, workbook

TYPED = """\
Name,Email,Student ID,Section
José Núñez,JNunez@Example.edu,00123,A
"Two, Student",stwo@example.edu,00124,
"""
JOSE = Person(name="José Núñez", first_name="José", last_name="Núñez", student_id="00123")
FIRST = {
    "canvas": (replace(JOSE, row=4, login="jnunez", lms_id="1207", section="Sec A"), [6]),
    "moodle": (replace(JOSE, row=2, email="jnunez@example.edu"), []),
    "brightspace": (replace(JOSE, row=2, email="jnunez@example.edu", login="jnunez", hash_prefix=True), [4]),
    "blackboard": (replace(JOSE, row=2, login="jnunez"), [4]),
}


def roster(text, **options):
    return read_roster(text.encode(), **options)


def who(found):
    return [replace(person, row=0) for person in found.students]


@pytest.mark.parametrize("lms", EXPORTS)
def test_each_lms_export_gives_its_students_without_its_test_account(lms):
    found, (first, skipped) = roster(EXPORTS[lms]), FIRST[lms]
    assert (found.lms, found.problems, found.warnings) == (lms, [], [])
    assert found.students[0] == replace(first, lms=lms)
    assert [person.name for person in found.students] == ["José Núñez", "Student Two"]
    assert [remark.row for remark in found.skipped] == skipped


@seeded
@given(
    text=st.sampled_from([TYPED, *EXPORTS.values()]),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    case=st.sampled_from([str, str.upper, str.lower]),
    title=st.sampled_from([[], [["ML 101, autumn"]], [["Course", "ML 101"], ["Tutor", "t@example.edu"]]]),
    blanks=st.lists(st.tuples(st.integers(0, 6), st.sampled_from([[], ["", "", ""]])), max_size=3),
    order=st.randoms(use_true_random=False),
)
def test_any_way_of_saving_gives_the_same_roster(
    text, delimiter, encoding, newline, quoting, case, title, blanks, order
):
    header, *rows = cells_of(text)
    places = order.sample(range(len(header)), len(header))
    rows = title + [[row[place] for place in places] for row in [list(map(case, header)), *rows]]
    for place, blank in blanks:
        rows.insert(place, blank)
    found = read_roster(saved(rows, delimiter, encoding, newline, quoting))
    assert (who(found), found.problems) == (who(roster(text)), [])


@pytest.mark.parametrize("text", [TYPED, CANVAS])
def test_a_workbook_gives_the_same_roster_whatever_it_is_called(text):
    assert who(read_roster(workbook([["ML 101"], [], *cells_of(text)]))) == who(roster(text))


def test_a_workbooks_numeric_ids_are_whole_and_its_other_sheets_are_mentioned():
    found = read_roster(workbook([["Student no."], [2001234], [12345678901234567]], [["Section B"]]))
    assert [person.student_id for person in found.students] == ["2001234"]
    assert [(row, "rounded" in reason) for row, reason in found.problems] == [(3, True)]
    assert found.warnings == [(1, "Only the sheet “Sheet1” was read.")]


ONE, TWO = "one@example.edu", "two@example.edu"
PLAIN = {
    "spellings": f"Given name,FAMILY_NAME,E-mail\nStudent,One,{ONE}\nStudent,Two,{TWO}",
    "German": f"Name;Vorname;E-Mail-Adresse\nOne;Student;{ONE}\nTwo;Student;{TWO}",
    "Spanish": f"Nombre,Apellido(s),Dirección de correo\nStudent,One,{ONE}\nStudent,Two,{TWO}",
    "unknown words": f"Opiskelija,Sähköposti\nStudent One,{ONE}\nStudent Two,{TWO}",
    "no header": f"Student One,{ONE}\nStudent Two,{TWO}",
    "no header, roles": f"ML 101\n{ONE}\tStudent\tStudent One\n{TWO}\tStudent\tStudent Two",
    "a line each": f"Student One <{ONE}>\nStudent Two <{TWO}>",
    "surnames first": f'ML 101, autumn\n"One, Student" <{ONE}>\nTwo, Student <{TWO}>',
    "one line": f"Student One <{ONE}>, Student Two <{TWO}>",
    "one line, semicolons": f"One, Student <{ONE}>; 'Student Two' <{TWO}>;",
    "in a column": f"Group,Student\nA,Student One <{ONE}>\nA,Student Two <{TWO}>",
    "two files joined": f"Name,Email\nStudent One,{ONE}\nName,Email\nStudent Two,mailto:{TWO}\nTotal,",
}


@pytest.mark.parametrize("case", PLAIN)
def test_typed_lists_are_read_without_being_told_their_columns(case):
    found = roster(PLAIN[case])
    assert [(each.name, each.email) for each in found.students] == [
        ("Student One", ONE),
        ("Student Two", TWO),
    ]
    assert found.problems == []


@pytest.mark.parametrize("text", [f"{ONE}\n{TWO}", f"{ONE}, {TWO}", f"{ONE}\n{TWO},Student Two"])
def test_the_first_of_a_list_of_addresses_is_not_taken_for_a_header(text):
    assert [person.email for person in roster(text).students] == [ONE, TWO]


def test_moodle_is_known_in_any_language_and_its_participants_may_be_teachers():
    found = roster(f"Etunimi,Sukunimi,Posti,Ladattu\nAa,One,{ONE},1760000000\nBb,Two,{TWO},1760000001")
    assert (found.lms, found.mapping) == ("moodle", {"first_name": 0, "last_name": 1, "email": 2})
    found = roster(f"\ufeffFirst name,Last name,Email address,Groups\nStudent,One,{ONE},Lab A")
    assert (found.lms, found.students[0].section) == ("moodle", "Lab A")
    assert "teachers" in found.warnings[0].reason


def test_a_typed_id_is_never_taken_for_the_one_that_canvas_gives():
    [person] = roster('Student,ID,Section\n"One, Student, Jr.",1207,A').students
    assert (person.name, person.student_id, person.lms_id, person.lms) == ("Student One Jr.", "1207", "", "")


def test_columns_that_cannot_be_told_can_be_mapped():
    text = "Kuka,Tunnus\nStudent One,sone"
    with pytest.raises(UnknownColumns) as refused:
        roster(text)
    assert refused.value.headers == ["Kuka", "Tunnus"]
    assert roster(text, mapping={"name": 0, "login": 1}, domain="@Example.edu").as_json() == {
        "students": [
            {
                "name": "Student One",
                "email": "sone@example.edu",
                "login": "sone",
                "student_id": "",
                "section": "",
            }
        ],
        "skipped": [],
    }
    for mapping in ({"login": 2}, {"login": -1}, {"shoe": 0, "login": 1}, {"name": 0}):
        with pytest.raises(UnknownColumns):
            roster(text, mapping=mapping)
    with pytest.raises(BadFile, match="not a domain"):
        roster(CANVAS, domain="example edu")


@pytest.mark.parametrize(
    "written", ["2001234", "2001234.0", '"2,001,234"', '="2001234"', "'2001234", "２００１２３４"]
)
def test_an_id_is_the_same_however_a_spreadsheet_shows_it(written):
    assert roster(f"Email,ID\n{ONE},{written}").students[0].student_id == "2001234"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"Student Two,{TWO},00123", "student id “00123” is also in row 2"),
        (f"Student Two,{ONE.upper()},00124", "is also in row 2"),
        ("Student Two,two@example,00124", "not an email address"),
        ("Student Two,two..2@example.edu,00124", "not an email address"),
        ("Student Two,,", "no email, login or student id"),
        (f"Student Two,{TWO},1.23E+08", "rounded"),
        (f"Student Two,{TWO},#REF!", "damaged"),
        (f"Two, Student,{TWO},00124", "more cells than the header"),
        (f"{'x' * 151},{TWO},00124", "longer than 150"),
    ],
)
def test_a_bad_row_is_a_problem_with_its_number(row, cause):
    [problem] = roster(f"Name,Email,ID\nStudent One,{ONE},00123\n\n{row}").problems
    assert problem.row == 4
    assert cause in problem.reason


def test_staff_and_repeats_are_skipped_and_doubts_are_warnings():
    found = roster(
        "Username,ID,Role\na,00123,Student\nb,124,Learner\nc,20125,Visitor\nA,00123,student\n"
        "d,1,Teacher\ne,2,TA\nf,3,Student Assistant"
    )
    assert [person.login for person in found.students] == ["a", "b", "c"]
    assert [remark.row for remark in found.skipped] == [5, 6, 7, 8]
    assert [(row, "zeros" in why) for row, why in found.warnings] == [(3, True), (4, False)]
    assert "not active" in roster(BLACKBOARD.replace("Yes", "No", 1)).warnings[0].reason


def test_a_student_with_a_name_like_a_heading_is_kept():
    found = roster(f"First name,Last name,Email\nMean,One,{ONE}\nPoints Possible,Total,{TWO}")
    assert len(found.students) == 2


PIECES = [*',,,;\t\n\n\n"<>@# =\x1b', "Email", "ID", "Student", "SIS Login ID", "OrgDefinedId", "9,5", ONE]


@seeded
@given(st.sampled_from(["", *EXPORTS.values()]), st.integers(0, 500), st.lists(st.sampled_from(PIECES)))
def test_a_mangled_file_is_read_or_refused_but_never_crashes(text, place, pieces):
    data = (text[:place] + "".join(pieces) + text[place:]).encode()
    with suppress(BadFile):
        assert all(person.keys() for person in read_roster(data).students)
    for read in (read_marks, read_gradebook):
        with suppress(BadFile):
            read(data)


ON_RECORD = [
    Person(name="Student One", email=ONE, login="sone", student_id="00123", lms="canvas", lms_id="7"),
    Person(name="Student Two", email=TWO, student_id="00124"),
]


@pytest.mark.parametrize(
    ("fields", "outcome"),
    [
        ({"lms": "canvas", "lms_id": "7", "email": "new@example.edu"}, 0),
        ({"login": "SOne"}, 0),
        ({"student_id": "124", "email": TWO}, 1),
        ({"student_id": "00124", "email": "new@example.edu", "name": "two, student"}, 1),
        ({"name": "Student One", "email": "new@example.edu"}, "unmatched"),
        ({"lms": "moodle", "lms_id": "7"}, "unmatched"),
        ({"student_id": "00123", "email": TWO}, "conflict"),
        ({"student_id": "00124", "email": "new@example.edu", "name": "Student Three"}, "conflict"),
    ],
)
def test_people_are_matched_by_identifiers_and_never_by_name_alone(fields, outcome):
    found = match([Person(**fields)], ON_RECORD)
    assert [
        *found.pairs.values(),
        *["unmatched"] * len(found.unmatched),
        *["conflict"] * len(found.conflicts),
    ] == [outcome]


def test_two_rows_never_share_one_record_nor_one_row_two():
    found = match([Person(row=2, login="sone"), Person(row=3, email=ONE)], ON_RECORD)
    assert (found.pairs, [row for row, _ in found.conflicts]) == ({}, [2, 3])
    assert match([Person(login="sone")], [*ON_RECORD, Person(login="sone")]).conflicts
