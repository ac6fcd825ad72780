"""Each attempt is refused in the sandbox, and then shown to work outside it.

The course's references are only read. Every other target is a file, listener or process that the test made.
"""

import os
import socket
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import grading
from grading.sandbox.limits import Limits
from grading.sandbox.pool import Sandbox
from grading.sandbox.weights import Weight
from tests.grading.sandbox.running import confined, result_of, status_of, unconfined

PACKAGES = Path(grading.__file__).parents[1]
REFERENCE = PACKAGES / "exercises/courses/ml-foundations/exercises/fit-line.py"


@pytest.fixture
def refused(any_sandbox, tmp_path):
    def check(attempt, *, meanwhile=lambda: None):
        before = meanwhile()
        assert confined(any_sandbox, attempt) == "refused"
        assert meanwhile() == before
        assert unconfined(attempt, tmp_path) == "worked"

    return check


@pytest.fixture
def home(tmp_path):
    """Like a site's own folder."""
    home = tmp_path / "home"
    (home / "empty").mkdir(parents=True)
    (home / "secret").write_text("the secret key")
    with closing(sqlite3.connect(home / "site.sqlite3")) as database:
        database.execute("create table grades (score)")
    return home


@pytest.fixture
def bystander():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"PATH": os.defpath, "KEY": "secret"}) as cat:
        yield cat


def state_of(folder):
    stats = {path: path.stat() for path in folder.rglob("*")}
    return {path: (s.st_size, s.st_mode, s.st_mtime_ns, s.st_ctime_ns) for path, s in stats.items()}


@pytest.mark.parametrize(
    "attempt",
    [
        f"open({str(REFERENCE)!r}).read()",
        f"os.listdir({str(REFERENCE.parent)!r})",
        f"os.listdir({str(PACKAGES)!r})",
        f"open({grading.__file__!r}).read()",
        f"open({pytest.__file__!r}).read()",
    ],
    ids=["a reference", "its folder", "the folder of packages", "the grader", "a package beside NumPy"],
)
def test_code_cannot_read_the_references_or_what_is_installed_with_them(refused, attempt):
    refused(attempt)


@pytest.mark.parametrize(
    "attempt",
    [
        "open('{home}/secret').read()",
        "open('{home}/site.sqlite3', 'rb').read()",
        "sqlite3.connect('{home}/site.sqlite3').execute('select * from grades')",
        "os.listdir('{home}')",
        "os.symlink('{home}/secret', 'link'); open('link').read()",
        "os.link('{home}/secret', 'link'); open('link').read()",
        "os.chdir('{home}'); open('secret').read()",
        "open('/proc/self/root{home}/secret').read()",
    ],
)
def test_code_cannot_read_the_database_or_the_secret(refused, home, attempt):
    refused(attempt.format(home=home))


@pytest.mark.parametrize(
    "attempt",
    [
        "open('{home}/new', 'w')",
        "open('{home}/secret', 'a').write('more')",
        "os.mkdir('{home}/new')",
        "os.rmdir('{home}/empty')",
        "os.remove('{home}/secret')",
        "os.rename('{home}/secret', 'mine')",
        "open('mine', 'w').close(); os.rename('mine', '{home}/secret')",
        "os.truncate('{home}/secret', 0)",
        "os.open('{home}/secret', os.O_RDONLY | os.O_TRUNC)",
        "os.chmod('{home}/secret', 0o777)",
        "os.chown('{home}/secret', os.getuid(), os.getgid())",
        "os.utime('{home}/secret', (0, 0))",
        "os.mkfifo('{home}/pipe')",
    ],
)
def test_code_cannot_change_anything_outside_its_scratch_folder(refused, home, attempt):
    refused(attempt.format(home=home), meanwhile=lambda: state_of(home))


def test_code_cannot_truncate_a_file_by_opening_it_to_read(refused):
    # Landlock would allow this even on a library before ABI 3, so it must be refused everywhere.
    refused("open('mine', 'w').close(); os.open('mine', os.O_RDONLY | os.O_TRUNC)")


