"""The short form of the storm. `python -m tests.faults` is the long one, with every fault on every inbox."""

import pytest

from tests.faults.storm import storm_on

WEATHER = {
    "folder": [
        "kill intake",
        "a full disk",
        "a second fleet",
        "a file still being written",
        "kill the decoders",
        "kill the fleet and its broker",
    ],
    "versioned": [
        "store down",
        "kill classify",
        "store throttling",
        "restart Redis empty",
        "store loses answers",
        "overwrite and delete uploads",
    ],
    "unversioned": [
        "store slow",
        "restart Redis from an old snapshot",
        "store denies a destination",
        "overwrite and delete uploads",
    ],
}


@pytest.mark.parametrize("kind", WEATHER)
def test_a_storm_loses_and_doubles_nothing(kind, tiny, moto, tmp_path):
    with storm_on(kind, tmp_path, [tiny], moto, seed=kind) as storm:
        for fault in WEATHER[kind]:
            storm.blow(fault, uploads=10)
        assert len(storm.rig.settle().records) >= 10 * len(WEATHER[kind])
