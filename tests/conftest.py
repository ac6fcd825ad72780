import fcntl
import gc
import shutil

import pytest
from _pytest import runner
from hypothesis.internal.conjecture import providers

from grading.deep_stack import with_deep_stack
from grading.engine.grader import Grader
from tests import hosts

pytest_plugins = ["tests.schedule"]


def pytest_configure():
    # Hypothesis mixes in the literals of whichever modules are loaded, so a seeded test would meet other
    # examples according to what had run before it.
    assert providers.is_local_module_file
    providers.is_local_module_file = lambda path: False


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    """What collection imports stays to the end, so the garbage collector need not keep going through it."""
    gc.set_threshold(50_000, 20, 20)
    report = yield
    gc.freeze()
    return report


def pytest_collection_finish():
    """A page's garbage is cheapest to collect while the processor's cache still holds it."""
    gc.set_threshold(2_000, 20, 100)


@with_deep_stack
def pytest_runtest_protocol(item, nextitem):
    return runner.pytest_runtest_protocol(item, nextitem)


def pytest_sessionfinish():
    gc.freeze()  # Or pytest, and then Python, would go through all that is left for garbage.


@pytest.fixture(scope="session")
def grader():
    with Grader() as grader:
        yield grader


@pytest.fixture(scope="session")
def first_home(tmp_path_factory, worker_id):
    """What a true first `fitmark serve` leaves. One process of the run makes it, and the others wait."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "first start"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "done").exists():
            with hosts.serving(folder, services=hosts.ON_SQLITE):
                pass
            (folder / "done").touch()
    return folder / "home"


@pytest.fixture(scope="session")
def serving(first_home):
    """`hosts.serving`, on a copy of `first_home`. A site on PostgreSQL has a first start of its own."""

    def serving(folder, *arguments, **options):
        if not (folder / "home").exists():
            shutil.copytree(first_home, folder / "home")
        return hosts.serving(folder, *arguments, **options)

    return serving
