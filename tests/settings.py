"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile
from contextlib import ExitStack

from tests.hosts import SHARED_POSTGRES, postgres_server

# Nothing of the caller's own site: its servers, its mail or its sign-on.
for name in list(os.environ):
    is_the_sites = name.startswith("FITMARK_") and not name.startswith("FITMARK_TEST")
    if is_the_sites or name.startswith(("DATABASE_URL", "REDIS_URL", "EMAIL_URL")):
        del os.environ[name]
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `fitmark` command does.
os.environ["FITMARK_HOME"] = tempfile.mkdtemp(prefix="fitmark-tests-")
atexit.register(shutil.rmtree, os.environ["FITMARK_HOME"], ignore_errors=True)

if os.environ.get("FITMARK_TEST_ON") == "postgresql":
    servers = ExitStack()
    atexit.register(servers.close)
    os.environ["DATABASE_URL"] = os.environ[SHARED_POSTGRES] = servers.enter_context(postgres_server())

from courseapp.settings import *  # noqa: E402, F403
from courseapp.settings import DATABASES, HOME  # noqa: E402

if "DATABASE_URL" not in os.environ:
    # A file, because threads must share it as they do in a real site.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WAITING_THREADS = 0  # These tests run their worker in the same thread, after the request.
WHITENOISE_AUTOREFRESH = True  # Or every test client would list all the static files as it starts.
