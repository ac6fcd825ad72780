"""How tests are shared between processes: which stay together, and which go first."""

import os

import pytest
from xdist.scheduler import LoadScopeScheduling

# Each group runs in one process, so that its servers start once. The longest come first, so that they leave
# no tail and their waiting overlaps the others' work. A test is in the group with its longest prefix, and any
# other file is a group by itself.
GROUPS = [
    ["browser/"],
    ["courseapp/access/"],
    ["system/test_drill.py"],
    ["browser/test_term.py", "browser/test_lti.py"],
    ["courseapp/operations/"],
    ["system/test_one_machine.py"],
    ["system/test_at_scale.py"],
    ["browser/test_sso.py", "browser/test_folder_preview.py"],
    ["grading/sandbox/"],
    ["commands/test_demo.py"],
    ["commands/test_check.py"],
    ["system/test_notebook.py", "system/test_wheel.py"],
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
    """More than the cores, because many tests wait for a server, a lease or a timer."""
    return min(len(os.sched_getaffinity(0)) + 2, 8)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (place_of(item.nodeid), item.path))
