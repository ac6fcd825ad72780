"""The fault drill in short: one fault of each kind, under load, in real processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hosts import SHARED_POSTGRES, postgres_programs
from tests.needs import needs

SHORT = ["--faults", "0", "--submissions", "150", "--students", "10", "--pause", "1"]


@pytest.mark.parametrize("set_up", [[], ["--at-scale"]], ids=["sqlite", "postgresql and redis"])
def test_whatever_is_killed_each_submission_gets_one_right_grade_and_is_charged_once(set_up, first_home):
    if set_up:
        needs(shutil.which("redis-server") and postgres_programs(), "Redis and PostgreSQL")
    drill = subprocess.run(
        [sys.executable, "-m", "tests.system.drill", first_home, *SHORT, *set_up],
        cwd=Path(__file__).parents[2],
        env={name: value for name, value in os.environ.items() if name != SHARED_POSTGRES},
        capture_output=True,
        text=True,
    )
    assert drill.returncode == 0, drill.stdout + drill.stderr
    assert "kill_worker" in drill.stdout
