import os
import time

import pytest

from workers.runtime.child import Child


@pytest.mark.parametrize(
    ("started", "heard", "is_frozen"),
    [(100, None, False), (100, 200, False), (400, None, True), (100, 60, True), (400, 10, False)],
)
def test_a_role_may_take_longer_to_start_than_it_may_be_silent(tmp_path, started, heard, is_frozen):
    """Both times are in seconds ago."""
    child = Child("text", ["cat"], heartbeat=tmp_path / "beat")
    child.kill()
    child.started -= started
    if heard:
        (tmp_path / "beat").touch()
        os.utime(tmp_path / "beat", (time.time() - heard,) * 2)
    assert child.is_frozen() == is_frozen
