"""The system calls that a child may make. Any other call fails with "Operation not permitted".

The list does not lean on newer Landlock versions: sockets, signals, truncation by name, chmod, utime and
extended attributes are all refused here, by being left out.
"""

import ctypes
import errno
import fcntl
import mmap
import os
import termios

from grading.sandbox.kernel import PR_SET_SECCOMP, prctl

FILTER_MODE = 2
BINARY_TREE = 2
CLONE_FILES, CLONE_THREAD = 0x400, 0x10000
LOW_WORD = 0xFFFFFFFF  # The kernel ignores the upper half of an int argument.

ALLOWED = (
    # Memory.
    "brk mmap munmap mremap mprotect",
    # Descriptors that are open already.
    "read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fstat ftruncate",
    "getdents64 pipe pipe2 poll ppoll select pselect6",
    # Paths, where Landlock decides.
    "stat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd chdir fchdir",
    "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2",
    # Threads of this process, and its own signal handlers.
    "futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group restart_syscall",
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer pause",
    # Time, chance and identity.
    "clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep getrandom",
    "getpid gettid getuid geteuid getgid getegid uname getrlimit",
)
# F_SETOWN and F_SETSIG would signal another process, and locks would be a way to talk to another run.
FCNTL_COMMANDS = (
    fcntl.F_GETFD,
    fcntl.F_SETFD,
    fcntl.F_GETFL,
    fcntl.F_SETFL,
    fcntl.F_DUPFD,
    fcntl.F_DUPFD_CLOEXEC,
)
IOCTL_REQUESTS = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)
MEMORY_ADVICE = (mmap.MADV_DONTNEED, mmap.MADV_WILLNEED, 8, 14)  # 8 is MADV_FREE, and 14 is MADV_HUGEPAGE.


class Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def build() -> Program:
    """Compile the filter once, so that each child only has to load it."""
    import pyseccomp  # Fails where the system's libseccomp is missing, which the caller reports.

    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    rules.set_attr(pyseccomp.Attr.ACT_BADARCH, pyseccomp.KILL_PROCESS)
    # A tree, and not a list, because the kernel tries every system call on the filter as each child loads it.
    rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, BINARY_TREE)

    def allow(name: str, argument: int, mask: int, value: int) -> None:
        rules.add_rule(pyseccomp.ALLOW, name, pyseccomp.Arg(argument, pyseccomp.MASKED_EQ, mask, value))

    for name in " ".join(ALLOWED).split():
        rules.add_rule(pyseccomp.ALLOW, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before ABI 3, opening read-only with O_TRUNC empties a file that may only be read.
        allow(name, flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY)
        allow(name, flags, os.O_ACCMODE, os.O_WRONLY)
        allow(name, flags, os.O_ACCMODE, os.O_RDWR)
    for name, argument, values in (
        ("fcntl", 1, FCNTL_COMMANDS),
        ("ioctl", 1, IOCTL_REQUESTS),
        ("madvise", 2, MEMORY_ADVICE),
    ):
        for value in values:
            allow(name, argument, LOW_WORD, value)
    # Threads, but no processes. They share one table of descriptors, where the supervisor can see it.
    allow("clone", 0, CLONE_THREAD | CLONE_FILES, CLONE_THREAD | CLONE_FILES)
    # clone3 hides its flags behind a pointer. The C library falls back to clone only on this error.
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")
    # Scratch files need not last. These succeed at once, since no limit counts a wait for the disk.
    for name in ("fsync", "fdatasync"):
        rules.add_rule(pyseccomp.ERRNO(0), name)
    # Its own limits may be read, and never set.
    own, unchanged = pyseccomp.Arg(0, pyseccomp.EQ, 0), pyseccomp.Arg(2, pyseccomp.EQ, 0)
    rules.add_rule(pyseccomp.ALLOW, "prlimit64", own, unchanged)

    reader, writer = os.pipe()
    with open(writer, "wb") as exported:
        rules.export_bpf(exported)
    with open(reader, "rb") as compiled:
        instructions = compiled.read()
    return Program(len(instructions) // 8, instructions)


def load(program: Program) -> None:
    prctl(PR_SET_SECCOMP, FILTER_MODE, ctypes.byref(program))
