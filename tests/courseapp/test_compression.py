import gzip

import pytest

from tests.courseapp.people import COURSE


@pytest.mark.parametrize(
    ("path", "words"), [(f"{COURSE}/lessons/first/", b"<article"), ("/static/site.css", b":root")]
)
def test_pages_and_their_files_are_sent_compressed(guest, path, words):
    reply = guest.get(path, headers={"Accept-Encoding": "gzip"})
    assert reply["Content-Encoding"] == "gzip"
    assert words in gzip.decompress(reply.getvalue())
