import html
import re

from django.conf import settings

from exercises import markdown
from exercises.folder import BUILT_IN


def test_no_built_in_lesson_needs_the_whole_maths_font():
    """One stray character costs its readers 400 KB. Add it to the unicode-range, and run bin/subset-font."""
    ranges = re.findall(r"U\+(\w+)(?:-(\w+))?", (settings.PACKAGE / "static/lesson.css").read_text())
    common = {chr(n) for low, high in ranges for n in range(int(low, 16), int(high or low, 16) + 1)}
    pages = "".join(markdown.render(path.read_text()) for path in BUILT_IN.rglob("*.md"))
    used = set(html.unescape(re.sub("<[^>]*>", "", "".join(re.findall("(?s)<math.*?</math>", pages)))))
    assert "∑" in used
    assert used - common - {"\n"} == set()
