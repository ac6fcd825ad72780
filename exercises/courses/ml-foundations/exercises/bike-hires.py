import numpy as np
from fitmark import Fit, dataset, example, held_out_error, mistake, reference, secret, secret_rows

FEATURES = ["temperature", "rain", "wind", "weekend", "moon"]


def cases(rng):
    train, practice = dataset("bike-hires").frame(), dataset("bike-hires-practice")
    yield example("the practice days", train, practice.frame(*FEATURES)).keep(hires=practice["hires"])
    unseen = secret_rows("bike-hires")
    yield secret("the secret days", train, unseen.frame(*FEATURES)).keep(hires=unseen["hires"])


def columns(days):
    measured = days[["temperature", "rain", "wind", "weekend"]]
    return np.column_stack([np.ones(len(days)), measured, days.temperature**2, days.weekend * days.rain])


def plot(days, predicted):
    return Fit(days.new["temperature"], days.hires, predicted, "temperature (°C)", "hires", line=False)


@reference(check=held_out_error("hires", within=0.1, zero_at=3), plot=plot)
def predict_hires(train, new):
    return columns(new) @ np.linalg.lstsq(columns(train), train["hires"])[0]


@mistake(
    "guesses-the-mean",
    "You give every day the mean of the training days. Fit a model, and predict from `new`.",
)
def mean_hires(train, new):
    return np.full(len(new), train["hires"].mean())


@mistake("training-labels", "Those are the hires of the training days. Predict the days in `new`.")
def known_hires(train, new):
    return train["hires"].to_numpy()
