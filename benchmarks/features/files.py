"""Seeded files for staff to bring in."""

import csv
import io
from random import Random

from benchmarks.stage import Stage

QUESTIONS = (
    r"[html]<p>Which loss has <b>slope</b> \(2w + #\)?</p>{=Squared #Yes. ~Absolute ~Huber ~Hinge}",
    "Which of these # features leak? {~%50%Label ~%50%Future ~%-100%Area}",
    "A model with # weights always overfits. {F}",
    "What is the error of fit #? {#=12.5:0.1 =%50%12.5:1}",
    "Name the weight of feature #. {=slope =gradient}",
    "Sort the # methods. {=Ridge -> Regression =Tree -> Both =Means -> Clustering}",
)
NEWCOMERS = 20


def bank_of(size: int, rng: Random) -> bytes:
    numbers = rng.sample(range(10**6), size)
    return "\n\n".join(rng.choice(QUESTIONS).replace("#", str(number), 1) for number in numbers).encode()


def roster_of(stage: Stage) -> bytes:
    """The whole class as it stands, and a few who are new."""
    marks = stage.staff.get(stage.path("~/gradebook/marks.csv")).body.decode("utf-8-sig")
    people = [(row["Name"], row["Email"]) for row in csv.DictReader(io.StringIO(marks))]
    people += [
        (f"Simulated Newcomer {n}", f"{n}@example.org") for n in stage.rng.sample(range(10**9), NEWCOMERS)
    ]
    stage.rng.shuffle(people)
    csv.writer(file := io.StringIO()).writerows([("Name", "Email"), *people])
    return file.getvalue().encode()
