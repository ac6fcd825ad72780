"""The folder that holds a site's data, and its secret. Neither needs Django."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def home() -> Path:
    """Made on first use, and private to its owner."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    folder = Path(os.environ.get("FITMARK_HOME") or data / "fitmark").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key() -> str:
    if given := os.environ.get("FITMARK_SECRET_KEY"):
        return given
    path = home() / "secret"
    if not path.exists():
        # Linked into place when whole, so that processes which start together all read the same one.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
