import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def tool(pytestconfig):
    """Runs a program at the top of the repository and gives its output, or skips the test without it."""

    def run(program, *arguments, **options):
        if not shutil.which(program):
            pytest.skip(f"{program} is not on the PATH; .ci/install-infra-tools installs it")
        command = [program, *map(str, arguments)]
        done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
