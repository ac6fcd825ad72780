"""The set-up of docker-compose.yml: PostgreSQL, Redis, and the web server, worker and scheduler apart."""

import argparse
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import environ
import psycopg
import pytest
import redis
import yaml

from tests.hosts import (
    FITMARK,
    environment,
    eventually,
    free_port,
    postgres_programs,
    postgres_server,
    redis_server,
    running,
    serving,
)
from tests.needs import needs
from tests.system.answers import RIGHT, THROUGH_ZERO
from tests.visitor import COURSE, Visitor

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Redis is left to each test. The worker has a home of its own, as it would on another machine."""
    needs(shutil.which("redis-server"), "redis-server")
    needs(postgres_programs(), "PostgreSQL's server programs")
    folder = tmp_path_factory.mktemp("site")
    with postgres_server() as database:
        services = {"DATABASE_URL": database, "REDIS_URL": f"redis://127.0.0.1:{free_port()}/0"}
        elsewhere = environment(folder / "elsewhere", **services)
        with (
            serving(folder, "--web-only", services=services) as site,
            running([*FITMARK, "worker"], folder / "worker.log", elsewhere),
            running([*FITMARK, "scheduler"], folder / "scheduler.log", elsewhere),
        ):
            eventually(site.is_healthy, "the worker")
            yield site


@pytest.fixture
def broker(site, tmp_path):
    with (
        redis_server(tmp_path, int(site.env["REDIS_URL"].split(":")[2][:-2])) as url,
        redis.from_url(url) as client,
    ):
        eventually(
            lambda: any(other["cmd"] == "brpop" for other in client.client_list()), "the worker to listen"
        )
        yield client


def query(site, sql):
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        return database.execute(sql).fetchall()


def test_with_the_broker_down_a_submission_is_still_taken_and_graded(site):
    assert Visitor(site.url).submit("fit-line", RIGHT) == "correct"


def test_a_submission_goes_through_redis_and_postgresql_to_a_worker(site, broker):
    student = Visitor(site.url).register("Student One", "one@example.org")
    assert student.submit("fit-line", RIGHT + "print('\\0 \\udc80')") == "correct"
    assert student.submit("fit-line", THROUGH_ZERO) == "incorrect"
    eventually(lambda: "cmdstat_lpush" in broker.info("commandstats"), "the doorbell")
    eventually(lambda: broker.llen("fitmark") == 0, "the worker to take the doorbell")
    instructor = Visitor(site.url).register("Instructor", "instructor@example.org", site.instructor_link())
    assert '"Student One","one@example.org"' in instructor.request(f"{COURSE}/gradebook/marks.csv")
    assert "Student One" in instructor.request(f"{COURSE}/gradebook/?sort=-total")
    scores = "select reported from gradebook_score, accounts_user u where u.id = student_id and email ~ 'one'"
    assert query(site, scores) == [(1.0,)]


def test_submissions_sent_at_once_each_get_exactly_one_grade(site, broker):
    def work(number):
        guest = Visitor(site.url)
        replies = [guest.send("fit-line", f"{RIGHT}# {number} {again}") for again in range(4)]
        return [guest.wait(reply) for reply in replies]

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(work, range(8))) == [["correct"] * 4] * 8
    assert query(site, "select distinct count(*) from attempts_grade group by submission_id") == [(1,)]
    assert query(site, "select count(*) from queue_job") == [(0,)]


def test_doctor_finds_the_servers(site, broker):
    report = site.command("doctor")
    assert "PostgreSQL" in report
    assert "Redis" in report


@pytest.mark.parametrize("service", ["web", "worker", "scheduler"])
def test_compose_runs_commands_that_exist_with_no_privilege(service):
    settings = COMPOSE["services"][service]
    name, *arguments = settings["command"]
    parser = argparse.ArgumentParser()
    import_module(f"courseapp.commands.{name}").add_arguments(parser)
    assert parser.parse_known_args(arguments)[1] == []
    assert settings["cap_drop"] == ["ALL"]
    assert all(port.startswith("127.0.0.1:") for port in settings.get("ports", []))
    database = environ.Env.db_url_config(settings["environment"]["DATABASE_URL"])
    assert (database["HOST"], database["NAME"], database["USER"]) == (
        "/var/run/postgresql",
        "fitmark",
        "fitmark",
    )
