import runpy
import shutil

from exercises.folder import BUILT_IN

ROOT = BUILT_IN.parents[2]


def test_the_generator_writes_the_datasets_as_they_are(tmp_path):
    data = tmp_path / BUILT_IN.relative_to(ROOT) / "data"
    data.mkdir(parents=True)
    runpy.run_path(str(shutil.copytree(ROOT / "bin", tmp_path / "bin") / "generate_datasets.py"))
    written = list(data.iterdir())
    assert written
    for path in written:
        assert path.read_text() == (BUILT_IN / "data" / path.name).read_text(), path.name


def test_the_data_folder_holds_nothing_that_a_check_would_call_left_out():
    assert {path.suffix for path in (BUILT_IN / "data").iterdir()} == {".csv"}
