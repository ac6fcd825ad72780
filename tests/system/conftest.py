import subprocess
import sys
import sysconfig

import pytest

from tests.system.compose import ROOT


@pytest.fixture(scope="package")
def installed(tmp_path_factory):
    """The folder of packages of a new environment, into which a wheel of the checkout is installed."""
    folder = tmp_path_factory.mktemp("wheel")
    venv, python = folder / "venv", folder / "venv/bin/python"
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    [wheel], [packages] = folder.glob("*.whl"), venv.glob("lib/*/site-packages")
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*pip, wheel], check=True)
    # The libraries are borrowed, so that the tests need no network. The checkout is not on this path.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = subprocess.check_output([python, "-c", "import courseapp; print(courseapp.__file__)"], cwd=folder)
    assert where.decode().startswith(str(packages))
    return packages


@pytest.fixture(scope="package")
def installed_site(installed, serving, tmp_path_factory):
    program = installed.parents[2] / "bin/fitmark"
    folder, one_process = tmp_path_factory.mktemp("site"), {"WEB_CONCURRENCY": "1"}
    with serving(folder, fitmark=[str(program), "serve"], services=one_process) as site:
        yield site
