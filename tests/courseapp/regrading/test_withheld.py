from courseapp.assessments.models import Keeps, When
from courseapp.attempts.models import Submission
from tests.courseapp.people import soup
from tests.courseapp.small_course import REFERENCE, RIGHT_CODE, WRONG_CODE


def test_regrading_an_invalid_answer_gives_no_withheld_mark_away_and_costs_nothing(
    student, classmate, assess, worker, republish, staff
):
    def seen_by(person):
        card = soup(person.get(quiz.get_absolute_url())).select_one("#exercise-double")
        return [card.select_one(part).text.split() for part in ("header", ".result")]

    republish({"exercises/double.py": REFERENCE.replace("def double", "def duoble")})
    quiz = assess("double", attempts=1, keeps=Keeps.LAST, shown=When.RELEASED)
    for person, codes in ((student, [RIGHT_CODE, WRONG_CODE]), (classmate, [WRONG_CODE])):
        person.start(quiz)
        for code in codes:
            person.answer(quiz, "double", code)
            worker.drain()
    assert set(Submission.objects.values_list("status", flat=True)) == {"invalid"}
    republish({})
    regrade = staff.preview("double")
    assert staff.moves(regrade) == [["Student One", "Homework 1", "0", "+1", "+1"]]
    staff.apply(regrade)
    assert not Submission.objects.filter(status="invalid").exists()
    assert seen_by(student) == seen_by(classmate)
    assert (student.points(quiz), classmate.points(quiz)) == (1, 0)
    classmate.answer(quiz, "double", RIGHT_CODE)  # Their one attempt is still theirs.
    worker.drain()
    assert classmate.points(quiz) == 1
