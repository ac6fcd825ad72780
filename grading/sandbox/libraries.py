"""The libraries that confined code may import, and the files behind them.

Fitmark's own packages, with the built-in references, are installed beside NumPy. So reading is allowed
library by library, and never for a whole folder of packages.
"""

import os
import pkgutil
import site
import sys
import sysconfig
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

OFFERED = ("numpy", "pandas", "scipy", "sklearn", "matplotlib")
THEIR_NEEDS = (
    *("PIL", "cloudpickle", "contourpy", "cycler", "dateutil", "fontTools", "joblib", "kiwisolver"),
    *("mpl_toolkits", "narwhals", "packaging", "pylab", "pyparsing", "six", "threadpoolctl", "tzdata"),
)
# Wheels keep their shared objects in a folder beside the package, named after the distribution.
BUNDLED = ("numpy.libs", "pandas.libs", "scipy.libs", "scikit_learn.libs", "matplotlib.libs", "pillow.libs")
SYSTEM_FILES = ("/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom")
PACKAGE_FOLDERS = ("site-packages", "dist-packages")


class Libraries:
    """Found before confinement, because afterwards the folders that hold them cannot be listed."""

    def __init__(self) -> None:
        self.standard = Path(sysconfig.get_path("stdlib")).resolve()
        standard_names = [module.name for module in pkgutil.iter_modules([str(self.standard)])]
        names = [*OFFERED, *THEIR_NEEDS, *standard_names]
        # By path alone: setuptools has a finder that answers for `distutils` by importing 14 MB of itself.
        self.specs = {name: spec for name in names if (spec := PathFinder.find_spec(name))}
        self.third_party = [
            Path(place).resolve()
            for name in (*OFFERED, *THEIR_NEEDS)
            if (spec := self.specs.get(name))
            for place in spec.submodule_search_locations or [spec.origin or ""]
        ]
        self.roots = existing({self.standard, *shared_object_folders(), *map(Path, SYSTEM_FILES)})

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self.specs.get(name)

    def take_over_imports(self) -> None:
        sys.meta_path.append(self)
        sys.path[:] = [entry for entry in sys.path if entry.endswith("lib-dynload")]

    def exact_paths(self) -> list[str]:
        """Everything that may be read, and nothing else."""
        private = {self.standard / name for name in PACKAGE_FOLDERS}
        private |= {Path(folder).resolve() for folder in site.getsitepackages([sys.prefix, sys.base_prefix])}
        private.add(Path(__file__).resolve().parents[2])
        bundled = existing({place.parent / name for place in self.third_party for name in BUNDLED})
        system = [path for root in self.roots for path in without(root, set(existing(private)))]
        return [str(path) for path in (*system, *self.third_party, *bundled)]

    def enclosing_paths(self) -> list[str]:
        """A few folders that cover `exact_paths`."""
        return [str(path) for path in {*self.roots, *(place.parent for place in self.third_party)}]


def existing(paths: set[Path]) -> list[Path]:
    return sorted(path for path in paths if os.path.exists(path))


def shared_object_folders() -> set[Path]:
    """Where the C library and Python's own shared objects live: lazy imports load more from there."""
    with open("/proc/self/maps") as maps:
        mapped = {Path(line.split(maxsplit=5)[-1].strip()) for line in maps if ".so" in line}
    folders = {path.parent for path in mapped if not set(PACKAGE_FOLDERS) & set(path.parts)}
    return folders | {Path(sys.base_prefix, "lib").resolve()} if "conda" in sys.version else folders


def without(folder: Path, private: set[Path]) -> Iterator[Path]:
    """The folder, as the fewest paths that leave out every private one."""
    if folder in private:
        return
    if not any(folder in path.parents for path in private):
        yield folder
        return
    for entry in folder.iterdir():
        if not entry.is_symlink():  # A rule would apply to wherever the link leads.
            yield from without(entry, private)
