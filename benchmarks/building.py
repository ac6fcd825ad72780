"""Fill a site's database. `sites` runs this in a process of its own, because Django opens one database."""

import argparse
import json
import os
from pathlib import Path
from random import Random

from courseapp.commands.site import load_built_in_course, open_site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", choices=["small", "large", "gradebooks"], help="The others start from small.")
    parser.add_argument("seed", type=int)
    parser.add_argument("facts", type=Path)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "courseapp.settings"
    open_site()
    from django.db import connection

    from benchmarks import simulated_class, simulated_marks

    with connection.cursor() as cursor:
        # The keys are right by construction, and nothing here need outlive a power cut.
        if connection.vendor == "postgresql":
            cursor.execute("SET session_replication_role = replica")
            cursor.execute("SET synchronous_commit = off")
        else:
            for pragma in (
                "foreign_keys=OFF",
                "synchronous=OFF",
                "journal_mode=MEMORY",
                "cache_size=-1000000",
            ):
                cursor.execute(f"PRAGMA {pragma}")
        if options.site == "small":
            load_built_in_course()
            options.facts.write_text(json.dumps(simulated_class.make(options.seed)))
        elif options.site == "large":
            simulated_class.multiply()
        else:
            simulated_marks.make(Random(options.seed))
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")  # As its own daemon would have, in a term.


if __name__ == "__main__":
    main()
