"""Grade files with Otter's `grade_notebook`: one kernel each, with no container and no zip to unpack."""

import json
import sys
from pathlib import Path
from textwrap import indent

from otter.execute import grade_notebook

function, test, *files = sys.argv[1:]
Path("tests").mkdir(exist_ok=True)
Path("tests/q1.py").write_text(
    'from otter.test_files import test_case\nOK_FORMAT = False\nname = "q1"\npoints = 1\n'
    f"@test_case()\ndef test_answers({function}):\n{indent(Path(test).read_text(), '    ')}\n"
)
for file in files:
    results = grade_notebook(file, tests_glob=["tests/q1.py"], script=True, test_dir="tests", cwd=".")
    print(json.dumps({"score": results.total}), flush=True)
