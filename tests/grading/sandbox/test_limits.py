import pytest

from grading.sandbox.limits import MEGABYTE
from grading.verdict import Status
from tests.grading.sandbox.running import verdict_on

BURN = "import time\nend = time.process_time() + 0.3\nwhile time.process_time() < end: pass"
THREADS = """
import threading
go = threading.Event()
for _ in range(12):
    threading.Thread(target=go.wait).start()
"""
DELETED = """
import tempfile
held = [tempfile.TemporaryFile(buffering=0) for _ in range(6)]
for file in held:
    file.write(b"x" * 2**19)
"""
DISK = {"disk_bytes": MEGABYTE}

OVER_THE_LIMIT = {
    "CPU": (BURN, {"cpu_seconds": 0.1}, Status.TIMEOUT, "still running"),
    "memory": ("x = bytearray(100 * 2**20)", {"memory_bytes": 64 * MEGABYTE}, Status.MEMORY, "64 MB"),
    "one file": ("open('a', 'wb', 0).write(b'x' * 2**21)", DISK, Status.MEMORY, "wrote more"),
    "files that add up": (
        "for n in range(6): open(str(n), 'wb', 0).write(b'x' * 2**19)",
        DISK,
        Status.MEMORY,
        "wrote more",
    ),
    "many files": ("for n in range(30): open(str(n), 'w').close()", {"files": 20}, Status.MEMORY, "20 files"),
    "nested folders": ("import os; os.makedirs('a/' * 30)", {"files": 20}, Status.MEMORY, "20 files"),
    "deleted open files": (DELETED, DISK, Status.MEMORY, "wrote more"),
    "threads": (THREADS, {"threads": 8}, Status.ERROR, "8 threads"),
    "output": ("print('x' * 2**21)", {"output_bytes": MEGABYTE}, Status.TIMEOUT, "printing"),
}


@pytest.mark.parametrize(("source", "limit", "status", "words"), OVER_THE_LIMIT.values(), ids=OVER_THE_LIMIT)
def test_a_limit_stops_code_that_runs_to_its_end_without_it(sandbox, source, limit, status, words):
    verdict = verdict_on(sandbox, source, **limit)
    assert verdict.status == status
    assert words in verdict.reason
    assert verdict_on(sandbox, source).status == Status.CORRECT


@pytest.mark.parametrize(
    "source",
    [
        "import time; time.sleep(10**6)",
        "import threading; threading.Event().wait()",
        "import os; os.read(os.pipe()[0], 1)",
    ],
)
def test_the_wall_clock_stops_code_that_waits(sandbox, source):
    verdict = verdict_on(sandbox, source, sleep_seconds=0.1)
    assert verdict.status == Status.TIMEOUT
    assert "waiting" in verdict.reason
    assert "line 1" in verdict.reason


def test_sleep_is_not_charged_as_cpu_time(sandbox):
    assert verdict_on(sandbox, "import time; time.sleep(0.4)", cpu_seconds=0.3).status == Status.CORRECT


@pytest.mark.parametrize(
    "source",
    [
        "import signal\nsignal.signal(signal.SIGXCPU, signal.SIG_IGN)\nwhile True: pass",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "sum(range(10**15))",
        "import threading\nt = threading.Thread(target=sum, args=[range(10**15)])\nt.start()\nt.join()",
        "import os\nos.close(1); os.close(2); os.close(4)\nwhile True: pass",
        "import os\nfile = open('a', 'wb', 0)\nwhile True: file.seek(0); file.write(b'x'); os.fsync(file)",
    ],
    ids=["ignoring the signal", "catching everything", "in C", "in a thread", "closing its pipes", "syncing"],
)
def test_code_cannot_dodge_the_cpu_limit(sandbox, source):
    assert verdict_on(sandbox, source, cpu_seconds=0.05).status == Status.TIMEOUT


def test_deleted_files_that_are_only_mapped_count_against_the_disk(sandbox):
    source = """
        import ctypes, mmap, tempfile, time
        libc = ctypes.CDLL(None)
        for _ in range(6):
            with tempfile.TemporaryFile(buffering=0) as file:
                file.write(b"x" * 2**19)
                libc.mmap(None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)
        time.sleep(10**6)
    """
    assert "wrote more" in verdict_on(sandbox, source, **DISK).reason


def test_memory_that_grows_a_little_at_a_time_meets_the_limit(sandbox):
    source = "rows = []\nwhile True:\n    rows.append([0.5] * 100)"
    verdict = verdict_on(sandbox, source, memory_bytes=64 * MEGABYTE)
    assert verdict.status == Status.MEMORY


def test_output_is_capped_while_the_run_goes_on(sandbox):
    verdict = verdict_on(sandbox, "print('x' * 10**6)", kept_output_bytes=100)
    assert verdict.status == Status.CORRECT
    assert verdict.output == "x" * 100 + "\n… 999,901 more bytes, which were not kept.\n"


def test_a_crash_is_the_codes_own_error(sandbox):
    verdict = verdict_on(sandbox, "import ctypes; ctypes.string_at(0)")
    assert (verdict.status, verdict.reason) == (Status.ERROR, "Your code crashed Python.")
