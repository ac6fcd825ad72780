"""A setting that cannot be read is named, and never guessed at."""

import runpy

import pytest

from courseapp import settings
from courseapp.cli import Refusal


@pytest.fixture
def read(monkeypatch):
    def read(name, value):
        monkeypatch.setenv(name, value)
        return runpy.run_path(settings.__file__)

    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FITMARK_TIME_ZONE", "Lagos"),
        ("FITMARK_TIME_ZONE", "Africa"),
        ("FITMARK_PROXIES", "one"),
        ("FITMARK_REGISTRATION", "of"),
        ("DATABASE_URL", "localhost/fitmark"),
        ("EMAIL_URL", "smtp://localhost"),
    ],
)
def test_a_bad_one_is_refused_by_name(read, name, value):
    with pytest.raises(Refusal, match=name):
        read(name, value)


@pytest.mark.parametrize(
    ("name", "value", "setting", "expected"),
    [
        ("FITMARK_PROXIES", "", "TRUSTED_PROXIES", 0),
        ("FITMARK_REGISTRATION", "", "REGISTRATION", True),
        ("FITMARK_REGISTRATION", "Off ", "REGISTRATION", False),
        ("FITMARK_TIME_ZONE", "Africa/Lagos", "TIME_ZONE", "Africa/Lagos"),
    ],
)
def test_one_as_people_type_it_is_read(read, name, value, setting, expected):
    assert read(name, value)[setting] == expected
