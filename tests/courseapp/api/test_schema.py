"""Requests that schemathesis makes up from the API's own description, both sound and unsound."""

import os
from collections import Counter

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from courseapp.decoding import in_plain_text
from courseapp.queue.models import Run
from tests.courseapp.api.callers import Caller
from tests.courseapp.people import newest
from tests.courseapp.small_course import SLUGS, WRONG_CODE

EXAMPLES = int(os.environ.get("API_EXAMPLES", 6))  # For each operation. Set it higher for a long run.
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def site():
    """On the test's own connection, as Django's test client has it."""
    handler, ends = WSGIHandler(), (signals.request_started, signals.request_finished)

    def application(environ, start):
        for signal in ends:
            signal.disconnect(close_old_connections)
        return handler(in_plain_text(environ), start)

    yield application
    for signal in ends:
        signal.connect(close_old_connections)


@pytest.mark.parametrize("who", ["student", "instructor"])
def test_every_answer_is_as_described_and_none_is_a_fault(request, site, assess, worker, who):
    caller, quiz = Caller(request.getfixturevalue(who)), assess("pick", "one-go")
    caller.start(quiz)
    caller.submit("double", WRONG_CODE)
    caller.run("double", WRONG_CODE)
    worker.drain()
    real = {"course": ["small"], "exercise": ["double", *SLUGS], "assessment": [quiz.pk]}
    real |= {"submission": [newest().pk], "run": [Run.objects.get().pk]}
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema, statuses = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", site, config=config), Counter()
    operations = [found.ok() for found in schema.get_all_operations()]
    # Over WSGI, schemathesis asks for compression and does not undo it.
    headers = {"Authorization": f"Bearer {caller.token}", "Accept-Encoding": "identity"}
    for operation in operations:
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(case=st.one_of(modes), data=st.data())
        def conforms(case, data):
            # Made-up ids would nearly all stop at a 404.
            if data.draw(st.integers(0, 4)) < 4:
                case.path_parameters = {
                    name: data.draw(st.sampled_from(real[name])) for name in case.path_parameters or {}
                }
            with transaction.atomic():
                reply = case.call_and_validate(headers=headers, checks=CHECKS)
                transaction.set_rollback(True)
            statuses[reply.status_code] += 1

        conforms()
    assert len(operations) == 20
    print(statuses)
    assert {200, 404, 422} <= set(statuses)
    assert 401 not in statuses
