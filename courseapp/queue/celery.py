"""The Celery app. Its messages mean "look at the queue", and carry nothing."""

import os
from typing import Any

from celery import Celery
from django.conf import settings

WAKE = "fitmark.wake"
WAKE_FOR_TASKS = "fitmark.wake-for-tasks"

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseapp.settings")
# Celery's Django fix-up would close the database connection around every task.
app = Celery("fitmark", fixups=[])


def broker() -> dict[str, Any]:
    if settings.REDIS_URL:
        # A lost message loses nothing, so Redis need not keep each until it is acknowledged.
        options = {"socket_connect_timeout": 2, "ack_emulation": False}
        return {"broker_url": settings.REDIS_URL, "broker_transport_options": options}
    spool = settings.HOME / "spool"
    spool.mkdir(exist_ok=True)
    folders = dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(spool))
    return {
        "broker_url": "filesystem://localhost//",
        "broker_transport": "courseapp.queue.spool:Transport",
        "broker_transport_options": folders | {"polling_interval": 0.008},
    }


app.add_defaults(
    lambda: (
        broker()
        | {
            "task_default_queue": "fitmark",
            "task_ignore_result": True,
            "task_publish_retry": False,
            "broker_connection_max_retries": None,
            "worker_enable_remote_control": False,
            "worker_hijack_root_logger": False,
            "worker_redirect_stdouts": False,
            "worker_prefetch_multiplier": 0,  # With a limit, the pool stalls between acknowledgements.
        }
    )
)
