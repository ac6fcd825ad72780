"""Every student's first and best score on every exercise, read in one pass."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.core.cache import cache
from django.utils import timezone

from courseapp.gradebook.reading import raw_rows
from courseapp.insight.kept import true_scores
from courseapp.insight.scope import Scope
from courseapp.insight.statistics import rest_scores
from grading.values.types import Array

ROW = np.dtype([("id", "i8"), ("student", "i8"), ("exercise", "i8"), ("score", "f8"), ("diagnosis", "O")])
MOST_READ_AFRESH = 50_000  # Answers. A larger survey is kept for a while, so that sorting it is quick.
KEPT_SECONDS = 120
MOST_MISTAKES = 8


class Tries(NamedTuple):
    """Each array has a place for each student who answered one exercise."""

    students: Array  # Users' ids.
    first: Array
    best: Array
    counts: Array
    rest: Array


class CommonMistake(NamedTuple):
    exercise_id: int
    students: int
    example_id: int


@dataclass(frozen=True)
class Survey:
    tries: dict[int, Tries]  # By exercise.
    mistakes: list[CommonMistake]
    kept_since: datetime | None


def tries_in(rows: Array) -> dict[int, Tries]:
    if not len(rows):
        return {}
    rows = rows[np.lexsort((rows["id"], rows["student"], rows["exercise"]))]
    starts = np.flatnonzero(np.diff(rows["student"], prepend=-1) | np.diff(rows["exercise"], prepend=-1))
    students, exercises, first = (rows[name][starts] for name in ("student", "exercise", "score"))
    best, counts = np.maximum.reduceat(rows["score"], starts), np.diff(starts, append=len(rows))
    everything = students, first, best, counts, rest_scores(students, exercises, first)
    ids, edges = np.unique(exercises, return_index=True)
    return dict(
        zip(ids.tolist(), map(Tries, *(np.split(each, edges[1:]) for each in everything)), strict=True)
    )


def common_mistakes(rows: Array) -> list[CommonMistake]:
    makers: dict[tuple[int, str], dict[int, int]] = defaultdict(dict)  # A submission for each student.
    for id, student, exercise, _, name in rows[rows["diagnosis"] != ""].tolist():
        makers[exercise, name][student] = id
    commonest = sorted(makers, key=lambda mistake: (-len(makers[mistake]), mistake))[:MOST_MISTAKES]
    return [CommonMistake(key[0], len(makers[key]), max(makers[key].values())) for key in commonest]


def survey_of(scope: Scope) -> Survey:
    key = f"insight-{scope.course.pk}-{hashlib.sha256(scope.query.encode()).hexdigest()}"
    survey: Survey | None = cache.get(key)
    if survey is None:
        now = timezone.now()
        rows = np.fromiter(raw_rows(scope.answers().values_list(*ROW.names or ())), ROW)
        lowered = true_scores(scope.course)
        kept = np.isin(rows["id"], list(lowered))
        rows["score"][kept] = [lowered[id] for id in rows["id"][kept].tolist()]
        survey = Survey(tries_in(rows), common_mistakes(rows), now if len(rows) > MOST_READ_AFRESH else None)
        if survey.kept_since:
            cache.set(key, survey, KEPT_SECONDS)
    return survey
