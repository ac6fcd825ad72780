"""The simulated sites. Each is built once and then kept, and every run works on a copy."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.cluster import Cluster
from tests.hosts import Postgres, postgres

SMALL, LARGE, SENT_EACH = 100, 20_000, 50  # Students, and submissions from each.
GRADEBOOKS = {"usual": (2_000, 40), "tall": (20_000, 40), "wide": (2_000, 400)}  # Students and assessments.
INSTRUCTOR = "instructor@example.org"


def copy(source: Path, target: Path) -> None:
    """With its owner, which PostgreSQL checks."""
    subprocess.run(["cp", "-aT", source, target], check=True)


@dataclass
class Sites:
    kept: Path
    seed: int
    at_scale: bool

    def folder_of(self, name: str) -> Path:
        return self.kept / f"{'postgresql' if self.at_scale else 'sqlite'}-seed-{self.seed}" / name

    @property
    def facts(self) -> dict[str, Any]:
        """Its people and addresses, which every site shares with the small one."""
        return dict(json.loads((self.built("small") / "facts.json").read_text()))

    def built(self, name: str) -> Path:
        folder = self.folder_of(name)
        if not folder.exists():
            with self.copy_of(None if name == "small" else "small") as site:
                print(f"Building the {name} site…", file=sys.stderr)
                command = ["-m", "benchmarks.building", name, str(self.seed), str(site.folder / "facts.json")]
                subprocess.run([sys.executable, *command], env=site.env, check=True)
                if site.database:
                    site.database.stop()
                    copy(Path(site.database.data), site.folder / "postgresql")
                folder.parent.mkdir(parents=True, exist_ok=True)
                copy(site.folder, draft := folder.with_suffix(".part"))
                draft.rename(folder)
        return folder

    @contextmanager
    def copy_of(self, name: str | None) -> Iterator[Cluster]:
        """Or an empty site. Only its database is running."""
        source = self.built(name) if name else None
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="fitmark-benchmark-")))
            database = stack.enter_context(postgres()) if self.at_scale else None
            if source:
                copy(source / "home", folder / "home")
            if source and database:
                replace_data(database, source / "postgresql")
            site = Cluster(folder, database, 1, folder)
            stack.callback(site.stop)
            yield site


def replace_data(database: Postgres, source: Path) -> None:
    database.stop()
    shutil.rmtree(database.data)
    copy(source, Path(database.data))
    database.start()
