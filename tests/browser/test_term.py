"""A term in small, from starting a course to copying it, with nothing but a browser."""

import csv
from datetime import date, timedelta

from playwright.sync_api import expect

from tests.browser.actions import card_on, follow, press, register, submit, write_code
from tests.browser.tour import Tour, Tourist

ROSTER = b"""\
Name,Email,Student ID,Section
Student One,one@example.org,00123,Tuesday
Student Two,two@example.org,00456,Friday
Student Three,three@example.org,00789,Friday
"""
DUE = date.today() + timedelta(days=14)
NEXT_TERM = timedelta(weeks=26)
POOL = {"Rows in a fold": ("What is 100 / 5?", "20"), "Folds in all": ("What is 100 / 25?", "4")}
EXPORT = {
    "Name": ["Student One", "Student Three", "Student Two"],
    "Email": ["one@example.org", "three@example.org", "two@example.org"],
    "Login": ["", "", ""],
    "Student ID": ["00123", "00789", "00456"],
    "Section": ["Tuesday", "Friday", "Friday"],
    "Homework 1 (out of 10)": ["9.5", "", "5"],  # 2 + 3.5 + 4, and 0 + 1 + 4.
    "Quiz 1 (out of 5)": ["5", "", "0"],
    "Exam on paper (out of 20)": ["17", "EX", "12.5"],
    "Homework % (out of 100)": ["95", "", "50"],
    "Quizzes % (out of 100)": ["100", "", "0"],
    "Exams % (out of 100)": ["85", "", "62.5"],
    "Total % (out of 100)": ["92", "", "45"],  # 38 + 20 + 34, and 20 + 0 + 25.
    "Grading pending": ["", "", ""],
}


def start_the_course(instructor):
    instructor.open("/")
    instructor.follow("Courses", "Start a course")
    instructor.fill({"Title": "Machine learning"})
    instructor.field("Time zone").select_option("Europe/London")
    instructor.press("Start the course")
    instructor.sees("Only you can see this course")
    instructor.looks_closely()
    empty_pages = {
        "Assessments": "Start with a homework",
        "Gradebook": "No student has joined yet",
        "Inbox": "None is waiting",
        "Insight": "Bring in your class",
        "Regrades": "Nothing is waiting",
        "Settings": "Time zone",
        "Changes": "Instructor One",
        "People": "There are no students yet",
    }
    for tab, guidance in empty_pages.items():
        instructor.follow(tab)
        instructor.sees(guidance)
        instructor.looks_closely()


def join(person, link, name, email):
    person.open(link)
    person.follow("Register")
    register(person.page, name, email)
    person.tour.look_at(person.page)
    person.press("Join the course")
    person.sees("Machine learning")


def join_link(instructor, role):
    instructor.follow("People", "Invitations and join links")
    instructor.field("It makes a").select_option(label=role)
    instructor.press("Make the link")
    return instructor.main.locator("tr", has_text=role).locator("input[readonly]").input_value()


def bring_people_in(instructor, assistant, one, two):
    instructor.follow("Upload a roster")
    instructor.field("Class list").set_input_files(
        {"name": "class.csv", "mimeType": "text/csv", "buffer": ROSTER}
    )
    instructor.press("Preview")
    instructor.sees("3 to add")
    instructor.press("Import")
    instructor.follow("People", "Student One")
    join(one, instructor.field("The link").input_value(), "Student One", "one@example.net")
    join(two, join_link(instructor, "Student"), "Student Two", "two@example.org")
    join(assistant, join_link(instructor, "Teaching assistant"), "Assistant One", "assistant@example.org")
    instructor.follow("People", "match accounts to the roster")
    instructor.tick("Student Two")
    instructor.press("Confirm the ticked pairs")
    instructor.follow("People")
    instructor.sees("3 students, 2 staff", "1 on the roster has not claimed a place")


def write_exercise(instructor, title, prompt, key):
    instructor.follow("Library", "New exercise")
    instructor.fill({"Title": title})
    instructor.tick("Number")
    instructor.press("Start writing")
    write_code(instructor.main.locator("[name=prompt] + .cm-editor"), prompt)
    instructor.fill({"Answer": key})
    instructor.press("Publish")
    instructor.sees("Every check passed")


def add_questions(instructor, search, titles, points, button):
    instructor.follow("Add questions")
    instructor.fill({"Words in the title": search})
    instructor.press("Find")
    instructor.tick(*titles)
    instructor.fill({"Points for each": points})
    instructor.press(button)


