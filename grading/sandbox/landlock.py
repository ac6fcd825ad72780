"""Restrict which files this process can open, with Landlock (Linux 5.13 and later)."""

import os
import stat
import struct
from collections.abc import Iterable

from grading.sandbox.kernel import syscall

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = 1
PATH_BENEATH = 1

WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE, REFER, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14

READ = READ_FILE | READ_DIR
# No links, devices or sockets, and nothing may be executed.
WRITE = READ | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | REFER | TRUNCATE
FOR_FILES = READ_FILE | WRITE_FILE | TRUNCATE

ALL_TCP = 0b11  # bind and connect, from ABI 4
ALL_SCOPES = 0b11  # abstract sockets and signals, from ABI 6


def kernel_abi() -> int:
    """The kernel's Landlock version, or 0 if it has none."""
    try:
        return syscall(CREATE_RULESET, 0, 0, ASK_VERSION)
    except OSError:
        return 0


def restrict(rules: Iterable[tuple[str, int]], abi: int) -> None:
    """Allow each path its rights and refuse all else. A second call can only take more away."""
    handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    attributes = struct.pack("QQQ", handled, ALL_TCP if abi >= 4 else 0, ALL_SCOPES if abi >= 6 else 0)
    ruleset = syscall(CREATE_RULESET, attributes, len(attributes), 0)
    for path, rights in rules:
        target = os.open(path, os.O_PATH)
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            rights &= FOR_FILES
        syscall(ADD_RULE, ruleset, PATH_BENEATH, struct.pack("=Qi", rights & handled, target), 0)
        os.close(target)
    syscall(RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
