import io

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from exercises import scaffolds
from exercises.files import BadFile
from exercises.folder import Folder
from exercises.scaffolds.held_out import from_dataset
from tests.exercises.folders import problems_in, write_course

LINEAR = """\
import pandas as pd
from sklearn.linear_model import LinearRegression

def predict(train, labels, new):
    table = pd.get_dummies(pd.concat([train, new])).astype(float)
    table = table.fillna(table.mean())
    return LinearRegression().fit(table[: len(train)], labels).predict(table[len(train) :])
"""


def flats(rows=300):
    """Simulated, with what real tables have: ids, text, gaps and awkward names."""
    rng = np.random.default_rng(0)
    area, district = rng.uniform(25, 140, rows).round(1), rng.choice(["centre", "suburb", ""], rows)
    rent = 9 * area + 300 * (district == "centre") + rng.normal(0, 50, rows)
    return pd.DataFrame(
        {
            "FlatId": rng.choice(10**6, rows, replace=False),
            "address": [f"{n} High Street" for n in range(rows)],
            "area {{ m² }}": np.where(rng.random(rows) < 0.05, np.nan, area),
            "ticket": [f"PC {n}" if n % 4 == 0 else str(3000 + n) for n in range(rows)],
            "district": district,
            "city": "Lagos",
            "noise": rng.random(rows).round(4),
            'Rent "$"': np.where(rng.random(rows) < 0.03, np.nan, rent.round()),
            "dear": np.where(rent > 1150, "yes", "no"),
        }
    )


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def test_every_scaffold_is_sound_as_it_stands(tmp_path, grader):
    files = scaffolds.new_course("Models: a first look") | scaffolds.new_lesson("next", 2)
    for start in scaffolds.STARTS:
        files |= scaffolds.new_exercise(start, f"my-{start}", "Yes: #1 @@title")
    assert problems_in(write_course(tmp_path, files), grader) == []
    folder = Folder(tmp_path)
    assert folder.course().title == "Models: a first look"
    for kind in scaffolds.KINDS:
        exercise = folder.exercise(f"my-{kind}")
        assert (exercise.question.kind, exercise.title) == (kind, "Yes: #1 @@title")


@pytest.mark.parametrize(
    ("frame", "label", "measure"),
    [
        (flats(), "DEAR", "balanced error"),
        (datasets.load_iris(as_frame=True).frame, "target", "share of wrong predictions"),
    ],
    ids=["lopsided text", "numbered classes"],
)
def test_a_dataset_becomes_a_sound_classification(frame, label, measure, tmp_path, grader):
    made = from_dataset(csv(frame), "rows", label)
    assert measure in made.notes[0]
    assert problems_in(write_course(tmp_path, made.files), grader) == []


def test_a_simple_model_passes_and_a_constant_guess_is_named(tmp_path, grader):
    made = from_dataset(csv(flats()), "flats", 'rent "$"')
    exercise = Folder(write_course(tmp_path, made.files)).exercise("flats")

    def graded(source):
        verdict = grader.grade(exercise.reference, source, b"key")
        return verdict.score, verdict.diagnosis

    def returning(value):
        return graded(f"def predict(train, labels, new):\n    return {value}")

    assert graded(LINEAR) == (1, None)
    assert graded(exercise.question.starter) == (0, "constant-guess")
    assert returning("labels") == (0, "training-labels")
    assert returning("labels.mean() + new['noise']")[0] == returning("[800] * len(new)")[0] == 0
    assert exercise.attempts == 5
    assert list(exercise.reference.datasets["flats"])[:3] == ["area {{ m² }}", "district", "noise"]
    assert sum(name in " ".join(made.notes) for name in ("FlatId", "address", "ticket", "city")) == 4


def test_a_secret_row_is_in_no_training_file_however_the_dataset_comes_again():
    def rows(frame, label, **options):
        files = from_dataset(csv(frame, **options), "flats", label).files
        halves = (pd.read_csv(io.BytesIO(files[f"data/flats{end}.csv"])) for end in ("", ".secret"))
        return [
            set(half["noise"].astype(str) + half["dear"] + half["district"].fillna("")) for half in halves
        ]

    whole = flats().drop_duplicates("noise")
    known, secret = rows(whole[:200], "dear")
    again, _ = rows(pd.concat([whole[::-1], whole[:40]]).iloc[:, ::-1], 'Rent "$"', sep=";", decimal=",")
    assert len(secret) > 30
    assert not secret & (known | again)


@pytest.mark.parametrize(
    ("frame", "label", "words"),
    [
        (flats(), "price", "no column “price”. The columns are: FlatId"),
        (flats().assign(noise=[*range(299), "oops"]), "dear", "Line 301: “oops”"),
        (flats(40), "dear", "has 40 rows"),
        (flats(), "address", "cannot be the label, because most"),
        (flats(), "city", "cannot be the label, because it is empty, or the same"),
        (flats(), "noise", "better than a constant guess"),
        (flats()[["FlatId", "dear"]], "dear", "No column is left.*looks like an id"),
        (flats().assign(price=[f"USD {n % 80}" for n in range(300)]), "price", "currency signs"),
        (flats().assign(noise=[1e308, -1e308] * 150), "noise", "cannot be fitted"),
    ],
)
def test_data_that_cannot_make_a_fair_exercise_is_refused_with_the_cause(frame, label, words):
    with pytest.raises(BadFile, match=words):
        from_dataset(csv(frame), "flats", label)
