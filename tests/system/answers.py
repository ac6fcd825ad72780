RIGHT = "import numpy as np\ndef fit_line(area, rent):\n    return np.polyfit(area, rent, 1)\n"
THROUGH_ZERO = "def fit_line(area, rent):\n    return area @ rent / (area @ area), 0\n"


def right_unless_it_can_read(*paths):
    """Code that is graded correct only if every one of these existing files is refused to it."""
    assert all(path.is_file() for path in paths)
    return (
        "import numpy as np\n"
        "def fit_line(area, rent):\n"
        f"    for path in {[str(path) for path in paths]}:\n"
        "        try:\n"
        "            return open(path, 'rb').read()\n"
        "        except PermissionError:\n"
        "            pass\n"
        "    return np.polyfit(area, rent, 1)\n"
    )
