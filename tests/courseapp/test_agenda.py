from datetime import timedelta

from django.utils import timezone

from tests.courseapp.people import COURSE, soup, words


def test_a_running_clock_shows_on_the_course_page_and_in_what_is_due(student, assess, clock):
    quiz = assess("seven", minutes=20, due_at=timezone.now() + timedelta(days=3))
    assert "Due in 3 days" in words(student.get(f"{COURSE}/"))
    student.start(quiz)
    clock(timedelta(minutes=5))
    for page in ("/", "/due/"):
        assert "Your clock is running: 15 minutes left" in words(student.get(COURSE + page))
    student.hand_in(quiz)
    assert "Open now" not in words(student.get(f"{COURSE}/"))


def test_the_bar_gives_the_due_time_until_it_passes_and_only_then_the_end_of_late_work(
    student, assess, clock
):
    due = timezone.now() + timedelta(days=2)
    homework = assess("seven", due_at=due, closes_at=due + timedelta(hours=3))
    student.start(homework)

    def bar():
        found = soup(student.get(homework.get_absolute_url())).select_one(".clock")
        return found.text.split()[0], found.get("data-late-seconds")

    assert bar() == ("Due", "10800")
    clock(due + timedelta(minutes=1))
    assert bar() == ("Ends", None)


def test_a_lesson_goes_on_from_the_last_exercise_that_was_tried(student):
    student.submit("triple", "1")
    assert soup(student.get(f"{COURSE}/")).select_one(".primary")["href"].endswith("/#exercise-triple")
