from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    area, rent = dataset("lagos").columns("area", "rent")
    yield example("the Lagos flats", 30000, rent - (4000 * area + 30000), 0.1).keep(side="high")
    sign = rng.choice([-1, 1])
    residuals = sign * rng.permutation([-rng.integers(1, 3), *rng.integers(2, 9, 3)]) * 2000
    yield drawn("four other flats", rng.integers(3, 9) * 5000, residuals, rng.choice([0.1, 0.2, 0.25])).keep(
        side="low" if sign > 0 else "high"
    )


@reference(returns="mean, gradient, new_b")
def step(b, residuals, step_size):
    gradient = -2 * residuals.mean()
    return residuals.mean(), gradient, b - step_size * gradient


@mistake("uphill", "You moved with the gradient, which is uphill. Subtract the step size times the gradient.")
def uphill(b, residuals, step_size):
    return step(b, residuals, -step_size)


@mistake(
    "signs-dropped", "You dropped the residuals' signs. The gradient needs them, to know which way to go."
)
def sizes_only(b, residuals, step_size):
    return step(b, abs(residuals), step_size)


@mistake("no-step-size", "You moved by the whole gradient. Multiply it by the step size first.")
def whole_gradient(b, residuals, step_size):
    return step(b, residuals, 1)
