import os
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import grading
from grading.engine.grader import Abandoned, Grader
from grading.engine.reference import Reference
from grading.engine.selftest import self_test
from grading.sandbox.limits import Limits, Lost, SandboxUnavailable
from grading.sandbox.pool import Sandbox
from grading.sandbox.weights import Weight
from grading.verdict import Status
from tests.grading.sandbox.running import is_alive, status_of, verdict_on, wait_until

WAITS_FOR_A_FILE = "import os, time\nwhile not os.path.exists('go'):\n    time.sleep(0.001)"
DOUBLE = Reference(
    source="""
from fitmark import drawn, example, reference
def cases(rng):
    yield example("two", 2.0)
    yield drawn("any", rng.uniform(3, 9))
@reference
def double(x):
    return 2 * x
"""
)
SUPERVISOR = """
from grading.engine.scripts import run_script
from grading.sandbox.limits import Limits
from grading.sandbox.pool import Sandbox
from grading.sandbox.weights import Weight

sandbox = Sandbox()
with sandbox.child(Weight.NUMPY, Limits()) as idle:
    def report(cpu_seconds):
        print(idle.pid, idle.scratch, flush=True)
        input()
    run_script(sandbox, "open('file', 'w')\\nwhile True: pass", {}, [], report)
"""


class Watched(Sandbox):
    def __init__(self):
        super().__init__()
        self.children = []

    @contextmanager
    def child(self, *arguments):
        with super().child(*arguments) as child:
            self.children.append(child)
            yield child


@pytest.fixture
def watched():
    with Grader(Watched()) as grader:
        yield grader


def parent_of(pid):
    return int(status_of(pid)["PPid"])


def children_of(parent):
    def is_child(pid):
        try:
            return parent_of(pid) == parent
        except (FileNotFoundError, ProcessLookupError):
            return False

    return [int(name) for name in os.listdir("/proc") if name.isdigit() and is_child(name)]


def test_a_child_that_is_killed_from_outside_is_run_again(watched):
    children = watched.sandbox.children

    def kill_the_first(cpu_seconds):
        if len(children) == 1:
            children[0].signal(signal.SIGKILL)
        else:
            Path(children[-1].scratch, "go").touch()

    assert watched.run(WAITS_FOR_A_FILE, {}, kill_the_first).status == Status.CORRECT
    assert len(children) == 2


def test_a_run_that_is_killed_every_time_is_a_fault_and_not_a_mark(watched):
    verdict = watched.run(WAITS_FOR_A_FILE, {}, lambda _: watched.sandbox.children[-1].signal(signal.SIGKILL))
    assert verdict.status == Status.FAULT


def test_a_run_that_is_starved_of_cpu_is_lost_and_not_timed_out(sandbox):
    with pytest.raises(Lost):
        verdict_on(sandbox, "while True: pass", starved_seconds=0.05)


def test_a_killed_warm_parent_is_replaced(watched):
    for _ in range(3):
        assert watched.grade(DOUBLE, "def double(x): return x + x", b"key").status == Status.CORRECT
        with watched.sandbox.child(Weight.NUMPY, Limits()) as child:
            parent = parent_of(child.pid)
            os.kill(parent, signal.SIGKILL)
    assert watched.grade(DOUBLE, "def double(x): return x + x", b"key").status == Status.CORRECT
    wait_until(lambda: not Path(child.scratch).parent.exists())


def test_a_run_that_gives_way_gets_the_lowest_priority_and_one_that_is_abandoned_ends(watched):
    children = watched.sandbox.children

    def pace(cpu_seconds):
        if os.getpriority(os.PRIO_PROCESS, children[0].pid) == 19:
            raise Abandoned
        return True

    with pytest.raises(Abandoned):
        watched.run("while True: pass", {}, pace)
    wait_until(lambda: not is_alive(children[0].pid))


def test_runs_leave_no_process_descriptor_or_file_behind(watched):
    def held():
        watched.sandbox.janitor.submit(lambda: None).result()
        return len(os.listdir("/proc/self/fd"))

    watched.run("pass", {})
    before = held()
    for source in ("open('file', 'w')", "import os; os.mkdir('shut', 0)", "import os; os._exit(0)", "1 / 0"):
        watched.run(source, {})
    assert held() <= before
    for child in watched.sandbox.children:
        assert not os.path.exists(child.scratch)
        wait_until(lambda child=child: not os.path.exists(f"/proc/{child.pid}"))


def test_killing_the_supervisor_leaves_no_child_and_no_scratch_folder():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    folder = Path(grading.__file__).parents[1]
    with subprocess.Popen([sys.executable, "-c", SUPERVISOR], cwd=folder, **pipes) as supervisor:
        pid, scratch = supervisor.stdout.readline().strip().split(" ", 1)
        parent = parent_of(pid)
        family = [parent, parent_of(parent), *children_of(parent)]
        assert len(family) >= 4
        supervisor.kill()
    wait_until(lambda: not any(map(is_alive, family)))
    assert not Path(scratch).parent.exists()


def test_the_self_test_passes(any_sandbox):
    assert "be refused other files" in self_test(any_sandbox)


def test_a_host_without_landlock_runs_nothing(tmp_path):
    trace = f"open({str(tmp_path / 'ran')!r}, 'w')"
    with Grader(Sandbox(highest_abi=0)) as grader:
        with pytest.raises(SandboxUnavailable, match=r"no Landlock.*Linux 5\.13"):
            grader.run(trace, {})
        with pytest.raises(SandboxUnavailable):
            grader.grade(Reference(source=trace), trace, b"key")
    with closing(Sandbox(highest_abi=0)) as sandbox, pytest.raises(SandboxUnavailable):
        self_test(sandbox)
    assert not list(tmp_path.iterdir())
