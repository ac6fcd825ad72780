"""How tests are shared between processes: which stay together, and which go first."""

import os

import pytest
from xdist.scheduler import LoadScopeScheduling

# Each group runs in one process, so that its servers start once. The first two spend half their time waiting,
# for a page, a lease or a restart, so together they fill one core. The rest, longest first, fill the others.
# A test is in the group with its longest prefix, and any other file is a group by itself.
GROUPS = [
    ["browser/"],
    ["system/"],
    ["courseapp/access/"],
    ["courseapp/operations/"],
    ["grading/sandbox/"],
    ["commands/test_check.py"],
    ["commands/test_demo.py"],
]
PLACES = {f"tests/{prefix}": place for place, group in enumerate(GROUPS) for prefix in group}


def place_of(test_id):
    return PLACES.get(max(filter(test_id.startswith, PLACES), key=len, default=""), len(GROUPS))


class ByGroup(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        place = place_of(nodeid)
        return GROUPS[place][0] if place < len(GROUPS) else nodeid.partition("::")[0]


def pytest_xdist_make_scheduler(config, log):
    config.option.loadscopereorder = False
    return ByGroup(config, log)


def pytest_xdist_auto_num_workers():
    """One more than the cores, because two groups share a core."""
    return min(len(os.sched_getaffinity(0)) + 1, 8)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (place_of(item.nodeid), item.path))
