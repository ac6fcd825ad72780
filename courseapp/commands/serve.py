"""`fitmark serve`: prepare the site, run the web server and a worker, and sweep, until stopped."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from django.conf import settings

from courseapp.cli import Refusal
from courseapp.commands.site import DEFAULT_PORT, load_built_in_course, open_site
from courseapp.home import home, sole_use_of_home
from grading.sandbox.kernel import die_with_parent

PATIENCE_SECONDS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N")
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: loopback only)"
    )
    parser.add_argument(
        "--web-only", action="store_true", help="leave the worker and the sweep to other processes"
    )


def run(options: Namespace) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with listen(options.host, options.port) as listener, sole_use_of_home():
        print(f"Preparing {home()} …", file=sys.stderr)
        processes: dict[str, subprocess.Popen[bytes]] = {}
        try:
            open_site()
            if not options.web_only:
                forget_last_run()
                processes["worker"] = LAUNCHERS["worker"](listener)
            load_built_in_course()
            processes["web server"] = LAUNCHERS["web server"](listener)
            supervise(processes, listener, sweeping=not options.web_only)
        except KeyboardInterrupt:
            print("Stopping.", file=sys.stderr)
        finally:
            stop(list(processes.values()))
    return 0


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except (OSError, OverflowError) as error:
        raise Refusal(f"Port {port} cannot be used ({error}). Choose another with --port.") from error


def forget_last_run() -> None:
    from courseapp.queue.models import Worker

    shutil.rmtree(home() / "spool", ignore_errors=True)  # A crash can leave a message half written.
    Worker.objects.filter(name__startswith=f"{socket.gethostname()}:").delete()


def web_processes() -> str:
    return os.environ.get("WEB_CONCURRENCY") or str(min(len(os.sched_getaffinity(0)), 8))


def web_arguments(listener: socket.socket) -> list[str]:
    return [
        *("gunicorn", "courseapp.wsgi", f"--bind=fd://{listener.fileno()}"),
        *("--worker-class=gthread", f"--threads={settings.WEB_THREADS}", "--preload", "--no-control-socket"),
        *("--graceful-timeout=3", "--log-level=warning"),
    ]


def launch(arguments: list[str], listener: socket.socket | None = None) -> subprocess.Popen[bytes]:
    # Not in the current folder, where gunicorn would run any gunicorn.conf.py that it finds.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *arguments],
        cwd=home(),
        env=os.environ | {"FITMARK_HOME": str(home()), "WEB_CONCURRENCY": web_processes()},
        pass_fds=[listener.fileno()] if listener else [],
        stdin=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C comes to us alone, and we stop them in order.
        preexec_fn=lambda: die_with_parent(signal.SIGTERM),
    )


LAUNCHERS: dict[str, Callable[[socket.socket], subprocess.Popen[bytes]]] = {
    "worker": lambda listener: launch(["courseapp", "worker"]),
    "web server": lambda listener: launch(web_arguments(listener), listener),
}


def supervise(
    processes: dict[str, subprocess.Popen[bytes]], listener: socket.socket, *, sweeping: bool
) -> None:
    from courseapp.queue.sweep import SWEEP_SECONDS, sweep

    announce(listener)
    for round_number in count():
        if sweeping:
            sweep(round_number)
        time.sleep(SWEEP_SECONDS)
        revive(processes, listener)


def revive(processes: dict[str, subprocess.Popen[bytes]], listener: socket.socket) -> None:
    for name, process in processes.items():
        if process.poll() is not None:
            print(f"The {name} ended with status {process.returncode}. Starting it again.", file=sys.stderr)
            processes[name] = LAUNCHERS[name](listener)


def announce(listener: socket.socket) -> None:
    from courseapp.accounts.links import new_link
    from courseapp.accounts.models import User

    address = settings.PUBLIC_URL or f"http://127.0.0.1:{listener.getsockname()[1]}"
    print(f"Fitmark is at {address}/ (Ctrl-C stops it).", flush=True)
    if not User.objects.filter(is_instructor=True).exists():
        print(
            f"Make the first instructor's account with this one-time link:\n  {address}{new_link()}",
            flush=True,
        )


def stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    for process in processes:
        process.terminate()
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(PATIENCE_SECONDS)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
