"""The entry point of a warm parent.

Everything that a child needs of Fitmark is imported here, because a confined process cannot read these files.
"""

from grading.author import runner as author
from grading.calling import take_over_unseeded_chance
from grading.sandbox import parent
from grading.student import runner as student


def main() -> None:
    take_over_unseeded_chance()
    parent.main({"student": student.serve, "author": author.serve}, student.practise)
