import io
import zipfile

import pytest

from courseapp.courses.sources import published_files
from courseapp.queue.models import Task
from exercises.archives import unzipped, zipped
from tests.courseapp.authoring.desk import published, titles
from tests.courseapp.people import soup, words
from tests.courseapp.small_course import FILES, edited

BANK = b"""\
::Slope:: How much does one more metre add? {#4000:1}

::Aside:: This is only a passage of text.

::Loss:: Which punishes a large error most? {=Squared error ~%50%Huber loss ~Absolute error}
"""
SEVEN = "exercises/seven.md"


def as_zip(changes, home=""):
    files = {home + path: text.encode() for path, text in (FILES | changes).items() if text is not None}
    return zipped(files)


def test_a_bank_comes_in_as_drafts_with_every_question_and_its_key(desk, course):
    report = desk.upload("transfer/bank/upload", "week.gift", BANK)
    rows = [
        [cell.get_text(" ", strip=True) for cell in row.select("td")]
        for row in soup(report).select("tbody tr")
    ]
    assert rows == [
        ["How much does one more metre add?", "4000", "Draft, new"],
        ["Which punishes a large error most?", "Squared error Huber loss (50%)", "Draft, new"],
    ]
    skipped = desk.get(report.request["PATH_INFO"], show="skipped")
    assert "line 3" in titles(skipped)[0].lower()
    assert "nothing to answer" in words(skipped)
    assert not course.exercises.filter(slug="1-slope").exists()
    desk.edit("exercises/seven", "Answer this.", "Not from the bank.")
    desk.press(desk.get(report.request["PATH_INFO"]), "Publish 2 drafts")
    assert course.exercises.filter(slug__in=["1-slope", "3-loss"], is_public=False).count() == 2
    assert course.drafts.get().key == SEVEN


def test_an_import_that_is_run_again_adds_nothing_and_can_be_discarded(desk, course):
    report = desk.upload("transfer/bank/upload", "week.gift", BANK)
    Task.objects.update(finished_at=None)
    desk.worker.tasks.drain()
    assert course.drafts.count() == 2
    desk.press(report, "Discard them")
    assert not course.drafts.exists()


def test_a_file_that_is_no_bank_is_explained(desk, course):
    assert "Nothing was changed" in words(desk.upload("transfer/bank/upload", "a.bin", bytes(range(256))))
    assert not course.drafts.exists()


def test_a_course_has_a_limit_of_files(desk, course, monkeypatch):
    monkeypatch.setattr("exercises.archives.MOST_MEMBERS", len(FILES) + 1)
    assert "A course holds at most" in words(desk.upload("transfer/bank/upload", "week.gift", BANK))
    assert not course.drafts.exists()


def test_the_download_is_what_is_published_and_goes_back_unchanged(desk, course):
    desk.edit("exercises/seven", "Answer this.", "A draft.")
    data = desk.get("transfer/download").content
    assert unzipped(data) == {path: text.encode() for path, text in FILES.items()}
    assert "same as what is published" in words(desk.upload("transfer/zip/upload", "small.zip", data))


def test_a_zip_file_shows_what_it_would_change_first(desk, course, student):
    student.submit("blanks", "1", "2")
    desk.publish("exercises/seven", md=FILES[SEVEN].replace(": 7", ": 9"))
    changes = edited(SEVEN, ": 7", ": 8") | {"exercises/blanks.md": None, "exercises/eight.md": FILES[SEVEN]}
    before = published_files(course)
    report = desk.upload(
        "transfer/zip/upload",
        "a.zip",
        as_zip(changes | {".git/x": "", "a.txt": "", "data/a.tsv": ""}, "term/"),
    )
    assert "left out: a.txt, data/a.tsv." in words(report)
    assert titles(report) == ["blanks", "seven", "eight"]
    assert "1 student has answered it" in words(report)
    assert "replaces what Instructor One published" in words(report)
    assert [mark.text for mark in soup(report).select(".diff mark")] == ["9", "8"]
    assert published_files(course) == before
    desk.press(report, "Check and publish")
    assert published(SEVEN) == changes[SEVEN]
    assert course.exercises.get(slug="blanks").retired
    assert student.score("blanks").best == 1


def test_a_zip_file_does_not_undo_a_change_that_its_report_did_not_show(desk):
    report = desk.upload("transfer/zip/upload", "a.zip", as_zip(edited(SEVEN, ": 7", ": 8")))
    desk.edit("exercises/essay", "Answer this.", "Later.")
    desk.publish("exercises/essay")
    assert desk.press(report, "Check and publish").status_code == 409
    assert titles(desk.press(desk.get(report.request["PATH_INFO"]), "Compare again")) == ["essay", "seven"]
    assert desk.press(report, "Check and publish").status_code == 409


def test_an_unsound_zip_file_is_refused_with_its_line(desk):
    report = desk.upload("transfer/zip/upload", "a.zip", as_zip(edited(SEVEN, "answer: 7", "anser: 7")))
    assert f"{SEVEN}, line 5" in words(desk.press(report, "Check and publish"))
    assert published(SEVEN) == FILES[SEVEN]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["course.md", "../outside.md"], "not a path inside"),
        (["exercises/a.md"], "no course.md"),
        (["a/course.md", "b/course.md"], "more than one"),
        (["course.md", f"exercises/{'a' * 300}.md"], "has a name of more than"),
    ],
)
def test_a_zip_file_that_is_no_course_is_explained(desk, names, cause):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    assert cause in words(desk.upload("transfer/zip/upload", "a.zip", data.getvalue()))
