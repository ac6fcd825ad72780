"""Saving, publishing, restoring and deleting, alone and beside someone else."""

import pytest

from courseapp.attempts.models import Submission
from courseapp.authoring.diffs import lines_of
from courseapp.courses.models import Blob
from courseapp.queue.tasks import Work
from exercises.folder import MAX_TEXT_BYTES
from tests.courseapp.authoring.desk import PNG, fields_in, published, titles
from tests.courseapp.people import COURSE, soup, words
from tests.courseapp.regrading.steps import Regrader
from tests.courseapp.small_course import FILES, edited

SEVEN, PATH = "exercises/seven", "exercises/seven.md"


def keyed(answer):
    return FILES[PATH].replace("answer: 7", f"answer: {answer}")


def test_students_see_a_draft_only_once_it_is_published(desk, course, student):
    desk.edit(SEVEN, "Answer this.", "A NEW prompt.")
    assert "A NEW prompt." in desk.text(SEVEN)
    page = student.open("seven")
    assert "NEW" not in words(page)
    assert "NEW prompt" not in page.text  # Alone, the word may turn up by chance in a token.
    assert "Every check passed" in words(desk.publish(SEVEN))
    assert "A NEW prompt." in student.open("seven").text
    assert not course.drafts.exists()
    change = course.changes.get()
    assert (change.author, change.what) == (desk.person.user, f"Published. Changed {PATH}.")


def test_a_text_that_is_put_back_is_no_draft(desk, course):
    desk.save(SEVEN, md=keyed(8))
    desk.save(SEVEN, md=keyed(7))
    assert not course.drafts.exists()


def test_a_file_that_was_only_opened_keeps_its_bytes(desk, course):
    blob = course.files.get(path=PATH).blob_id
    Blob.objects.filter(pk=blob).update(content=FILES[PATH].replace("\n", "\r\n").encode("utf-16"))
    assert desk.text(SEVEN) == FILES[PATH]
    desk.save(SEVEN, desk.open(SEVEN, "form"))
    assert not course.drafts.exists()


def test_an_unsound_exercise_is_refused_with_its_line_and_its_draft_is_kept(desk, course):
    desk.edit("exercises/double", "x + x", "x + y", "py")
    page = desk.publish("exercises/double")
    link = soup(page).select_one(".problems a")
    assert link.text == "exercises/double.py, line 11"
    assert link["href"] == f"{COURSE}/library/exercises/double/?as=text#py-11"
    assert "return x + y" in soup(page).select_one(".problems pre").text
    assert "x + x" in published("exercises/double.py")
    assert "x + y" in desk.text("exercises/double", "py")
    assert not course.changes.exists()


def test_a_regrade_is_offered_only_where_an_older_version_graded_work(desk, student):
    assert "regrades/new" not in desk.publish(SEVEN, md=keyed(8)).text
    student.submit("seven", "8")
    page = desk.publish(SEVEN, md=keyed(9))
    assert "1 student has work on Seven" in words(page)
    assert soup(page).select_one(f"a[href='{COURSE}/regrades/new/seven/']")
    assert student.score("seven").best == 1


def test_a_key_that_is_corrected_in_the_form_regrades_to_the_right_marks(desk, student, worker):
    options = soup(student.open("pick")).select(".options label")
    student.submit("pick", next(label.input["value"] for label in options if "intercept" in label.text))
    ticks = {"options-0-is_right": None, "options-1-is_right": "on"}
    desk.publish("exercises/pick", desk.open("exercises/pick", "form") | ticks)
    assert student.score("pick").best == 0
    Regrader(desk.person, worker).regrade("pick")
    assert student.score("pick").best == 1


def test_an_item_is_published_with_what_it_needs_and_with_nothing_else(desk, course):
    desk.upload("new/image/upload", "A plot.PNG", PNG)
    desk.upload("new/image/upload", "unused.png", PNG + b"x")
    desk.new("knobs", "Dials")
    desk.save(SEVEN, md=keyed(8))
    desk.edit("lessons/second", "More.", "![A plot](images/a-plot.png)\n\n{{ exercise dials }}")
    assert titles(desk.publish("lessons/second")) == ["Dials", "The second lesson", "dials", "a-plot.png"]
    assert sorted(course.drafts.values_list("key", flat=True)) == [PATH, "images/unused.png"]


def test_all_drafts_or_those_ticked_are_published_together(desk, course):
    desk.edit("lessons/second", "{{ exercise seven }}", "")
    desk.edit("lessons/first", "{{ exercise pick }}", "{{ exercise pick }}\n\n{{ exercise seven }}")
    assert "placed twice" in words(
        desk.press(desk.get("drafts/"), "Publish those ticked", item="lessons/first")
    )
    desk.press(desk.get("drafts/"), "Publish all 2")
    assert course.exercises.get(slug="seven").lesson.slug == "first"


