"""Time every feature, through each interface that reaches it, on a small site and on a large one."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import engine, load, startup
from benchmarks.features import FEATURES, GRADEBOOK
from benchmarks.measuring import Feature, measure
from benchmarks.report import Report
from benchmarks.sites import GRADEBOOKS, LARGE, SENT_EACH, SMALL, Sites
from benchmarks.stage import Stage, probed

RIVALS = ("nbgrader", "otter")
KEY = """\
Times are medians, in NumPy cold starts, and a figure in bold misses its target. Growth divides plain times.
Queries and CPU are the web process's or the command's, and not a worker's. Memory is a whole process's.
What is "not run" takes minutes, and runs when `--feature` names it."""


def features(sites: Sites, chosen: list[Feature], report: Report) -> None:
    print(f"\n## {SMALL} students, and {LARGE:,} with {LARGE * SENT_EACH:,} submissions\n\n{KEY}")
    sites.built("large")
    with probed(sites, "small") as small, probed(sites, "large") as large:
        measure(chosen, [Stage("Small", sites, small, SMALL), Stage("Large", sites, large, LARGE)], report)


def gradebooks(sites: Sites, chosen: list[Feature], report: Report) -> None:
    print("\n## A gradebook of students × assessments, and two of ten times the size")
    with probed(sites, "gradebooks") as site:
        stages = [
            Stage(f"{students:,} × {assessments}", sites, site, students, course)
            for course, (students, assessments) in GRADEBOOKS.items()
        ]
        measure(chosen, stages, report)


def main() -> int:
    parts = ["start-up", "engine", "features", "gradebook", "load"]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", metavar="PART", help=", ".join(parts))
    parser.add_argument("--feature", action="append", metavar="WORDS", help="in its area, name or interface")
    parser.add_argument("--at-scale", action="store_true", help="on PostgreSQL and Redis")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="build the sites there, or reuse them")
    parser.add_argument("--seed", type=int, default=0, help="for the class, its answers and the files")
    for rival in RIVALS:
        parser.add_argument(
            f"--{rival}", metavar="PYTHON", help=f"a Python that has {rival}, to compare with"
        )
    options, report = parser.parse_args(), Report()
    chosen = options.only or (["features"] if options.feature else parts)

    def narrowed(everything: list[Feature]) -> list[Feature]:
        if not options.feature:
            return everything
        wanted = [words.casefold() for words in options.feature]
        named = (each for each in everything if any(words in str(each).casefold() for words in wanted))
        return [each._replace(is_small_only=False) for each in named]

    if not narrowed(FEATURES + GRADEBOOK):
        parser.error("No feature has those words.")
    with tempfile.TemporaryDirectory(prefix="fitmark-sites-") as scratch:
        sites = Sites((options.keep or Path(scratch)).resolve(), options.seed, options.at_scale)
        print(f"# Fitmark on {'PostgreSQL and Redis' if sites.at_scale else 'SQLite'}, seed {sites.seed}")
        if "start-up" in chosen:
            startup.run(sites, report)
        if "engine" in chosen:
            rivals = {name: python for name in RIVALS if (python := getattr(options, name))}
            engine.run(report, sites.seed, rivals)
        if "features" in chosen:
            features(sites, narrowed(FEATURES), report)
        if "gradebook" in chosen:
            gradebooks(sites, narrowed(GRADEBOOK), report)
        if "load" in chosen:
            with sites.copy_of("small") as site:
                site.start()
                site.open_database()
                load.run(site, report)
    report.close()
    return int(bool(report.failures))


if __name__ == "__main__":
    sys.exit(main())
