import pytest

from tests.grading.sandbox.running import result_of, verdict_on

DATA = "import numpy as np\nX = np.random.default_rng(0).normal(size=(60, 3))\ny = X[:, 0] > 0\n"
ORDINARY = {
    "threads": """
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(8) as pool:
    outcome = sum(pool.map(abs, range(-9, 0))) == 45
""",
    "tempfile": """
import os, tempfile
with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile(dir=folder) as file:
    file.write(b"rows")
    file.flush()
    os.fsync(file)
    outcome = open(file.name).read() == "rows"
""",
    "scratch files": """
import os, pathlib, shutil
os.makedirs("data/raw")
np.save("data/raw/X.npy", X)
shutil.copy("data/raw/X.npy", "copy.npy")
shutil.move("copy.npy", "data/moved.npy")
outcome = (np.load("data/moved.npy", mmap_mode="r") == X).all()
shutil.rmtree("data")
pathlib.Path("empty").touch()
""",
    "pandas": """
import pandas as pd
table = pd.DataFrame(X, columns=list("abc")).assign(day=pd.date_range("2026-01-01", periods=60, tz="UTC"))
table.to_csv("rows.csv.gz")
table.info()
print(table.describe(), table.query("a > 0").groupby(table.day.dt.month).a.mean(), table.to_html()[:9])
outcome = len(pd.read_csv("rows.csv.gz")) == 60 and table.day.dt.tz_convert("Africa/Lagos")[0].hour == 1
""",
    "all cores": """
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
search = GridSearchCV(KNeighborsClassifier(n_jobs=-1), {"n_neighbors": [1, 3]}, n_jobs=-1).fit(X, y)
forest = RandomForestClassifier(5, n_jobs=4)
outcome = min(search.best_score_, cross_val_score(forest, X, y, n_jobs=2).mean()) > 0.6
""",
    "KMeans": "from sklearn.cluster import KMeans\noutcome = len(set(KMeans(3).fit_predict(X))) == 3",
    "models that no parent holds": """
from sklearn.datasets import load_iris
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
iris = load_iris(return_X_y=True)
models = GaussianNB(), SVC(), MLPClassifier(max_iter=5), HistGradientBoostingClassifier(max_iter=3)
outcome = all(model.fit(*iris).score(*iris) >= 0 for model in models)
""",
    "a saved model": """
import joblib, pickle
from sklearn.linear_model import LogisticRegression
joblib.dump(pickle.loads(pickle.dumps(LogisticRegression().fit(X, y))), "model")
outcome = joblib.load("model").score(X, y) > 0.9
""",
    "the standard library": """
import bisect, cmath, dataclasses, datetime, doctest, gzip, hashlib, heapq, logging, pprint, queue, secrets
import timeit, unittest.mock, uuid, xml.etree.ElementTree, zipfile, zoneinfo
outcome = "é".encode("cp1252") == b"\\xe9" and bool(uuid.uuid4()) and bool(zoneinfo.ZoneInfo("Asia/Taipei"))
""",
    "the rest of SciPy": """
from scipy import integrate, interpolate, ndimage, signal, sparse
outcome = round(integrate.quad(abs, 0, 2)[0]) == 2
""",
    "libraries that the source does not name": """
import importlib
models = importlib.import_module("sk" + "learn.linear_model")
pyplot = importlib.import_module("mat" + "plotlib.pyplot")
pyplot.scatter(X[:, 0], y)
pyplot.savefig("figure.png")
outcome = models.LogisticRegression().fit(X, y).score(X, y) > 0.9
""",
}


@pytest.mark.parametrize("source", ORDINARY.values(), ids=ORDINARY)
def test_ordinary_code_works(sandbox, source):
    assert result_of(sandbox, DATA + source) is True


@pytest.mark.parametrize(
    "drawing",
    [
        "import matplotlib.pyplot as plt; plt.plot(X); plt.title(r'$w^2$ in ₦'); plt.show()",
        "import matplotlib.pyplot as plt; plt.figure().add_subplot(projection='3d').scatter(*X.T)",
        "import pandas as pd; pd.DataFrame(X).plot()",
        "import pandas as pd; pd.plotting.scatter_matrix(pd.DataFrame(X[:, :2]))",
        "import matplotlib.pyplot as plt; plt.imshow(np.random.rand(400, 400, 3))",
    ],
    ids=["shown", "never shown", "by pandas", "by pandas.plotting", "too detailed to keep at full size"],
)
def test_a_figure_is_kept(sandbox, drawing):
    verdict = verdict_on(sandbox, DATA + drawing)
    assert len(verdict.figures) == 1, verdict.feedback
    assert "non-interactive" not in verdict.output


def test_a_warning_is_shown_and_stops_nothing(sandbox):
    verdict = verdict_on(sandbox, "import numpy as np\nnp.ones(1) / 0\nprint('after')")
    assert "RuntimeWarning: divide by zero" in verdict.output
    assert verdict.output.endswith("after\n")


def test_every_run_meets_the_same_machine(sandbox):
    source = "import os; outcome = os.cpu_count(), len(os.sched_getaffinity(0)), hash('rent'), os.listdir()"
    first = result_of(sandbox, source + "; open('left', 'w')")
    assert first[:2] == (1, 1)
    assert result_of(sandbox, source) == first
