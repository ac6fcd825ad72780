"""What an exercise's Python file imports, under the name `fitmark`. It runs in a sandbox of its own."""

from grading.author.cases import drawn, example, secret
from grading.author.checks import any_of, held_out_error, tied_best
from grading.author.data import dataset, secret_rows
from grading.author.parts import Fit, forbid, mistake, reference, unchanged

__all__ = [
    "Fit",
    "any_of",
    "dataset",
    "drawn",
    "example",
    "forbid",
    "held_out_error",
    "mistake",
    "reference",
    "secret",
    "secret_rows",
    "tied_best",
    "unchanged",
]
