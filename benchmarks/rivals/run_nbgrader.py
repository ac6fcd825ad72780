"""Grade files with nbgrader's validator: one kernel each, with no gradebook and no files copied about."""

import json
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.validator import Validator

_, test, *files = sys.argv[1:]
graded = {
    "grade": True,
    "solution": False,
    "locked": True,
    "points": 1,
    "grade_id": "test",
    "schema_version": 3,
}
kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
validator = Validator(ignore_checksums=True)
for file in files:
    answer = new_code_cell(Path(file).read_text())
    check = new_code_cell(Path(test).read_text(), metadata={"nbgrader": graded})
    nbformat.write(new_notebook(cells=[answer, check], metadata={"kernelspec": kernel}), "answer.ipynb")
    print(json.dumps({"score": int(validator.validate("answer.ipynb") == {})}), flush=True)
