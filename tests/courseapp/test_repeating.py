from django.db import connection

from courseapp.assessments.scoring import rebuild_marks
from courseapp.attempts.models import Attempt, Submission
from courseapp.demo.repeating import repeat_work
from courseapp.demo.students import Student
from courseapp.gradebook.models import Score
from tests.courseapp.people import set_assessment


def work_of(place):
    sent = Submission.objects.filter(student=place.user).order_by("id")
    for each in sent:
        assert (each.attempt.student, each.attempt.latest.attempt) == (place.user, each.attempt)
        assert each.grade.submission == each
        assert each.sitting is None or each.sitting.enrolment == place
    return (
        place.time_multiplier,
        list(sent.values_list("exercise", "response", "score", "received_at", "grade__content")),
        list(place.marks.values_list("column", "earned")),
        list(Score.objects.filter(student=place.user).values_list("exercise", "best", "used")),
    )


def test_students_who_repeat_work_have_rows_of_their_own_that_agree(course, student, classmate):
    homework = set_assessment(course, "twice-only")
    for person, answers in ((student, "87"), (classmate, "9")):
        for answer in answers:
            person.submit("seven", answer)
        person.start(homework)
        person.answer(homework, "twice-only", str(len(answers)))
    course.enrolments.filter(user=classmate.user).update(time_multiplier=2)
    originals, students = [student.place(), classmate.place()], list(map(Student.numbered, range(5)))
    first, second = map(work_of, originals)
    assert all(first)
    assert first != second

    repeat_work(originals, students)
    connection.check_constraints()
    places = [course.enrolments.get(email=each.email) for each in students]
    for _ in ("as copied", "as worked out again"):
        assert list(map(work_of, originals + places)) == [first, second] * 3 + [first]
        for place in places:
            rebuild_marks(place)
    student.submit("triple", "1")
    assert Attempt.objects.latest("id").student == student.user
