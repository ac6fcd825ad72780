from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier

from tests.exercises.figures.examples import DATASETS, EXAMPLES, figure, readout, seeded, steps, table

PLAIN = {"degree": None, "penalty": None}
LAGOS = PLAIN | {"data": "lagos", "x": "area", "y": "rent"}
HOUSES = {"data": "six-houses", "x": "size", "y": "price"}
seeds = st.integers(0, 2**32)


def test_the_lagos_guesses_score_as_the_lesson_says():
    shown = figure("line", w=4000, b={"values": [0, 20000]})
    assert shown.measure("mae", [0]) == 22500
    assert readout(shown, [1]) == {"Mean absolute error": "2,500", "Mean squared error": "25,000,000"}


@pytest.mark.parametrize(
    ("w", "b", "mae", "mse"), [(3, 40, 6.667, 73), (3.5, 10, 6.167, 49.25), (2, 120, 20.333, 593.667)]
)
def test_the_three_guesses_score_as_the_lesson_says(w, b, mae, mse):
    shown = figure("line", **HOUSES, w=w, b=b)
    assert (shown.measure("mae"), shown.measure("mse")) == pytest.approx((mae, mse), abs=5e-4)


def test_a_line_can_keep_its_losses_to_itself():
    assert figure("line", show=[]).frame().readout == []
    assert list(readout(figure("line", show=["mse"]))) == ["Mean squared error"]


def test_least_squares_on_lagos_is_the_lessons_line():
    shown = figure("least-squares", **LAGOS)
    assert (readout(shown)["w"], readout(shown)["b"]) == ("4,045.662", "19,589.04")
    assert (round(shown.measure("mse")), round(shown.measure("mae"), 2)) == (18_036_530, 3607.31)


def test_anscombes_four_sets_share_one_line():
    shown = figure("least-squares", **PLAIN, data="anscombe", x="x", y="y", group="set")
    assert [shown.sliders[0].text(position) for position in range(4)] == ["1", "2", "3", "4"]
    for position in range(4):
        numbers = readout(shown, [position])
        assert (float(numbers["w"]), float(numbers["b"])) == pytest.approx((0.5, 3), abs=5e-3)


def test_groups_may_be_named_in_words():
    towns = table(area=[1, 2, 1, 2], rent=[1, 2, 3, 6], town=np.array(["Oyo", "Oyo", "Aba", "Aba"], object))
    shown = figure("least-squares", {"lagos": towns}, **LAGOS, group="town")
    assert shown.sliders[0].stops == ["Oyo", "Aba"]
    assert readout(shown, [1])["w"] == "3"


@pytest.mark.parametrize("degree", [4, 5, 12])
def test_no_degree_beats_what_repeated_readings_allow(degree):
    numbers = readout(figure("least-squares", degree=degree, penalty=0))
    assert numbers["Sum of squared errors"] == "102.1875"
    assert numbers["Fitted numbers"] == ("5" if degree == 4 else f"{degree + 1} (the rows settle 5)")


@pytest.mark.parametrize("rows", [50, 50_000])
def test_the_fit_uses_every_row_asked_for_and_no_other(rows):
    area, rent = (column[:rows] for column in DATASETS["flats"].columns.values())
    shown = figure("least-squares", **LAGOS | {"data": "flats"}, rows=rows)
    assert shown.measure("sse") == pytest.approx(np.polyfit(area, rent, 1, full=True)[1][0])


@seeded
@given(seeds, st.integers(1, 5), st.sampled_from([0, 0.01, 1, 100]))
def test_a_polynomials_held_out_error_agrees_with_scikit_learn(seed, degree, penalty):
    x, y = np.random.default_rng(seed).uniform(-1, 3, (2, 30))
    datasets = {
        "ten-months": table(nakshatra=x[:20], vasant=y[:20]),
        "new": table(nakshatra=x[20:], vasant=y[20:]),
    }
    powers = np.vander(x, degree + 1)[:, :-1]
    predicted = Ridge(penalty, solver="svd").fit(powers[:20], y[:20]).predict(powers[20:])
    shown = figure("least-squares", datasets, degree=degree, penalty=penalty, held_out="new")
    assert shown.measure("held_out_mse") == pytest.approx(np.mean((predicted - y[20:]) ** 2))


def exact_sse(x, y, degree, penalty):
    powers = np.array([[Fraction(value) ** power for power in range(degree + 1)] for value in x])
    y = np.array([Fraction(value) for value in y])
    system = np.column_stack([powers.T @ powers + np.diag([0] + [Fraction(penalty)] * degree), powers.T @ y])
    for place in range(degree + 1):
        pivot = system[place] / system[place, place]
        system -= np.outer(system[:, place], pivot)
        system[place] = pivot
    return float(sum((y - powers @ system[:, -1]) ** 2))


