"""How tests are shared between processes: which stay together, and which go first."""

import os

import pytest
from xdist import is_xdist_worker
from xdist.scheduler import LoadScopeScheduling

# Each group runs in one process, so that its servers start once. A test is in the group with its longest
# prefix, and any other file is a group by itself. These two often wait, for a lease, a limit or a page.
# Prefixes run in the order given, so that the one group waits most while the other is busiest.
WAITING = [
    ["system/", "grading/sandbox/"],
    ["browser/", "browser/test_authoring.py", "browser/test_drafts.py", "browser/test_sitting.py"],
]
# The longest come first, so that they leave no tail.
GROUPS = [
    *WAITING,
    ["courseapp/access/"],
    ["courseapp/operations/"],
    ["grading/engine/"],
    ["commands/test_check.py"],
    ["commands/test_demo.py"],
]
PLACES = {
    f"tests/{prefix}": (place, turn)
    for place, group in enumerate(GROUPS)
    for turn, prefix in enumerate(group)
}
FIRST_TEST = pytest.StashKey()


def place_of(test_id):
    """That of its group, and its turn within the group."""
    return PLACES.get(max(filter(test_id.startswith, PLACES), key=len, default=""), (len(GROUPS), 0))


class ByGroup(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        place, _ = place_of(nodeid)
        return GROUPS[place][0] if place < len(GROUPS) else nodeid.partition("::")[0]


def pytest_xdist_make_scheduler(config, log):
    config.option.loadscopereorder = False
    return ByGroup(config, log)


def pytest_xdist_auto_num_workers():
    """One more than the cores, to use the time that the others spend waiting."""
    return min(len(os.sched_getaffinity(0)) + 1, 8)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (place_of(item.nodeid), item.path))


def pytest_runtest_setup(item):
    """Equals that take turns on a core spoil each other's caches, and each needs a sixth more of its time.

    So they take longer turns, and a process that does not start on a waiting group mostly keeps to the time
    that those leave.
    """
    if is_xdist_worker(item.session) and item.config.stash.setdefault(FIRST_TEST, item) is item:
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        if place_of(item.nodeid)[0] >= len(WAITING):
            os.nice(10)
