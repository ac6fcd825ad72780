"""Lessons 3 to 5 of the built-in course: the figures that they quote, and the keys of their exercises."""

import numpy as np
import pandas as pd
import pytest

from exercises.building import build_lesson, build_variants
from exercises.folder import BUILT_IN, Folder
from exercises.lesson_html import blocks_of
from grading.verdict import Status

FOLDER = Folder(BUILT_IN)
SLUGS = ("tables", "fitted-or-chosen", "tuning")
KEY = b"test"


@pytest.fixture(scope="module")
def lessons(grader):
    return {slug: build_lesson(FOLDER, FOLDER.lesson(slug), FOLDER.course(), grader) for slug in SLUGS}


@pytest.fixture(scope="module")
def exercises():
    return [FOLDER.exercise(id) for slug in SLUGS for id in FOLDER.lesson(slug).exercise_ids]


def own_variant(grader, id):
    return build_variants(FOLDER, FOLDER.exercise(id), grader, KEY, 1)[0]


def graded(grader, id, source):
    return grader.grade(FOLDER.exercise(id).reference, source, KEY)


@pytest.mark.parametrize(
    ("slug", "name", "expected", "places"),
    [
        ("tables", "three.weights", [2.5, 20, -1.5], 9),
        ("tables", "fourth.price", 377, 9),
        ("tables", "default.library", 371.79, 2),
        ("tables", "default.ones", 373.45, 2),
        ("tables", "nonsense.miss", 0, 6),
        ("fitted-or-chosen", "line.numbers", [0.5, 1.5], 9),
        ("fitted-or-chosen", "marker.numbers", [2.1, 1.5, -3.2], 9),
        ("fitted-or-chosen", "marker.averages", [1, 1], 9),
        ("fitted-or-chosen", "both.numbers", [1.88, 1.72, -1.88, -1.32], 9),
        ("fitted-or-chosen", "curve.count", 5, 9),
        ("fitted-or-chosen", "curve.errors", 102.1875, 9),
        ("fitted-or-chosen", "floor.errors", 102.1875, 9),
        ("fitted-or-chosen", "twins.intercept", 0.5, 9),
        ("fitted-or-chosen", "twins.weights", [-1, 2.5], 9),
        ("fitted-or-chosen", "twins.r2", 0.756019, 6),
        ("fitted-or-chosen", "ridge.weights", [0.7314, 0.7661], 4),
        ("fitted-or-chosen", "ridge.r2", 0.755950, 6),
        ("fitted-or-chosen", "updown.numbers", [0.45, 0.05], 9),
        ("fitted-or-chosen", "half.accuracy", 0.6, 9),
        ("fitted-or-chosen", "higher.accuracy", 0.8, 9),
        ("fitted-or-chosen", "audit.ratio", 2.5, 9),
        ("tuning", "memory.accuracy", 1, 9),
        ("tuning", "curve.best", [9, 10, 11, 12, 13], 9),
        ("tuning", "curve.highest", 0.88, 9),
        ("tuning", "grid.fits", 30, 9),
    ],
)
def test_a_quoted_figure(lessons, slug, name, expected, places):
    working, variable = name.split(".")
    assert lessons[slug].workings[working].values[variable] == pytest.approx(expected, abs=10**-places / 2)


@pytest.mark.parametrize(
    ("slug", "phrase"),
    [
        ("tables", "2.5 for size, 20 for bedrooms and −1.5 for age"),
        ("tables", "prices the fourth house at 371.79"),
        ("fitted-or-chosen", "the sum of squared errors is 102.1875"),
        ("fitted-or-chosen", "0.7314 and 0.7661, and R² is 0.755950"),
        ("fitted-or-chosen", "accuracy is 80%"),
        ("tuning", "k = 9, 10, 11, 12, 13"),
    ],
)
def test_figures_are_written_as_a_reader_would(lessons, slug, phrase):
    assert any(phrase in block.text for block in blocks_of(lessons[slug], FOLDER.course().glossary, ""))


def test_the_best_training_error_goes_with_the_worst_held_out_error(lessons):
    rows = lessons["tables"].workings["rows"].values
    assert np.argmin(rows["training"]) == np.argmax(rows["held_out"]) == 0


def test_junk_columns_lower_the_training_error_only(lessons):
    junk = lessons["tables"].workings["junk"].values
    assert (np.diff(junk["training"]) < 0).all()
    assert (np.diff(junk["held_out"]) > 0).all()
    assert junk["training"][-1] == pytest.approx(0, abs=1e-6)


def test_no_method_makes_up_for_the_missing_column_and_a_leak_beats_them_all(lessons):
    workings = lessons["tables"].workings
    missing = workings["missing"].values
    assert missing["linear"] < min(missing["tree"], missing["forest"])
    assert workings["leak"].values["error"] < missing["with_station"] < missing["linear"] / 2


def test_peeking_inflates_the_score(lessons):
    workings = lessons["tuning"].workings
    peek = workings["peek"].values
    assert peek["honest"] < peek["peeked"]
    assert peek["honest"] < workings["curve"].values["highest"]
    assert workings["deals"].values["gap"] > 2