def set_the_work(instructor):
    write_exercise(instructor, "Rows held out", "What is 20% of 35?", "8")  # The key is wrong.
    for title, (prompt, key) in POOL.items():
        write_exercise(instructor, title, prompt, key)
    instructor.follow("Assessments", "New homework")
    instructor.fill({"Title": "Homework 1", "Due": f"{DUE}T17:00"})
    instructor.press("Save, and choose the questions")
    for title, points in {"Your first function": "2", "Audit a report": "4", "Rows held out": "4"}.items():
        add_questions(instructor, title, [title], points, "Add each as a question")
    instructor.sees("10 points", "The built-in exercises are public")
    instructor.press("Publish")
    instructor.follow("Assessments", "New timed quiz")
    instructor.fill(
        {"Title": "Quiz 1", "Due": f"{DUE + timedelta(days=7)}T12:00", "Access code": "Open sesame"}
    )
    instructor.press("Save, and choose the questions")
    add_questions(instructor, "100 /", POOL, "5", "Add as one pool")
    instructor.sees("Pick 1 of 2", "5 points")
    instructor.press("Publish")


def give_an_extension(assistant, two):
    later = DUE + timedelta(days=3)
    assistant.follow("Assessments", "Homework 1", "Class", "Give an extension for Student Two")
    assistant.fill({"Due": f"{later}T09:30", "Reason": "A doctor's note."})
    assistant.press("Save the extension")
    two.follow("Due next")
    two.sees(f"{later.day} {later:%b %Y}, 09:30")


def do_the_homework(student, code, essay, number, verdicts):
    student.follow("Due next", "Homework 1")
    student.press("Start")
    write_code(card_on(student.page, "first-function"), f"def rent_per_metre(rent, area): return {code}")
    card_on(student.page, "audit-a-report").get_by_role("textbox").fill(essay)  # It is left as a draft.
    card_on(student.page, "rows-held-out").get_by_role("textbox").fill(number)
    for exercise, verdict in zip(("first-function", "rows-held-out"), verdicts, strict=True):
        submit(card_on(student.page, exercise), verdict)
    student.follow("Check your answers, and hand in")
    student.press("Hand in")
    student.sees("1 answer is still to be marked")


def sit_the_quiz(student, is_right):
    student.follow("Due next", "Quiz 1")
    student.fill({"Access code": "open sesame"})
    student.press("Start the clock")
    expect(student.page.get_by_role("timer")).to_contain_text("left")
    [dealt] = student.main.locator(".exercise").all()
    _, key = POOL[dealt.get_by_role("heading").inner_text().removeprefix("1. ")]
    dealt.get_by_role("textbox").fill(key if is_right else "99")
    student.follow("Check your answers, and hand in")
    student.press("Hand in")
    student.sees("Marks are shown when it has closed")


def mark_by_keyboard(assistant):
    assistant.follow("Inbox", "Mark Audit a report")
    keys = assistant.page.keyboard
    assistant.sees("The threshold was tuned")
    for points, comment in (("1", "Names the features."), ("2", "Doubts the 90%.")):
        expect(assistant.main.locator(".rubric")).to_be_focused()
        keys.type(f"n{points}")
        keys.press("Tab")
        keys.type(comment)
        assistant.key("Enter")
    assistant.sees("adds up to 3 of 4")
    assistant.key("Enter")
    assistant.sees("There are three features.")
    keys.press("1")
    assistant.key("Enter")
    assistant.sees("2 of 2 marked")


def correct_the_key(instructor):
    instructor.follow("Assessments", "Homework 1", "Edit Rows held out")
    instructor.fill({"Answer": "7"})
    instructor.press("Publish")
    instructor.follow("See what a regrade would do")
    instructor.press("Preview")
    assert instructor.rows(1) == [
        ["Student One", "Homework 1", "5", "+4", "+4"],
        ["Student Two", "Homework 1", "5", "0", "−4"],
    ]
    instructor.fill({"Reason": "20% of 35 is 7."})
    instructor.press("Apply the regrade")
    instructor.sees("never lowering a grade")


