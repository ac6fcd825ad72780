from courseapp.marking.marks import give_mark
from tests.courseapp.people import COURSE
from tests.courseapp.regrading.steps import SEVEN_IS_EIGHT, Regrader


def test_a_wrong_answer_that_kept_its_marks_counts_as_wrong_until_staff_mark_it(
    republish, newcomers, says, instructor, worker
):
    def figures():
        page = instructor.get(f"{COURSE}/insight/exercises/seven/").context
        return page["item"].first, page["unnamed"], [wrong.students for wrong in page["wrong_answers"]]

    sent = [says(user, "seven", text)[0] for user, text in zip(newcomers(4), "7778", strict=True)]
    assert figures()[0] == 0.75
    republish(SEVEN_IS_EIGHT)
    Regrader(instructor, worker).regrade("seven", "never-lower")
    for submission in sent:
        submission.refresh_from_db()
    assert [submission.score for submission in sent] == [1, 1, 1, 1]
    assert figures() == (0.25, 3, [3])
    give_mark(sent[0], 1, "Read another way, it is right.", instructor.user)
    assert figures() == (0.5, 2, [2])
