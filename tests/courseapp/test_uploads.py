import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from courseapp.attempts.models import Submission
from courseapp.refusals import LARGEST_FORM_BYTES, LARGEST_REQUEST_BYTES
from grading.notebooks import MAX_NOTEBOOK_BYTES
from tests.courseapp.people import newest, words
from tests.courseapp.small_course import RIGHT_CODE


def upload(person, name, content):
    return person.act("double", "upload", file=SimpleUploadedFile(name, content))


def notebook(*cells, **more):
    return json.dumps({"cells": [{"cell_type": k, "source": source} for k, source in cells], **more}).encode()


SOUND = {
    "plain.py": RIGHT_CODE.encode(),
    "windows.py": RIGHT_CODE.replace("\n", "\r\n").encode("utf-8-sig"),
    "cells.ipynb": notebook(("markdown", "# Notes"), ("code", RIGHT_CODE.splitlines(keepends=True))),
    "renamed.py": notebook(("code", RIGHT_CODE)),
    "twice.ipynb": notebook(("code", RIGHT_CODE), ("code", RIGHT_CODE)),
    "odd-characters.ipynb": notebook(("code", f"# \x00 \ud800\n{RIGHT_CODE}")),
    "large-outputs.ipynb": notebook(("code", RIGHT_CODE), metadata="x" * 2 * LARGEST_FORM_BYTES),
}
UNUSABLE = {
    "cut-short.ipynb": (notebook(("code", RIGHT_CODE))[:-9], "damaged"),
    "list.ipynb": (b"[1, 2]", "damaged"),
    "numbers.ipynb": (notebook(("code", [1, 2])), "damaged"),
    "deep.ipynb": (b"[" * 100_000, "damaged"),
    "prose.ipynb": (notebook(("markdown", "Notes")), "no code"),
    "picture.py": (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not text"),
    "empty.py": (b"", "no code"),
    "long.py": (b"x = 1\n" * 20_000, "100,000"),
}


@pytest.mark.parametrize("name", SOUND)
def test_an_upload_fills_the_editor_with_code_that_passes_and_submits_nothing(student, worker, name):
    source = upload(student, name, SOUND[name]).json()["source"]
    assert not Submission.objects.exists()
    student.submit("double", source)
    worker.drain()
    assert newest().status == "correct"


def test_an_answer_in_a_text_cell_is_rescued_and_the_student_is_told(student):
    reply = upload(student, "retyped.ipynb", notebook(("markdown", RIGHT_CODE))).json()
    assert (RIGHT_CODE in reply["source"], "marked as text" in reply["notes"][0]) == (True, True)


@pytest.mark.parametrize("name", UNUSABLE)
def test_an_unusable_file_is_refused_with_its_reason(student, name):
    content, reason = UNUSABLE[name]
    reply = upload(student, name, content)
    assert (reply.status_code, reason in words(reply)) == (400, True)


@pytest.mark.parametrize(("size", "status"), [(MAX_NOTEBOOK_BYTES + 1, 400), (LARGEST_REQUEST_BYTES, 413)])
def test_a_huge_file_is_refused_with_the_limit(student, size, status):
    reply = upload(student, "huge.ipynb", b" " * size)
    assert (reply.status_code, "20 MB" in words(reply)) == (status, True)
