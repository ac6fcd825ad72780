"""The few Linux calls that Python does not wrap, or wraps only in some builds."""

import ctypes
import os
import signal
from typing import Any

libc = ctypes.CDLL(None, use_errno=True)

# Calls added since Linux 5.1 have one number on every architecture.
PIDFD_SEND_SIGNAL = 424
PIDFD_OPEN = 434

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
CAPABILITY_VERSION_3 = 0x20080522


def call(function: Any, *arguments: Any) -> int:
    result = function(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return int(result)


def syscall(number: int, *arguments: Any) -> int:
    return call(libc.syscall, number, *arguments)


def prctl(option: int, first: Any, second: Any = 0) -> None:
    call(libc.prctl, option, first, second, 0, 0)


def die_with_parent(how: signal.Signals = signal.SIGKILL) -> None:
    prctl(PR_SET_PDEATHSIG, how.value)


def drop_privileges() -> None:
    """Give up every capability, for good. Root's user id is then no better than any other."""
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    call(libc.capset, (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)())


def open_process(pid: int) -> int:
    """A descriptor that names this process even if its id is used again."""
    return syscall(PIDFD_OPEN, pid, 0)


def signal_process(descriptor: int, number: signal.Signals) -> None:
    syscall(PIDFD_SEND_SIGNAL, descriptor, number.value, 0, 0)