@pytest.mark.parametrize(("first", "step", "degree"), [(40, 5, 12), (2000, 1, 6), (0, 1 / 1024, 12)])
@pytest.mark.parametrize("penalty", [0, 0.5])
def test_high_powers_of_awkward_numbers_lose_no_accuracy(first, step, degree, penalty):
    x = [first + step * place for place in range(20)]
    y = np.random.default_rng(0).integers(0, 100, 20).tolist()
    shown = figure(
        "least-squares", {"ten-months": table(nakshatra=x, vasant=y)}, degree=degree, penalty=penalty
    )
    assert shown.measure("sse") == pytest.approx(exact_sse(x, y, degree, penalty), rel=1e-5)


def test_a_penalty_evens_out_the_near_copies_as_the_lesson_says():
    shown = figure("ridge")
    assert readout(shown, [0]) == {"nakshatra": "−1", "chandana": "2.5", "Intercept": "0.5", "R²": "0.756019"}
    evened = readout(shown, [1])
    assert (float(evened["nakshatra"]), float(evened["chandana"])) == pytest.approx(
        (0.7314, 0.7661), abs=5e-5
    )
    assert evened["R²"] == "0.755950"


@seeded
@given(seeds, st.sampled_from([0, 0.1, 30]))
def test_ridge_agrees_with_scikit_learn(seed, penalty):
    first, second, y = np.random.default_rng(seed).normal(5, 3, (3, 12))
    shown = figure(
        "ridge", {"ten-months": table(nakshatra=first, chandana=second, vasant=y)}, penalty=penalty
    )
    features = np.column_stack([first, second])
    model = Ridge(penalty).fit(features, y)
    assert shown.measure("r2") == pytest.approx(model.score(features, y))
    assert shown.measure("largest_coefficient") == pytest.approx(np.abs(model.coef_).max())


def test_exact_copies_share_their_weight():
    shown = figure("ridge", features=["nakshatra", "NAKSHATRA"], penalty=0)
    assert shown.measure("largest_coefficient") == pytest.approx(0.75)


def test_a_score_on_the_threshold_is_called_up():
    shown = figure("threshold", threshold={"values": [0.5, 0.75]})
    assert [shown.measure("accuracy", [position]) for position in (0, 1)] == [0.6, 0.8]
    assert readout(shown) == {"Accuracy": "60%", "Wrongly called up": "3", "Wrongly called down": "1"}


def test_a_column_of_scores_is_used_as_it_stands():
    assert figure("threshold", x=None, score="vasant", threshold=0.5).measure("accuracy") == 1


def test_neighbours_agree_with_scikit_learn_even_on_a_drawn_vote():
    shown = figure("neighbours")
    training, validation = (
        np.column_stack([*DATASETS[name].columns.values()]) for name in ("training", "validation")
    )
    for k in range(1, 21):
        model = KNeighborsClassifier(k).fit(training[:, :2], training[:, 2])
        assert shown.measure("accuracy", [k - 1]) == model.score(validation[:, :2], validation[:, 2])
        on_training = float(readout(shown, [k - 1])["Training accuracy"].rstrip("%"))
        assert on_training == pytest.approx(100 * model.score(training[:, :2], training[:, 2]), abs=0.051)


def check_best(shown, lowest):
    everywhere = list(product(*(range(len(slider.stops)) for slider in shown.sliders)))
    for name in shown.family.measures:
        value, positions = shown.best(name, lowest)
        assert value == shown.measure(name, positions)
        assert value == pytest.approx(
            (min if lowest else max)(shown.measure(name, place) for place in everywhere)
        )


@pytest.mark.parametrize("lowest", [True, False])
@pytest.mark.parametrize("model", EXAMPLES)
def test_the_best_value_is_the_best_of_every_position(model, lowest):
    check_best(figure(model), lowest)


@seeded
@given(st.lists(st.integers(-200, 300), min_size=2, max_size=8, unique=True), st.booleans())
def test_the_best_line_is_found_among_offsets_in_any_order(offsets, lowest):
    check_best(figure("line", **HOUSES, w=steps(1, 5, 0.5), b={"values": offsets}), lowest)


def test_the_best_of_four_million_lines_can_be_found():
    shown = figure("line", w=steps(3001, 5000), b=steps(20, 40000, 20))
    assert shown.best("mse", lowest=True)[0] == pytest.approx(18_036_530, rel=1e-5)
