"""The broker where there is no Redis: kombu's folder of files."""

import json
import os
import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem

LONGEST_WAIT_SECONDS = 0.2


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        # kombu writes in place, so a worker could take a message that is still empty, and crash on it.
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")
        draft.write_text(json.dumps(payload))
        os.rename(draft, f"{draft}.{queue}.msg")


class Transport(filesystem.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        # Celery sees that it must stop only between these waits, which it would make two seconds long.
        super().drain_events(connection, timeout=LONGEST_WAIT_SECONDS)  # type: ignore[no-untyped-call]
