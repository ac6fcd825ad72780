"""Reading: lessons, their figures and workings, finishing them, and questions about them."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from courseapp.courses.models import Finish, Lesson, Question
from tests.courseapp.people import COURSE, soup, words
from tests.courseapp.small_course import edited

FIRST, SECOND = f"{COURSE}/lessons/first/", f"{COURSE}/lessons/second/"


def answer(instructor, **fields):
    url = f"{COURSE}/inbox/questions/{Question.objects.get().pk}"
    return instructor.send(url, text="It is the rise.", **fields)


def test_a_lesson_shows_its_worked_figures_and_its_exercises_in_place(guest):
    page = guest.get(FIRST)
    assert "come to 12" in words(page)
    placed = [section["id"] for section in soup(page).select(".exercise")]
    assert placed == [f"exercise-{slug}" for slug in ("triple", "double", "self-check", "pick")]
    assert "The rise for each step." in words(guest.get(f"{COURSE}/glossary/"))


def test_a_lessons_queries_do_not_grow_with_the_answers_on_it(student):
    def queries():
        student.get(FIRST)
        with CaptureQueriesContext(connection) as made:
            student.get(FIRST)
        return len(made)

    student.submit("triple", "1")
    few = queries()
    for slug in ("triple", "double", "self-check", "pick"):
        student.submit(slug, "0")
        student.ask("Why?")
    assert queries() == few


def test_a_slider_gets_the_frame_for_its_position_and_no_other(guest):
    frames = [guest.get(f"{FIRST}figures/0", {"at": at}) for at in (0, 2, 4, [1, 1])]
    assert [frame.status_code for frame in frames] == [200, 200, 404, 404]
    assert frames[0].text != frames[1].text


def test_a_working_can_be_edited_and_run_on_the_lessons_data(guest, worker):
    working = soup(guest.get(FIRST)).select_one(".working textarea").text
    replies = [guest.send(f"{FIRST}run", answer=working + more) for more in ("print(total * 100)", "1 / 0")]
    worker.drain()
    assert "total 12 1200" in words(guest.poll(replies[0]))
    assert "ZeroDivisionError" in words(guest.poll(replies[1]))


def test_finishing_a_lesson_leads_on_and_can_be_undone(student, classmate):
    def next_lesson(person):
        return person.get(f"{COURSE}/").context["outline"].next_stage.lesson.slug

    assert [student.send(f"{FIRST}finish").url for _ in range(2)] == [SECOND, SECOND]
    assert (next_lesson(student), next_lesson(classmate), Finish.objects.count()) == ("second", "first", 1)
    assert student.send(f"{SECOND}finish").url == f"{COURSE}/progress/"
    student.send(f"{FIRST}finish", undo="")
    assert next_lesson(student) == "first"


def test_an_optional_lesson_stops_being_next_once_a_later_one_is_begun(student):
    Lesson.objects.filter(slug="first").update(optional=True)
    student.submit("seven", "7")
    assert student.get(f"{COURSE}/").context["outline"].next_stage.lesson.slug == "second"


def test_a_question_and_its_answer_are_between_the_asker_and_staff(student, classmate, instructor):
    student.ask("What is a slope?")
    assert "What is a slope?" in words(instructor.get(f"{COURSE}/inbox/"))
    answer(instructor)
    assert "It is the rise." in words(student.get(FIRST))
    assert "What is a slope?" not in classmate.get(FIRST).text + instructor.get(f"{COURSE}/inbox/").text


def test_a_shared_question_reaches_the_class_without_its_askers_name(student, classmate, instructor):
    student.ask("What is a slope?")
    answer(instructor, shared="on")
    page = classmate.get(FIRST).text
    assert ("It is the rise." in page, "Student One" in page) == (True, False)
    answer(instructor)
    assert "It is the rise." not in classmate.get(FIRST).text


def test_a_question_needs_an_account_some_words_and_a_paragraph(guest, student):
    replies = [guest.ask("Why?"), student.ask(" "), student.ask("?" * 4001)]
    replies.append(student.send(f"{FIRST}ask", anchor="p-gone", text="Why?"))
    assert [reply.status_code for reply in replies] == [401, 400, 400, 409]
    assert not Question.objects.exists()


def test_a_question_outlives_its_paragraph(student, republish):
    student.ask("What is a slope?")
    republish(edited("lessons/1-first.md", "A line has", "Every line has"))
    page = words(student.get(FIRST))
    assert all(text in page for text in ("Every line has", "A line has a slope", "What is a slope?"))