def test_publish_all_takes_no_draft_that_was_not_on_the_page(desk, colleague):
    desk.save(SEVEN, md=keyed(8))
    page = desk.get("drafts/")
    colleague.edit("exercises/essay", "Answer this.", "Half a tho")
    assert desk.press(page, "Publish all 1").status_code == 409
    assert "Half" not in published("exercises/essay.md")


def test_two_people_editing_at_once_both_keep_their_text(desk, colleague):
    form = desk.open(SEVEN)
    colleague.save(SEVEN, md=keyed(8))
    reply = desk.save(SEVEN, form, md=keyed(9), publishes="")
    assert reply["Fitmark-Saved"] == "no"
    assert "changed by Instructor Two" in words(reply)
    assert [mark.text for mark in soup(reply).select(".diff mark")] == ["8", "9"]
    assert (colleague.text(SEVEN), published(PATH)) == (keyed(8), keyed(7))
    # Pressing Save again is not enough.
    assert desk.save(SEVEN, form | fields_in(soup(reply)), md=keyed(9))["Fitmark-Saved"] == "no"
    over = soup(reply).select_one("[name=over]")["value"]
    assert desk.save(SEVEN, form, md=keyed(9), over=over)["Fitmark-Saved"] == "yes"
    assert desk.text(SEVEN) == keyed(9)
    [theirs] = [row for row in soup(desk.get(f"{SEVEN}/versions/")).select("tbody tr") if "Two" in row.text]
    desk.press(desk.get(f"{SEVEN}/versions/"), "Restore Set aside", version=theirs.button["value"])
    assert desk.text(SEVEN) == keyed(8)


def test_saving_over_a_clash_does_not_cover_a_later_change(desk, colleague):
    form = desk.open(SEVEN)
    colleague.save(SEVEN, md=keyed(8))
    over = soup(desk.save(SEVEN, form, md=keyed(9))).select_one("[name=over]")["value"]
    colleague.save(SEVEN, md=keyed(10))
    assert desk.save(SEVEN, form, md=keyed(9), over=over)["Fitmark-Saved"] == "no"
    assert desk.text(SEVEN) == keyed(10)


def test_a_page_that_was_open_during_a_sync_does_not_undo_it(desk, republish):
    form = desk.open(SEVEN)
    republish({PATH: keyed(8)})
    assert desk.save(SEVEN, form, publishes="")["Fitmark-Saved"] == "no"
    assert published(PATH) == keyed(8)


def test_a_draft_does_not_undo_what_was_synced_after_it_was_begun(desk, republish):
    desk.save(SEVEN, md=keyed(9))
    republish({PATH: keyed(8)})
    assert "published after this draft was begun" in words(desk.publish(SEVEN, md=keyed(10)))
    assert "would undo a change" in words(desk.press(desk.get("drafts/"), "Publish all 1"))
    assert published(PATH) == keyed(8)
    page = desk.get(f"{SEVEN}/")
    assert [mark.text for mark in soup(page).select(".diff mark")] == ["7", "8", "8", "10"]
    desk.press(page, "Keep the draft")
    desk.publish(SEVEN)
    assert published(PATH) == keyed(10)


def test_a_publication_that_is_waiting_undoes_nothing_and_takes_no_later_text(desk, republish):
    waiting = desk.save(SEVEN, md=keyed(9), publishes="")
    desk.save(SEVEN, md=keyed(10))
    assert "changed after you pressed Publish" in words(desk.finished(waiting))
    waiting = desk.save(SEVEN, publishes="")
    republish({PATH: keyed(8)})
    assert "would undo a change" in words(desk.finished(waiting))
    assert (published(PATH), desk.text(SEVEN)) == (keyed(8), keyed(10))


def test_what_is_saved_during_the_checks_stays_a_draft(desk, monkeypatch):
    monkeypatch.setattr(Work, "report", lambda *_: desk.save(SEVEN, md=keyed(9)))
    desk.publish(SEVEN, md=keyed(8))
    assert (published(PATH), desk.text(SEVEN)) == (keyed(8), keyed(9))
    monkeypatch.undo()
    desk.publish(SEVEN)
    assert published(PATH) == keyed(9)


