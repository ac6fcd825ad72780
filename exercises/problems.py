"""What is wrong with a course folder, by file and line."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    file: str
    line: int | None
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.text}" if self.line else f"{self.file}: {self.text}"


class Unsound(Exception):
    def __init__(self, file: str, line: int | None, text: str) -> None:
        self.problem = Problem(file, line, text)
        super().__init__(str(self.problem))
