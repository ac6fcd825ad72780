"""An installed wheel holds everything, and works from any folder."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.system.answers import right_unless_it_can_read
from tests.visitor import COURSE, Visitor

ROOT = Path(__file__).parents[2]


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in files}


def test_an_installed_wheel_serves_pages_and_keeps_its_references_from_students(serving, tmp_path):
    venv, python = tmp_path / "venv", tmp_path / "venv/bin/python"
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    [wheel], [packages] = tmp_path.glob("*.whl"), venv.glob("lib/*/site-packages")
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*pip, wheel], check=True)
    # The libraries are borrowed, so that the test needs no network. The checkout is not on this path.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = subprocess.check_output(
        [python, "-c", "import courseapp; print(courseapp.__file__)"], cwd=tmp_path
    )
    assert Path(where.decode()).is_relative_to(packages)
    # So it can migrate and publish as the checkout does, and the site here need not start from nothing.
    assert files_in(packages / "exercises") == files_in(ROOT / "exercises")
    assert files_in(packages / "grading") == files_in(ROOT / "grading")
    assert files_in(packages / "courseapp") == files_in(ROOT / "courseapp") | {
        "templates" / path for path in files_in(ROOT / "templates")
    }

    with serving(tmp_path, fitmark=[str(venv / "bin/fitmark"), "serve"]) as site:
        visitor = Visitor(site.url)
        files = re.findall(r'"(/static/[^"]+)"', visitor.request(f"{COURSE}/lessons/scoring/"))
        assert len(files) > 5
        assert all(map(visitor.request, files))
        reference = packages / "exercises/courses/ml-foundations/exercises/fit-line.py"
        assert visitor.submit("fit-line", right_unless_it_can_read(reference)) == "correct"
