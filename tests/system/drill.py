"""The drill, on a site that is restored from a backup, which is quicker than a first start.

Usage: python -m tests.system.drill BACKUP [THE DRILL'S OPTIONS]
"""

import subprocess
import sys

from benchmarks import cluster, drill
from tests.hosts import FITMARK

BACKUP = sys.argv.pop(1)


class Restored(cluster.Cluster):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        subprocess.run([*FITMARK, "restore", BACKUP], env=self.env, check=True)


cluster.Cluster = Restored
sys.exit(drill.main())