def test_versions_are_compared_and_restored_with_their_python(desk):
    desk.edit("exercises/triple", "3.0", "4.0", "py")
    desk.edit("exercises/triple", "three times", "four times")
    desk.publish("exercises/triple")
    page = desk.get("exercises/triple/versions/")
    assert titles(page) == ["Version 2, published now", "Version 1"]
    assert [mark.text for mark in soup(page).select(".diff mark")] == ["three ", "four ", "3", "4"]
    desk.press(page, "Restore Version 1")
    assert "4.0" in published("exercises/triple.py")
    desk.publish("exercises/triple")
    for path in "exercises/triple.md", "exercises/triple.py":
        assert published(path) == FILES[path]


def test_a_discarded_draft_can_be_had_back(desk):
    desk.save(SEVEN, md=keyed(8))
    desk.press(desk.get(f"{SEVEN}/"), "Discard")
    assert desk.text(SEVEN) == keyed(7)
    desk.press(desk.get(f"{SEVEN}/versions/"), "Restore Set aside")
    assert desk.text(SEVEN) == keyed(8)


def test_a_new_exercise_that_was_discarded_is_found_among_the_retired(desk):
    desk.press(desk.new("number", "Eight"), "Discard")
    assert titles(desk.get("", state="retired")) == ["eight"]
    desk.press(desk.get("exercises/eight/"), "Restore Set aside")
    assert "title: Eight" in desk.text("exercises/eight")
    assert desk.get("exercises/nine/").status_code == 404


def test_deleting_retires_and_keeps_the_work_and_the_name(desk, course, student):
    student.submit("blanks", "1", "2")
    desk.press(desk.get("exercises/blanks/delete"), "Delete")
    assert course.exercises.get(slug="blanks").retired
    assert Submission.objects.get().score == 1
    assert "Two blanks" not in titles(desk.get(""))
    assert titles(desk.get("", state="retired")) == ["Two blanks"]
    assert desk.new("number", "Blanks").request["PATH_INFO"].endswith("/blanks-2/")
    desk.press(desk.get("exercises/blanks/"), "Restore Version 1")
    desk.publish("exercises/blanks")
    assert "Solved" in words(student.open("blanks"))


def test_an_exercise_that_a_lesson_places_is_not_deleted(desk, course):
    page = desk.get(f"{SEVEN}/delete")
    assert "used in The second lesson" in words(page)
    assert "lessons/2-second.md, line 7" in words(desk.press(page, "Delete"))
    desk.press(desk.get(f"{SEVEN}/"), "Do not delete it")
    assert published(PATH)
    assert not course.drafts.exists()


def test_lessons_are_added_last_and_moved_without_publishing_their_drafts(desk, course):
    desk.finished(desk.post("new/lesson", title="2 sided tests"))
    assert "The idea" in words(desk.preview("lessons/2-sided-tests"))
    desk.publish("lessons/2-sided-tests")
    assert titles(desk.get("", show="lessons")) == ["The first lesson", "The second lesson", "2 sided tests"]
    desk.edit("lessons/first", "A line has", "Every line has")
    page = desk.press(desk.get("order/"), "Publish this order", lesson=["2-sided-tests", "second", "first"])
    assert titles(page) == ["2 sided tests", "The second lesson", "The first lesson"]
    assert published("lessons/3-first.md") == FILES["lessons/1-first.md"]
    desk.publish("lessons/first")
    assert (
        published("lessons/3-first.md") == edited("lessons/1-first.md", "A line", "Every line").popitem()[1]
    )
    assert titles(desk.get("lessons/first/versions/")) == ["Version 2, published now", "Version 1"]
    assert "none was moved" in words(desk.finished(desk.post("order/", lesson=["first", "../x"])))


@pytest.mark.parametrize(
    ("text", "status"), [("x" * (MAX_TEXT_BYTES + 1), 413), ("\0---\n\ud7ff", 200), (None, 400)], ids=range(3)
)
def test_bad_text_gets_an_answer(desk, text, status):
    assert desk.save(SEVEN, md=text).status_code == status
    assert desk.preview(SEVEN, md=text).status_code == status


def test_a_lost_sign_in_saves_nothing_and_says_so(desk, course):
    form = desk.open(SEVEN)
    desk.person.lose_sign_in()
    assert desk.save(SEVEN, form, md=keyed(8)).status_code == 401
    assert not course.drafts.exists()


def test_a_difference_shows_the_words_that_changed_among_nearby_lines():
    lines = list(lines_of("a\nb\nc\nthe old word\nd\n", "a\nb\nc\nthe new word\nd\ne\n"))
    assert [(line.change, line.number) for line in lines] == [
        *[("same", 2), ("same", 3), ("removed", 4)],
        *[("added", 4), ("same", 5), ("added", 6)],
    ]
    assert lines[3].pieces == [("the ", False), ("new ", True), ("word", False)]
