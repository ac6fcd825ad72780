from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    area, rent = dataset("lagos").columns("area", "rent")
    label = "the Lagos flats, in hundreds of m² and ₦ thousands"
    yield example(label, area / 100, rent / 1000, 300.0, 10.0, 0.1)
    for n in (4, 25, 300):
        x = rng.uniform(0.3, 1.4, n).round(2)
        y = (rng.uniform(350, 550) * x + rng.normal(50, 15, n)).round()
        w, b = float(rng.integers(50, 250)), float(rng.integers(5, 40))
        yield drawn(f"{n} flats", x, y, w, b, rng.integers(1, 7) / 20)


@reference(returns="w, b")
def gradient_step(x, y, w, b, step_size):
    residuals = y - (w * x + b)
    return w + 2 * step_size * (x * residuals).mean(), b + 2 * step_size * residuals.mean()


@mistake("uphill", "Your step goes uphill. Each gradient starts with −2, and is then subtracted.")
def uphill(x, y, w, b, step_size):
    return gradient_step(x, y, w, b, -step_size)


@mistake("missing-two", "Your step is half as long as it should be. Each gradient has a factor of 2.")
def half_step(x, y, w, b, step_size):
    return gradient_step(x, y, w, b, step_size / 2)


@mistake("sum-not-mean", "Your gradients add over the rows. They should average over them.")
def summed(x, y, w, b, step_size):
    return gradient_step(x, y, w, b, step_size * len(x))


@mistake("no-step-size", "You move by the whole gradient. Multiply it by `step_size` first.")
def whole_gradient(x, y, w, b, step_size):
    return gradient_step(x, y, w, b, 1)


@mistake(
    "one-after-the-other", "You move `w` and then work out `b`'s gradient. Get both before moving either."
)
def w_first(x, y, w, b, step_size):
    w = gradient_step(x, y, w, b, step_size)[0]
    return w, gradient_step(x, y, w, b, step_size)[1]


@mistake("missing-x", "In the gradient for `w`, multiply each residual by its own `x` before you average.")
def without_x(x, y, w, b, step_size):
    new_b = gradient_step(x, y, w, b, step_size)[1]
    return w + new_b - b, new_b


@mistake("gradients-returned", "Those are the gradients. Use them to move `w` and `b`, and return those.")
def gradients(x, y, w, b, step_size):
    residuals = y - (w * x + b)
    return -2 * (x * residuals).mean(), -2 * residuals.mean()
