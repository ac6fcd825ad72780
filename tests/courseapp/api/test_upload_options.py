import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.courseapp.api.callers import Caller
from tests.courseapp.people import COURSE


@pytest.mark.parametrize(("query", "fields"), [("", {"dry_run": "true"}), ("dry-run=true", {})])
def test_a_dry_run_that_is_asked_for_wrongly_imports_nothing(course, instructor, query, fields):
    file = SimpleUploadedFile("class.csv", b"name,email\nStudent Three,three@example.org\n")
    reply = Caller(instructor).client.post(f"/api/v1{COURSE}/people/upload?{query}", {"file": file, **fields})
    assert (reply.status_code, course.enrolments.filter(role="student").count()) == (422, 0)
