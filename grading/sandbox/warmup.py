"""What a warm parent imports and exercises, so that no student pays for it."""

import importlib
import io
import os
import shutil
import threading

import numpy as np
import threadpoolctl

from grading.sandbox.weights import Weight

MODULES = {
    Weight.NUMPY: "csv decimal fractions numpy.ma numpy.polynomial numpy.typing statistics tempfile",
    Weight.PANDAS: "pandas pandas.core.reshape.reshape pandas.io.formats.csvs pandas.io.formats.string",
    Weight.FULL: (
        "scipy.optimize scipy.spatial scipy.stats sklearn.cluster sklearn.decomposition sklearn.ensemble "
        "sklearn.impute sklearn.linear_model sklearn.metrics sklearn.model_selection sklearn.neighbors "
        "sklearn.pipeline sklearn.preprocessing sklearn.tree matplotlib.pyplot pandas.plotting._matplotlib"
    ),
}
THREAD_STACK_BYTES = 4 * 2**20


def warm_up(weight: Weight) -> None:
    # The same code must meet the same machine everywhere.
    os.cpu_count = lambda: 1
    os.sched_getaffinity = lambda pid: {0}
    vars(os)["process_cpu_count"] = os.cpu_count
    # chmod and utime are refused, and `shutil.copy` should work all the same.
    shutil.copymode = shutil.copystat = lambda *paths, **options: None
    # scikit-learn would search /proc, which is closed, for thread pools to shrink. None needs shrinking.
    threadpoolctl.ThreadpoolController._load_libraries = lambda self: None
    threading.stack_size(THREAD_STACK_BYTES)

    for level, names in MODULES.items():
        if level <= weight:
            for name in names.split():
                importlib.import_module(name)
    square = np.eye(300)
    np.linalg.solve(square @ square, square)  # BLAS maps its buffers on first use.
    if weight is Weight.FULL:
        warm_models_and_fonts()
    for _ in range(20):  # Python rewrites code that runs often. Done here, that dirties no child's pages.
        rehearse(weight)


def warm_models_and_fonts() -> None:
    import matplotlib.pyplot as plt
    import pandas as pd
    import scipy.linalg
    from sklearn.cluster import KMeans

    square = np.eye(300)
    scipy.linalg.solve(square + 1, square)
    KMeans(2, n_init=1).fit(pd.DataFrame(square))  # Its first table makes scikit-learn import 30 modules.
    plt.plot([0, 1], label="line")
    plt.legend()
    plt.savefig(io.BytesIO(), format="png")
    plt.close("all")


def rehearse(weight: Weight) -> None:
    """Take the libraries' usual paths. In an idle child, this copies the pages that a run would write to."""
    x = np.arange(12.0)
    np.polyfit(x, x * x.mean() - x.std(), 1)
    if weight >= Weight.PANDAS:
        import pandas as pd

        table = pd.DataFrame({"x": x, "y": x})
        table[["x", "y"]].to_numpy(float) @ table["y"].to_numpy()[:2]
    if weight is Weight.FULL:
        from sklearn.linear_model import LinearRegression
        from sklearn.neighbors import KNeighborsClassifier

        for model in (LinearRegression(), KNeighborsClassifier(3)):
            model.fit(x[:, None], x > 5).score(x[:, None], x > 5)
