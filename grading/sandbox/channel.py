"""Messages between the supervisor and a child: each is its length, then an encoded dict."""

import os
from typing import Any

from grading.values.codec import decode, encode

Message = dict[str, Any]

# Where a child finds its two pipes.
REQUESTS, REPLIES = 3, 4
HEADER = 4


def frame(message: Message) -> bytes:
    data = encode(message)
    return len(data).to_bytes(HEADER, "big") + data


def reply(message: Message) -> None:
    """In a child, send a message to the supervisor."""
    rest = memoryview(frame(message))
    while rest:
        rest = rest[os.write(REPLIES, rest) :]


def next_request() -> Message:
    """In a child, wait for the supervisor's next message."""
    request: Message = decode(read_exactly(int.from_bytes(read_exactly(HEADER), "big")))
    return request


def read_exactly(size: int) -> bytes:
    chunks = []
    while size:
        chunk = os.read(REQUESTS, size)
        if not chunk:
            os._exit(0)  # The supervisor has gone.
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)