@pytest.mark.parametrize(
    ("id", "key"),
    [
        ("held-out-house", [377]),
        ("marker-coefficient", [-3.2]),
        ("threshold-move", [80]),
        ("marked-line", [0, 0.4, 2.4]),
        ("rows-per-parameter", [4, 2.5]),
        ("ridge-charge", [7.25, 1.125, 6.125]),
        ("read-the-error-curve", [9]),
        ("price-of-peeking", [82.7, 86.7, 4]),
        ("size-of-a-grid", [30, 150]),
    ],
)
def test_the_first_variant_is_the_lessons_own(grader, id, key):
    assert list(own_variant(grader, id).key.values()) == pytest.approx(key, abs=1e-9)


@pytest.mark.parametrize(
    ("id", "typed", "status", "diagnosis"),
    [
        ("held-out-house", "$377k", Status.CORRECT, None),
        ("held-out-house", "$377,000", Status.CORRECT, None),
        ("held-out-house", "383", Status.INCORRECT, "age-sign"),
        ("held-out-house", "371.79", Status.INCORRECT, "added-intercept"),
        ("held-out-house", "373.45", Status.INCORRECT, "added-intercept"),
        ("threshold-move", "60", Status.INCORRECT, "strict-threshold"),
    ],
)
def test_a_typed_answer(grader, id, typed, status, diagnosis):
    verdict = FOLDER.exercise(id).question.mark(own_variant(grader, id), [typed])
    assert (verdict.status, verdict.diagnosis) == (status, diagnosis)


def test_a_score_of_zero_is_shown_without_a_sign(grader):
    assert "| 0.00 |" in own_variant(grader, "threshold-move").values["table"]


@pytest.mark.parametrize(
    ("id", "signature", "mistakes"),
    [
        ("house-model", "predict_prices(train, new)", "added-intercept size-only hard-coded"),
        ("ridge-fit", "ridge(X, y, penalty)", "penalised-intercept penalty-ignored penalty-times-n"),
        ("threshold-accuracy", "accuracy(scores, labels, threshold)", "strict-threshold percent-not-share"),
        (
            "choose-k",
            "choose_k(X_train, y_train, X_val, y_val, X_test, y_test, ks)",
            "tuned-on-test tuned-on-train reported-validation index-not-k refit-with-validation",
        ),
    ],
)
def test_a_fixed_code_exercise_keeps_its_signature_and_mistakes(grader, id, signature, mistakes):
    (part,) = grader.authors.describe(FOLDER.exercise(id).reference).parts
    assert f"{part.name}({', '.join(part.parameters)})" == signature
    assert set(mistakes.split()) <= {mistake.id for mistake in part.mistakes}


OTHER_WAYS = {
    "split-rows": """
from sklearn.model_selection import train_test_split
def split(X, y, n):
    return train_test_split(X, y, test_size=n)
""",
    "k-fold-error": """
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
def cross_validate(X, y, penalty, folds):
    return -cross_val_score(Ridge(penalty), X, y, cv=folds, scoring="neg_mean_squared_error").mean()
""",
    "knn-from-scratch": """
import math, statistics
class Neighbours:
    def __init__(self, k):
        self.k = k
    def fit(self, X, y):
        self.rows = list(zip(X, y))
    def predict(self, new):
        ranked = (sorted(self.rows, key=lambda row: math.dist(row[0], x)) for x in new)
        return [statistics.mode(label for _, label in rows[: self.k]) for rows in ranked]
""",
    "grid-search": """
from sklearn.neighbors import KNeighborsClassifier as Model
def grid_search(X, y, X_val, y_val, ks, metrics):
    score, k, m = max((Model(k, metric=m).fit(X, y).score(X_val, y_val), k, m) for m in metrics for k in ks)
    return k, m, score
""",
}


@pytest.mark.parametrize("id", OTHER_WAYS)
def test_another_right_way_passes(grader, id):
    assert graded(grader, id, OTHER_WAYS[id]).status == Status.CORRECT


@pytest.mark.parametrize(("degree", "status"), [(1, Status.PARTIAL), (2, Status.CORRECT)])
def test_the_capstone_pays_for_better_columns(grader, degree, status):
    source = f"""
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
def predict_hires(train, new):
    model = make_pipeline(PolynomialFeatures({degree}), LinearRegression())
    return model.fit(train[new.columns], train["hires"]).predict(new)
"""
    assert graded(grader, "bike-hires", source).status == status


def test_the_secret_days_are_in_no_open_file():
    secret = pd.read_csv(FOLDER.data_files["bike-hires.secret"])
    for name in ("bike-hires", "bike-hires-practice"):
        assert secret.merge(pd.read_csv(FOLDER.data_files[name])).empty


def test_every_exercise_has_concepts_a_hint_and_a_solution(exercises):
    assert [e.id for e in exercises if not (e.concepts and e.hints and e.solution)] == []


def test_the_lessons_use_every_kind(exercises):
    kinds = {exercise.question.kind for exercise in exercises}
    assert kinds == {"choice", "number", "text", "match", "order", "parts", "knobs", "code", "written"}
