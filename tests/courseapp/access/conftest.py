import pytest
from django.apps import apps
from django.db import transaction
from django.template import Template
from django.test import override_settings

from courseapp.courses.models import Course
from courseapp.courses.publishing import publish
from courseapp.queue.worker import Service
from exercises.folder import Folder
from tests.courseapp.access.walking import Walker
from tests.courseapp.access.world import make_world
from tests.courseapp.lti.lms import running_lms
from tests.courseapp.lti.steps import SITE
from tests.courseapp.people import copy_rows, rows_of
from tests.courseapp.small_course import FILES, write_course
from tests.courseapp.sso.provider import running_provider


@pytest.fixture(scope="session")
def with_everything():
    """Settings under which every address is there. The tests' mail goes nowhere."""
    with running_provider() as provider:
        sign_on = {"SSO_ISSUER": provider.url, "SSO_CLIENT_ID": "fitmark", "SSO_CLIENT_SECRET": "a secret"}
        yield override_settings(SENDS_MAIL=True, PUBLIC_URL=SITE, **sign_on)


@pytest.fixture(scope="session")
def world(published_rows, with_everything, grader, tmp_path_factory, django_db_blocker):
    """It is made once, and its rows are copied into each test."""
    worker = Service(grader, slots=1)
    worker.problem = ""
    with running_lms() as lms:
        with (
            django_db_blocker.unblock(),
            transaction.atomic(),
            with_everything,
            pytest.MonkeyPatch.context() as patch,
        ):
            patch.setattr("courseapp.queue.lanes.FAST_SECONDS", float("inf"))
            copy_rows(published_rows)
            # With the same exercises, so that only a row's course tells it from the other's.
            publish(Folder(write_course(tmp_path_factory.mktemp("other"), FILES)), "other", grader)
            walker = Walker(*make_world(Course.objects.get(slug="small"), worker, lms))
            walker.read_forms()
            models = apps.get_models(include_auto_created=True)
            rows = rows_of(model for model in models if model._meta.app_label not in ("auth", "contenttypes"))
            transaction.set_rollback(True)
        worker.stopping.set()
        yield walker, rows


@pytest.fixture
def walker(world, with_everything, db, monkeypatch):
    # Announcing each template, and keeping a copy of its context, would take longer than the pages do.
    monkeypatch.setattr(Template, "_render", lambda template, context: template.nodelist.render(context))
    walker, rows = world
    copy_rows(rows)
    with with_everything:
        yield walker
