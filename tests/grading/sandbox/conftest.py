from contextlib import closing

import pytest

from grading.sandbox.pool import NEWEST_ABI, Sandbox


@pytest.fixture(scope="package")
def sandbox():
    with closing(Sandbox()) as sandbox:
        yield sandbox


@pytest.fixture(scope="module", params=[1, 2, 4, NEWEST_ABI], ids="abi {}".format)
def any_sandbox(request):
    """Older kernels leave more to seccomp, so every refusal is tried as each of them would make it."""
    with closing(Sandbox(highest_abi=request.param)) as sandbox:
        yield sandbox
