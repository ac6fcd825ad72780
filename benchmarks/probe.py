"""The site's own settings, and a count of queries. A reply carries its count, and a command writes one."""

import atexit
import ctypes
import gc
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db.backends.signals import connection_created
from django.http import HttpRequest, HttpResponse

from courseapp.settings import *  # noqa: F403
from courseapp.settings import MIDDLEWARE


class Counted(threading.local):
    queries = 0


counted = Counted()


def count(execute: Callable[..., Any], *arguments: Any) -> Any:
    counted.queries += 1
    return execute(*arguments)


def watch(connection: Any, **unused: Any) -> None:
    connection.execute_wrappers[:] = [count]


def costing(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path == "/shrink":  # So that one feature's peak is not taken for the next one's.
            gc.collect()
            ctypes.CDLL(None).malloc_trim(0)
            return HttpResponse()
        counted.queries, start = 0, time.thread_time()
        response = respond(request)
        response["Cost"] = f"{counted.queries} {time.thread_time() - start}"
        return response

    return middleware


MIDDLEWARE.insert(0, "benchmarks.probe.costing")
connection_created.connect(watch)
if "BENCHMARK_TALLY" in os.environ:
    atexit.register(lambda: Path(os.environ["BENCHMARK_TALLY"]).write_text(str(counted.queries)))
