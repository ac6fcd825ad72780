"""The steps by which a warm parent, and then each of its children, gives up what it could do."""

import os
import platform
import resource
import sys

from grading.sandbox import kernel, landlock, seccomp
from grading.sandbox.libraries import Libraries
from grading.sandbox.limits import SandboxUnavailable

MOST_DESCRIPTORS = 64
ELSEWHERE = "or run Fitmark with `docker compose up` on a host whose kernel has Landlock."


class Confinement:
    """Landlock is applied twice, and a file must pass both layers.

    The parent's layer has hundreds of rules, one for each library, and lets it write in the folder that holds
    all scratch folders. A child's layer needs only a few, which narrow that down to its own scratch folder.
    """

    def __init__(self, highest_abi: int) -> None:
        if sys.platform != "linux":
            raise SandboxUnavailable(
                f"The sandbox needs Linux, and this is {platform.system()}. Use Linux, {ELSEWHERE}"
            )
        self.abi = min(landlock.kernel_abi(), highest_abi)
        if self.abi < 1:
            raise SandboxUnavailable(
                "This kernel offers no Landlock. Use Linux 5.13 or later with `landlock` in the `lsm=` "
                f"boot option, {ELSEWHERE}"
            )
        try:
            self.filter = seccomp.build()
        except (RuntimeError, OSError) as error:
            raise SandboxUnavailable(
                f"libseccomp could not be used ({error}). Install 2.5 or later: `apt install libseccomp2` "
                "on Debian and Ubuntu, `dnf install libseccomp` on Fedora."
            ) from error
        self.libraries = Libraries()
        self.enclosing_paths = self.libraries.enclosing_paths()

    def restrict_files(self, readable: list[str], writable: str) -> None:
        rules = [(path, landlock.READ) for path in readable]
        landlock.restrict([*rules, (os.devnull, landlock.WRITE), (writable, landlock.WRITE)], self.abi)

    def confine_parent(self, scratch_root: str) -> None:
        readable = self.libraries.exact_paths()
        self.libraries.take_over_imports()
        # A limit of 1, unlike 0, also stops a dump that would be piped to a crash reporter.
        no_dump = 0 if resource.getrlimit(resource.RLIMIT_CORE)[1] == 0 else 1
        resource.setrlimit(resource.RLIMIT_CORE, (no_dump, no_dump))
        kernel.drop_privileges()
        self.restrict_files(readable, scratch_root)

    def confine_child(self, scratch: str) -> None:
        resource.setrlimit(resource.RLIMIT_NOFILE, (MOST_DESCRIPTORS, MOST_DESCRIPTORS))
        self.restrict_files(self.enclosing_paths, scratch)
        seccomp.load(self.filter)
