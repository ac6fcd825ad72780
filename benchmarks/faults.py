"""What the drill does to a running site. Each function returns once its fault is over."""

import errno
import random
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import redis

from benchmarks.cluster import SANDBOX, WEB, WORKER, Cluster, send_signal
from tests.hosts import accepts, eventually

Fault = Callable[[Cluster, random.Random], None]

SCRATCH_MEGABYTES = 200


def busy_worker(site: Cluster) -> int:
    """One that is in the middle of a run."""
    from courseapp.queue.models import Job

    def find() -> int | None:
        if not Job.objects.filter(lease__isnull=False).exists():
            return None
        for pid in site.pids(WORKER):
            threads = Path(f"/proc/{pid}/task").glob("*/wchan")
            if len(site.pids(WORKER)) == 1 or sum("poll" in thread.read_text() for thread in threads) > 1:
                return pid
        return None

    return eventually(find, "a run")


def kill_worker(site: Cluster, rng: random.Random) -> None:
    send_signal([busy_worker(site)], signal.SIGKILL)


def kill_warm_parents(site: Cluster, rng: random.Random) -> None:
    busy_worker(site)
    send_signal(site.pids(SANDBOX, under="/bin/sh"), signal.SIGKILL)


def kill_web_before_it_rings(site: Cluster, rng: random.Random) -> None:
    """Submissions are committed while their messages cannot get through, and the messages are lost."""
    if site.database:
        redis.Redis(port=site.redis_port).client_pause(1000)
    else:
        send_signal(workers := site.pids(WORKER), signal.SIGSTOP)
    time.sleep(0.5)
    send_signal(site.pids(WEB), signal.SIGKILL)
    if not site.database:
        for message in (site.folder / "home" / "spool").glob("*.msg"):
            message.unlink()
        send_signal(workers, signal.SIGCONT)


def deliver_twice(site: Cluster, rng: random.Random) -> None:
    from courseapp.queue.celery import WAKE, app

    for _ in range(50):
        app.send_task(WAKE, ignore_result=True, retry=True)
        time.sleep(0.01)


def stall_worker(site: Cluster, rng: random.Random) -> None:
    """For longer than a lease, so that its jobs are given out again, and then finished twice."""
    from courseapp.queue.models import Job

    send_signal(worker := [busy_worker(site)], signal.SIGSTOP)
    time.sleep(Job.TERM.total_seconds() + 4)
    send_signal(worker, signal.SIGCONT)


def fill_scratch_disk(site: Cluster, rng: random.Random) -> None:
    with tempfile.TemporaryFile(dir=site.scratch, buffering=0) as ballast:
        try:
            for _ in range(2 * SCRATCH_MEGABYTES):
                ballast.write(bytes(2**20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
        time.sleep(rng.uniform(1, 3))


def flush_redis(site: Cluster, rng: random.Random) -> None:
    redis.Redis(port=site.redis_port).flushall()


def restart_redis(site: Cluster, rng: random.Random) -> None:
    site.kept_down.add("redis")
    site.processes["redis"].kill()
    time.sleep(rng.uniform(2, 5))
    site.kept_down.clear()
    eventually(lambda: accepts(site.redis_port), "Redis")


def restart_postgres(site: Cluster, rng: random.Random) -> None:
    from django.db import connection

    assert site.database
    site.database.stop(abruptly=rng.random() < 0.5)
    time.sleep(rng.uniform(1, 3))
    site.database.start()
    connection.close()


EVERYWHERE: list[Fault] = [kill_worker, kill_warm_parents, kill_web_before_it_rings, deliver_twice]
AT_SCALE: list[Fault] = [flush_redis, restart_redis, restart_postgres]


@contextmanager
def small_disk() -> Iterator[Path | None]:
    """One that the drill may fill. Mounting it needs root, so for anyone else there is none."""
    with tempfile.TemporaryDirectory(prefix="fitmark-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={SCRATCH_MEGABYTES}m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            yield None
            return
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
