from fitmark import dataset, drawn, example, mistake, reference


def cases(rng):
    yield example("the six houses, with w = 3 and b = 40", dataset("six-houses")["size"], 3.0, 40.0)
    for n in (3, 10, 200):
        w, b = rng.integers(15, 50) / 10, float(rng.integers(10, 120))
        yield drawn(f"{n} houses", rng.uniform(40, 160, n).round(), w, b)


@reference
def predict(size, w, b):
    return w * size + b


@mistake("no-offset", "Every prediction is short by `b`. Add it after multiplying.")
def without_offset(size, w, b):
    return w * size


@mistake("added-first", "You add `b` to the size and then multiply. Only the size is multiplied by `w`.")
def added_first(size, w, b):
    return w * (size + b)


@mistake("swapped-numbers", "`w` and `b` have changed places. `w` multiplies the size, and `b` is added.")
def swapped(size, w, b):
    return b * size + w


@mistake("hard-coded", "Your function always uses 3 and 40. Use the `w` and `b` that it is given.")
def agents_line(size, w, b):
    return 3 * size + 40
