"""What an operator may do by mistake is noticed, and does no harm."""

import pytest

from courseapp.cli import main
from courseapp.commands import doctor
from tests.courseapp.people import words
from tests.hosts import free_port


def test_a_restored_site_sends_no_marks_until_its_lms_is_turned_on(new_home, backup, tmp_path):
    home = new_home()
    home.succeed("restore", backup)
    home.execute("UPDATE lti_platform SET is_enabled = true")
    home.succeed("backup", tmp_path / "site.zip")
    done = home.run("restore", tmp_path / "site.zip", "--overwrite")
    assert "turned off for An LMS" in done.stderr
    assert home.execute("SELECT is_enabled FROM lti_platform") == [(False,)]


@pytest.mark.parametrize("command", [["link"], ["erase", "one@example.org"], ["health", "worker"]])
def test_a_command_that_finds_no_site_says_so_and_makes_none(db, command, monkeypatch, capsys):
    monkeypatch.setattr("os.umask", bool)
    monkeypatch.setattr("django.db.connection.introspection.table_names", list)
    assert main(command) == 2
    assert "There is no site" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("url", "proxies", "cause"),
    [
        ("learn.example.org", 1, "FITMARK_URL"),
        ("http://learn.example.org", 0, "FITMARK_URL"),
        ("https://example.org/fitmark", 1, "no path"),
        ("https://learn.example.org", 0, "FITMARK_PROXIES"),
    ],
)
def test_doctor_finds_a_public_address_that_would_not_do(settings, url, proxies, cause):
    settings.PUBLIC_URL, settings.TRUSTED_PROXIES = url, proxies
    with pytest.raises(ValueError, match=cause):
        doctor.address()
    settings.PUBLIC_URL, settings.TRUSTED_PROXIES = "https://learn.example.org", 1
    assert doctor.address() == "https://learn.example.org, behind 1 proxy"


def test_doctor_names_a_mail_server_that_is_down(settings):
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    with pytest.raises(OSError, match=f"port {settings.EMAIL_PORT}"):
        doctor.mail()


def test_the_status_page_says_whose_clocks_a_restart_would_run_down(assess, student, instructor):
    student.start(assess("seven"))
    assert "Nobody is in a timed sitting" in words(instructor.get("/status/"))
    student.start(assess("pick", minutes=30))
    assert "1 timed sitting is under way" in words(instructor.get("/status/"))
