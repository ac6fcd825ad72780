"""The drill, on a copy of another site's SQLite home, which is quicker than a first start.

Usage: python -m tests.system.drill HOME [THE DRILL'S OPTIONS]
"""

import shutil
import subprocess
import sys

from benchmarks import cluster, drill
from courseapp.cli import collect_less_often
from tests.hosts import FITMARK, ON_SQLITE

HOME = sys.argv.pop(1)


class Copied(cluster.Cluster):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        shutil.copytree(HOME, self.folder / "home")
        if self.database:
            backup = self.folder / "site.zip"
            subprocess.run([*FITMARK, "backup", backup], env=self.env | ON_SQLITE, check=True)
            subprocess.run([*FITMARK, "restore", backup], env=self.env, check=True)


cluster.Cluster = Copied
collect_less_often()
sys.exit(drill.main())
