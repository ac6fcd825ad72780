"""Time features on several sites in turn, with the yardstick between them, and print the table."""

import statistics
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from benchmarks.browser import Wrong
from benchmarks.report import Report, figure
from benchmarks.stage import Cost, Stage
from benchmarks.yardstick import one_cold_start

PAGE, API, COMMAND = "page", "API", "command"
STUDENT, VERDICT, MOST_GROWTH = 0.25, 0.5, 12  # Targets.
ENOUGH_SECONDS = 1.5  # On one site. Anything slower is done once, unless it has a target.
SLOW_SECONDS = 0.5
FEWEST_FOR_A_TARGET = 6  # Goes. A shared machine's speed can change by half between two of them.


class Feature(NamedTuple):
    area: str
    name: str
    by: str
    act: Callable[[Stage], object]  # It prepares, times one thing on the stage's meter, and checks it.
    target: float | None = None  # In cold starts.
    repeats: int = 9
    is_tenfold: bool = False  # Later stages are ten times the first, so they are held to growth instead.
    is_small_only: bool = False  # It would take minutes on the large site.

    def __str__(self) -> str:
        return f"{self.area}: {self.name} ({self.by})"


def costs_of(feature: Feature, stages: Sequence[Stage], colds: deque[float]) -> list[Cost]:
    """The median for each stage. Where there are more, the first go only warms it up.

    Between slow goes, `colds` gains a cold start, so that the yardstick is as old as what it measures.
    """
    goes: dict[Stage, list[Cost]] = {stage: [] for stage in stages}
    spent = dict.fromkeys(stages, 0.0)
    for _ in range(feature.repeats):
        before = sum(spent.values())
        for stage in stages:
            if not goes[stage]:
                stage.next_feature()
            if spent[stage] < ENOUGH_SECONDS or (feature.target and len(goes[stage]) < FEWEST_FOR_A_TARGET):
                start = time.perf_counter()
                feature.act(stage)
                goes[stage].append(stage.cost)
                spent[stage] += time.perf_counter() - start
        if feature.target and sum(spent.values()) - before > SLOW_SECONDS:
            colds.append(one_cold_start())
    return [
        Cost(
            statistics.median(cost.seconds for cost in costs[1:] or costs),
            statistics.median(cost.cpu_seconds for cost in costs[1:] or costs),
            statistics.median_low(cost.queries for cost in costs[1:] or costs),
            costs[0].megabytes,  # Later goes start from what earlier ones have left.
        )
        for costs in goes.values()
    ]


def cells_for(feature: Feature, costs: list[Cost], cold: float, report: Report) -> list[str]:
    first, name = costs[0], str(feature)
    ratios = [
        report.at_most(cost.seconds / cold, None if place and feature.is_tenfold else feature.target, name)
        for place, cost in enumerate(costs)
    ]
    most = MOST_GROWTH if feature.is_tenfold else None
    growths = [report.at_most(cost.seconds / first.seconds, most, f"{name}, growth") for cost in costs[1:]]
    queries = " / ".join(f"{cost.queries:,}" for cost in costs)
    if feature.target == STUDENT and any(cost.queries > first.queries for cost in costs):
        queries = report.missed(queries, f"{name}, queries")
    return [
        *ratios,
        " / ".join(f"{growth}×" for growth in growths),
        ", ".join(f"{value:g}{unit}" for value, unit in ((feature.target, ""), (most, "×")) if value),
        queries,
        " / ".join(str(cost.megabytes) for cost in costs),
        " / ".join(figure(cost.cpu_seconds * 1e3) for cost in costs),
    ]


def measure(features: Iterable[Feature], stages: Sequence[Stage], report: Report) -> None:
    colds = deque((one_cold_start() for _ in range(4)), maxlen=5)
    sizes = [stage.label for stage in stages]
    for area, some in groupby(features, lambda feature: feature.area):
        report.table(area, ["Feature", "By"], [*sizes, "Growth", "Target", "Queries", "Peak MB", "CPU ms"])
        for feature in some:
            try:
                costs = costs_of(feature, stages[:1] if feature.is_small_only else stages, colds)
            except Wrong as wrong:
                report.row(feature.name, feature.by, report.failed(f"{feature}: {wrong}"))
                continue
            colds.append(one_cold_start())
            report.colds.append(colds[-1])
            cells = cells_for(feature, costs, statistics.median(colds), report)
            cells[len(costs) : len(costs)] = ["not run"] * (len(stages) - len(costs))
            report.row(feature.name, feature.by, *cells)
