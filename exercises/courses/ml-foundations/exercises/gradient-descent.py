from fitmark import Fit, dataset, drawn, example, forbid, mistake, reference

forbid("sklearn", "numpy.polyfit", "numpy.linalg.lstsq")


def cases(rng):
    area, rent = dataset("lagos").columns("area", "rent")
    x, y = area / 100, rent / 1000
    yield example("the Lagos flats, in hundreds of m² and ₦ thousands, for 2 steps", x, y, 0.5, 2)
    yield example("the same flats, for 500 steps", x, y, 0.5, 500)
    for n, steps in ((4, 3), (25, int(rng.integers(8, 20))), (200, int(rng.integers(40, 80)))):
        x = rng.uniform(0.3, 1.4, n).round(2)
        y = (rng.uniform(300, 550) * x + rng.normal(60, 15, n)).round()
        yield drawn(f"{n} flats, for {steps} steps", x, y, rng.integers(1, 6) / 20, steps)


def plot(flats, w, b):
    return Fit(flats.x, flats.y, w * flats.x + b, "area (hundreds of m²)", "rent (₦ thousands)")


def step(x, y, w, b, step_size):
    residuals = y - (w * x + b)
    return w + 2 * step_size * (x @ residuals) / len(x), b + 2 * step_size * residuals.sum() / len(x)


@reference(returns="w, b", plot=plot)
def descend(x, y, step_size, steps):
    w, b = 0.0, 0.0
    for _ in range(steps):
        w, b = step(x, y, w, b, step_size)
    return w, b


@mistake(
    "one-step-only", "You stop after one step. Is `return` inside the loop, or are `w` and `b` reset there?"
)
def one_step(x, y, step_size, steps):
    return descend(x, y, step_size, 1)


@mistake(
    "stale-residuals", "Every step uses the first line's gradients. Work them out afresh inside the loop."
)
def first_gradients(x, y, step_size, steps):
    return descend(x, y, step_size * steps, 1)


@mistake("step-count", "You take one step too few or too many. `range(steps)` gives exactly `steps` of them.")
def one_short(x, y, step_size, steps):
    return descend(x, y, step_size, steps - 1)


@mistake("step-count")
def one_over(x, y, step_size, steps):
    return descend(x, y, step_size, steps + 1)


@mistake("missing-two", "Your steps are half as long as they should be. Each gradient has a factor of 2.")
def half_steps(x, y, step_size, steps):
    return descend(x, y, step_size / 2, steps)


@mistake("sum-not-mean", "Your gradients add over the rows. They should average over them.")
def summed(x, y, step_size, steps):
    return descend(x, y, step_size * len(x), steps)


@mistake("uphill", "Your steps go uphill. Each gradient starts with −2, and is then subtracted.")
def uphill(x, y, step_size, steps):
    return descend(x, y, -step_size, steps)


@mistake(
    "one-after-the-other", "You move `w` and then work out `b`'s gradient. Get both before moving either."
)
def w_first(x, y, step_size, steps):
    w, b = 0.0, 0.0
    for _ in range(steps):
        w = step(x, y, w, b, step_size)[0]
        b = step(x, y, w, b, step_size)[1]
    return w, b
