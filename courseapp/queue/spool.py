"""The broker where there is no Redis: kombu's folder of files."""

import json
import os
import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        # kombu writes in place, so a worker could take a message that is still empty, and crash on it.
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}")
        draft.write_text(json.dumps(payload))
        os.rename(draft, f"{draft}.{queue}.msg")


class Transport(filesystem.Transport):
    Channel = Channel
