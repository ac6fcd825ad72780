"""Root and an ordinary user meet different kernel checks, so as root this folder's tests are run again.

The checkout and its Python may be closed to other users. So the second run has an environment of its own,
laid out as an installed Fitmark is, with the course's references beside NumPy.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import grading

USER = {"user": 54321, "group": 54321, "extra_groups": []}
PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"
NEEDED = ["matplotlib", "pandas", "pydantic", "pyseccomp", "pytest", "scikit-learn"]


def python_for_anyone():
    for python in (os.path.realpath(sys.executable), f"/usr/bin/{PYTHON}", f"/usr/local/bin/{PYTHON}"):
        try:
            subprocess.run([python, "-c", "import ctypes, sqlite3, venv"], cwd="/", check=True, **USER)
        except (OSError, subprocess.CalledProcessError):
            continue
        return python
    return None


def installed_files():
    """Those of the needed distributions and of all that they require, each with its place among packages."""
    unread, seen = list(NEEDED), set()
    while unread:
        distribution = metadata.distribution(unread.pop())
        if distribution.name not in seen:
            seen.add(distribution.name)
            wanted = map(Requirement, distribution.requires or [])
            unread += [each.name for each in wanted if not each.marker or each.marker.evaluate({"extra": ""})]
            for file in distribution.files:
                if not {"..", "tests"} & set(file.parts[:3]) and os.path.isfile(file.locate()):
                    yield Path(file.locate()), file


def files_under(root, folder):
    return [(path, path.relative_to(root)) for path in (root / folder).rglob("*") if path.suffix == ".py"]


def share(files, home):
    for source, place in files:
        target = home / place
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.stat().st_mode & 0o004 and source.stat().st_dev == home.stat().st_dev:
            os.link(source, target)
        else:
            shutil.copy2(source, target)
            target.chmod(0o755)


@pytest.fixture
def open_folder():
    """Unlike `tmp_path`, one that other users can enter."""
    mask = os.umask(0o022)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)
    os.umask(mask)


@pytest.mark.skipif(os.getuid() != 0, reason="These tests are being run as an ordinary user already.")
def test_the_sandbox_holds_for_an_ordinary_user_too(open_folder):
    python = python_for_anyone()
    if python is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No {PYTHON} here can be run by other users.")
    environment, home = open_folder / "environment", open_folder / "home"
    subprocess.run([python, "-m", "venv", "--without-pip", environment], check=True)
    packages, checkout = environment / "lib" / PYTHON / "site-packages", Path(grading.__file__).parents[1]
    share(installed_files(), packages)
    share(files_under(checkout, "grading") + files_under(checkout, "exercises/courses"), packages)
    # The other user cannot write there, so each sandbox would compile it again.
    subprocess.run([python, "-m", "compileall", "-q", packages / "grading"], check=True)
    here = Path(__file__)
    others = [pair for pair in files_under(here.parents[3], here.parent) if pair[0] != here]
    share(others, open_folder)
    home.mkdir()
    os.chown(home, USER["user"], USER["group"])

    options = ["-q", "--import-mode=importlib", "-p", "no:cacheprovider", f"--basetemp={home}/tmp", "tests"]
    run = subprocess.run(
        [environment / "bin/python", "-m", "pytest", *options],
        cwd=open_folder,
        env={"PATH": os.defpath, "HOME": str(home), "TMPDIR": str(home), "PYTHONUTF8": "1"},
        capture_output=True,
        text=True,
        **USER,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "skipped" not in run.stdout
