"""`fitmark scheduler`: the sweep, for a site whose web server runs with --web-only."""

import signal
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from itertools import count

from courseapp.commands.site import open_site


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def run(options: Namespace) -> int:
    open_site(migrate=False)
    from courseapp.queue.sweep import SWEEP_SECONDS, sweep

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        for round_number in count():
            sweep(round_number)
            time.sleep(SWEEP_SECONDS)
    return 0
