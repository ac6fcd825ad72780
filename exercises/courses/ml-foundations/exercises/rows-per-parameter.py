from fitmark import dataset, drawn, example, mistake, reference

MEASURED = ["`size`", "`age`", "the marker `garden`"]
MADE = ["`size`²", "`size`³", "`age`²", "`garden` × `size`", "`garden` × `age`"]


def listed(make, label, rows, measured, made):
    *names, last = measured + made
    return make(label, rows, len(names) + 1, len(made)).keep(features=f"{', '.join(names)} and {last}")


def cases(rng):
    measured, made = ["`nakshatra`", "the marker `sharad`"], ["`sharad` × `nakshatra`"]
    yield listed(example, "the ten months", len(dataset("ten-months")), measured, made)
    made = [MADE[place] for place in sorted(rng.permutation(len(MADE))[: rng.integers(2, 6)])]
    yield listed(drawn, "some houses", int(rng.integers(3, 16) * 6), MEASURED, made)


@reference(returns="parameters, ratio")
def count(rows, columns, made):
    return columns + 1, rows / (columns + 1)


@mistake(
    "intercept-forgotten",
    "You are one short. Count a weight for every column, made or measured, and then the intercept.",
)
def weights_only(rows, columns, made):
    return columns, rows / columns


@mistake("made-columns-skipped", "A column that is made from others has its own weight, so it counts too.")
def measured_only(rows, columns, made):
    return count(rows, columns - made, 0)


@mistake("ratio-inverted", "That is parameters per row. Divide the rows by the parameters.")
def inverted(rows, columns, made):
    return columns + 1, (columns + 1) / rows