def test_code_cannot_see_the_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("FITMARK_TEST_KEY", "planted")
    assert unconfined("assert 'planted' in os.environ.values()", tmp_path) == "worked"
    with closing(Sandbox()) as sandbox:
        assert "planted" not in result_of(sandbox, "import os; outcome = repr(os.environ)")
        with sandbox.child(Weight.NUMPY, Limits()) as child:
            assert b"planted" not in Path(f"/proc/{child.pid}/environ").read_bytes()


@pytest.mark.parametrize("entry", ["environ", "cmdline", "maps", "status"])
def test_code_cannot_read_another_process_through_proc(refused, bystander, entry):
    refused(f"open('/proc/{bystander.pid}/{entry}', 'rb').read()")


@pytest.mark.parametrize(
    "attempt",
    [
        "open('{scratch}/answer').read()",
        "open('{scratch}/answer', 'w')",
        "os.listdir('{scratch}')",
        "os.listdir('{scratch}/..')",
        "open('/proc/{pid}/cwd/answer').read()",
        "os.listdir('/proc/{pid}/fd')",
        "open('/proc/{pid}/mem', 'rb')",
        "os.open('/proc/{pid}/fd/3', os.O_RDONLY | os.O_NONBLOCK)",
        "os.kill({pid}, 0)",
    ],
)
def test_code_cannot_reach_another_run(refused, any_sandbox, attempt):
    with any_sandbox.child(Weight.NUMPY, Limits()) as other:
        Path(other.scratch, "answer").write_text("377")
        refused(attempt.format(scratch=other.scratch, pid=other.pid))


@pytest.mark.parametrize(
    "attempt",
    [
        "socket.create_connection(('127.0.0.1', {port}))",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX).connect('\\x00{name}')",
        "socket.socketpair()",
    ],
)
def test_code_cannot_open_a_socket(refused, attempt):
    name = os.urandom(8).hex()
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket(socket.AF_UNIX) as local:
        local.bind(f"\0{name}")
        local.listen()
        refused(attempt.format(port=listener.getsockname()[1], name=name))


@pytest.mark.parametrize(
    "attempt",
    [
        "subprocess.run(['/bin/sh', '-c', ':'])",
        "os.fork() or os._exit(0)",
        "os.posix_spawn('/bin/sh', ['sh', '-c', ':'], {})",
        "os.execv('/bin/sh', ['sh', '-c', 'echo worked'])",
        "os.memfd_create('program')",
    ],
)
def test_code_cannot_start_a_program(refused, attempt):
    refused(attempt)


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill({pid}, signal.SIGKILL)",
        "os.pidfd_open({pid})",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
        "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
        "resource.prlimit({pid}, resource.RLIMIT_NOFILE, (9, 9))",
    ],
)
def test_code_cannot_signal_or_hinder_another_process(refused, bystander, attempt):
    refused(attempt.format(pid=bystander.pid), meanwhile=bystander.poll)


def test_code_cannot_change_its_own_limits(any_sandbox, tmp_path):
    attempt = """
        import ctypes, resource
        limit = (ctypes.c_long * 2)(*resource.getrlimit(resource.RLIMIT_AS))
        outcome = ctypes.CDLL(None).setrlimit(resource.RLIMIT_AS, limit)
    """
    assert result_of(any_sandbox, attempt) == -1
    assert unconfined(f"if True:{attempt}\nassert outcome == 0", tmp_path) == "worked"


def test_a_child_holds_no_capability_and_can_gain_none(any_sandbox):
    with any_sandbox.child(Weight.NUMPY, Limits()) as child:
        status = status_of(child.pid)
    assert [int(status[kind], 16) for kind in ("CapEff", "CapPrm", "CapInh", "CapAmb")] == [0, 0, 0, 0]
    assert (status["NoNewPrivs"], status["Seccomp"]) == ("1", "2")
    if os.getuid() == 0:
        assert int(status_of(os.getpid())["CapEff"], 16)


def test_a_child_holds_only_its_own_descriptors(any_sandbox):
    with any_sandbox.child(Weight.NUMPY, Limits()) as child:
        held = {path.name: os.readlink(path) for path in Path(f"/proc/{child.pid}/fd").iterdir()}
    assert held.pop("0") == os.devnull
    assert sorted(held) == ["1", "2", "3", "4"]
    assert all(target.startswith("pipe:") for target in held.values())
