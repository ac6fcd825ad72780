"""Markdown tables, printed a row at a time. A figure in bold misses its target."""

import statistics
from collections.abc import Sequence


def figure(value: float) -> str:
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"


class Report:
    def __init__(self) -> None:
        self.misses: list[str] = []
        self.failures: list[str] = []
        self.colds: list[float] = []

    def table(self, title: str, words: Sequence[str], numbers: Sequence[str]) -> None:
        print(f"\n### {title}\n")
        self.row(*words, *numbers)
        print("|" + "---|" * len(words) + "--:|" * len(numbers))

    def row(self, *cells: object) -> None:
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    def missed(self, text: str, what: str) -> str:
        self.misses.append(f"{what}: {text}")
        return f"**{text}**"

    def at_most(self, value: float, target: float | None, what: str) -> str:
        return self.missed(figure(value), what) if target and value > target else figure(value)

    def at_least(self, value: float, target: float, what: str) -> str:
        return self.missed(figure(value), what) if value < target else figure(value)

    def failed(self, problem: str) -> str:
        self.failures.append(" ".join(problem.split()))
        return "**failed**"

    def close(self) -> None:
        print("\n## Summary\n")
        if self.colds:
            low, middle, high = (pick(self.colds) * 1e3 for pick in (min, statistics.median, max))
            print(f"A NumPy cold start took {middle:.0f} ms, and from {low:.0f} to {high:.0f}.")
        print(f"Targets missed: {len(self.misses)}. Features that failed: {len(self.failures)}.\n")
        for line in (*(f"Failed. {failure}" for failure in self.failures), *self.misses):
            print(f"- {line}")
