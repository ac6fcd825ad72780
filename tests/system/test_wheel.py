"""An installed wheel holds everything, and works from any folder."""

import re

from tests.system.answers import right_unless_it_can_read
from tests.system.compose import ROOT
from tests.visitor import COURSE, Visitor


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in files}


def test_a_wheel_holds_every_file_of_the_checkouts_packages(installed):
    templates = {"templates" / path for path in files_in(ROOT / "templates")}
    assert files_in(installed / "courseapp") == files_in(ROOT / "courseapp") | templates
    assert files_in(installed / "exercises") == files_in(ROOT / "exercises")
    assert files_in(installed / "grading") == files_in(ROOT / "grading")


def test_an_installed_wheel_serves_pages_and_keeps_its_references_from_students(installed, installed_site):
    visitor = Visitor(installed_site.url)
    files = re.findall(r'"(/static/[^"]+)"', visitor.request(f"{COURSE}/lessons/scoring/"))
    assert len(files) > 5
    assert all(map(visitor.request, files))
    reference = installed / "exercises/courses/ml-foundations/exercises/fit-line.py"
    assert visitor.submit("fit-line", right_unless_it_can_read(reference)) == "correct"