def take_a_second_look(one, assistant):
    one.follow("Due next", "Homework 1")
    one.sees("9 of 10 points", "Doubts the 90%.")
    one.leave(follow, card_on(one.page, "audit-a-report"), "Ask for a second look")
    one.fill({"What should staff look at?": "I counted the parameters too."})
    one.press("Send the request")
    assistant.follow("Inbox")
    assistant.leave(assistant.main.locator("tr", has_text="I counted").get_by_role("link").click)
    assistant.fill({"Your reply": "So you did, in part.", "New mark": "3.5"})
    assistant.press("Reply")
    one.follow("Due next", "Staff have replied about Audit a report")
    one.sees("So you did, in part.", "marked the answer again")


def keep_the_gradebook(instructor, assistant):
    instructor.follow("Gradebook", "Columns and weights", "Add a column for work on paper")
    instructor.fill({"Title": "Exam on paper", "Points possible": "20"})
    instructor.press("Save")
    for name, weight, column in (
        ("Homework", "40", "Homework 1"),
        ("Quizzes", "20", "Quiz 1"),
        ("Exams", "40", "Exam on"),
    ):
        instructor.follow("Gradebook", "Columns and weights", "Add a category")
        instructor.fill({"Name": name, "Weight": weight})
        instructor.tick(column)
        instructor.press("Save")
        expect(instructor.main).not_to_contain_text("are scaled")  # The other columns take what is left.
    assistant.follow("Gradebook", "Columns and weights", "Type or upload the marks for Exam on paper")
    assistant.fill({"Student One": "17", "Student Two": "12,5", "Student Three": "EX"})
    assistant.press("Save")
    instructor.press("Show Exam on paper")
    instructor.follow("Assessments", "Quiz 1", "Class", "Release the results")
    instructor.press("Release the results")


def read_the_results(instructor, one, two):
    for student, total in ((one, "92"), (two, "45")):
        student.follow("Marks")
        student.sees(f"Your total so far is {total}%")
    instructor.follow("Insight", "Concepts", "Histograms", "Falling behind", "Exercises")
    [row] = [row for row in instructor.rows(-1) if row[0] == "Your first function"]
    assert row[2:5] == ["2", "50%", "50%"]
    instructor.follow("Rows held out")
    instructor.follow("Gradebook", "Student One", "Homework 1", "Open their whole paper")
    instructor.follow("Changes")
    instructor.sees("A doctor's note.", "20% of 35 is 7.")


def export(instructor):
    instructor.follow("Gradebook", "Export")
    instructor.press("Prepare the file")
    with instructor.page.expect_download() as download:
        press(instructor.page, "Download")
    rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    return {title: cells for title, *cells in zip(*rows, strict=True)}


def copy_for_next_term(instructor):
    instructor.follow("Settings", "start a copy of this course")
    expect(instructor.field("A copy of Machine learning")).to_be_checked()
    expect(instructor.field("Time zone")).to_have_value("Europe/London")
    instructor.fill({"Title": "Machine learning, next term", "New first day": str(DUE + NEXT_TERM)})
    instructor.press("Start the course")
    instructor.follow("Assessments")
    days = (DUE + NEXT_TERM, DUE + NEXT_TERM + timedelta(days=7))
    for row, day, hour, points in zip(instructor.rows(), days, ("17:00", "12:00"), ("10", "5"), strict=True):
        assert (row[1], f"{day.day} {day:%b %Y}, {hour}" in row[3], row[4]) == ("Draft", True, points)
    instructor.follow("Gradebook", "Columns and weights")
    instructor.sees("Quizzes", "Exam on paper")
    instructor.follow("People")
    instructor.sees("0 students, 1 staff")


def test_a_term_is_run_from_the_browser(instructor, new_page):
    tour = Tour()
    instructor, assistant, one, two = (
        Tourist(tour, page) for page in (instructor, new_page(), new_page(), new_page())
    )
    start_the_course(instructor)
    bring_people_in(instructor, assistant, one, two)
    set_the_work(instructor)
    give_an_extension(assistant, two)
    do_the_homework(one, "rent / area", "The threshold was tuned on the 90%.", "7", ["correct", "incorrect"])
    do_the_homework(two, "rent * area", "There are three features.", "8", ["incorrect", "correct"])
    sit_the_quiz(one, is_right=True)
    sit_the_quiz(two, is_right=False)
    mark_by_keyboard(assistant)
    correct_the_key(instructor)
    take_a_second_look(one, assistant)
    keep_the_gradebook(instructor, assistant)
    read_the_results(instructor, one, two)
    assert export(instructor) == EXPORT
    copy_for_next_term(instructor)
    assert {page: flaws for page, flaws in tour.flaws.items() if flaws} == {}
