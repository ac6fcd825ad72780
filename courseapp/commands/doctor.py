"""`fitmark doctor`: what this host can and cannot do. It changes nothing but the making of FITMARK_HOME."""

import os
import platform
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

import django
from django.conf import settings
from django.core.checks.security.base import SECRET_KEY_MIN_LENGTH
from django.core.mail import get_connection
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from courseapp.commands.site import open_site, unapplied_migrations
from courseapp.home import home
from courseapp.queue.celery import app
from courseapp.sso.web import call, origin_of
from grading.engine.grader import Grader, library_versions
from grading.engine.selftest import self_test
from grading.sandbox import landlock
from grading.sandbox.limits import Limits
from grading.sandbox.weights import Weight

LEAST_FREE_BYTES = 200 * 10**6


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def sandbox() -> str:
    with Grader() as grader:
        held = self_test(grader.sandbox)
        with grader.sandbox.child(Weight.FULL, Limits()):
            return (
                f"Landlock ABI {landlock.kernel_abi()} and seccomp. Code was seen to " + ", ".join(held) + "."
            )


def data_folder() -> str:
    free = shutil.disk_usage(home()).free
    if free < LEAST_FREE_BYTES:
        raise OSError(f"{home()} has only {free // 10**6} MB free. Make room, or answers cannot be saved.")
    return f"{home()}, with {free / 10**9:.1f} GB free"


def secret() -> str:
    source = "FITMARK_SECRET_KEY" if os.environ.get("FITMARK_SECRET_KEY") else str(home() / "secret")
    if len(settings.SECRET_KEY) < SECRET_KEY_MIN_LENGTH:
        raise ValueError(
            f"{source} could be guessed. Give it {SECRET_KEY_MIN_LENGTH} random characters or more."
        )
    return f"from {source}"


def database() -> str:
    open_site(migrate=False)
    loader = MigrationLoader(connection)
    if loader.applied_migrations.keys() - loader.graph.nodes.keys():
        raise ValueError("A later release of Fitmark has changed it. Install that, or restore a backup.")
    pending = ", which `fitmark serve` will prepare" if unapplied_migrations() else ""
    return f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}{pending}"


def broker() -> str:
    with app.connection_for_write() as link:
        link.ensure_connection(max_retries=0)
    return "Redis" if settings.REDIS_URL else "a folder of files, for one machine"


def address() -> str:
    url, proxies = settings.PUBLIC_URL, settings.TRUSTED_PROXIES
    if not url:
        return "this machine only, until FITMARK_URL is set"
    if origin_of(url) != url:
        raise ValueError(
            f"FITMARK_URL is {url}. Give https:// and a host's name, in lower case and with no path."
        )
    if url.startswith("https://") and not proxies:
        raise ValueError("FITMARK_PROXIES is 0, so all who come through the proxy share one set of limits.")
    return f"{url}, behind {proxies} {'proxy' if proxies == 1 else 'proxies'}"


def mail() -> str:
    if not settings.SENDS_MAIL:
        return "none, so staff hand out links"
    try:
        with get_connection():
            return f"{settings.EMAIL_HOST} answers. Nothing was sent"
    except OSError as problem:
        raise OSError(f"{settings.EMAIL_HOST}, port {settings.EMAIL_PORT}: {problem}") from problem


def sign_on() -> str:
    if not settings.SSO_ISSUER:
        return "none"
    from courseapp.sso.provider import Discovery, discovery_url, usable

    usable(call("GET", discovery_url(), {}).read(Discovery))
    return f"{settings.SSO_ISSUER} describes itself. The client's secret was not tried"


CHECKS: dict[str, Callable[[], str]] = {
    "host": lambda: f"{platform.system()} {platform.release()} on {platform.machine()}",
    "libraries": lambda: ", ".join(f"{name} {version}" for name, version in library_versions().items()),
    "sandbox": sandbox,
    "data": data_folder,
    "secret": secret,
    "database": database,
    "broker": broker,
    "address": address,
    "mail": mail,
    "sign-on": sign_on,
}


def run(options: Namespace) -> int:
    try:
        django.setup()
    except Exception as problem:  # Most other checks would only say the same.
        print(f"FAIL {'settings':10} {problem}")
        return 1
    failures = 0
    for name, check in CHECKS.items():
        try:
            print(f"ok   {name:10} {check()}", flush=True)
        except Exception as problem:
            print(f"FAIL {name:10} {problem}", flush=True)
            failures += 1
    return int(failures > 0)
