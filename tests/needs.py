import os

import pytest


def needs(found, what):
    """Skips the test where something is missing. Under CI, nothing may be."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")
    return found
