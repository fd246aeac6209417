"""The long form: a fleet for each kind of inbox, side by side, under the default settings and every fault."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.faults.long_run import SHARES, run
from tests.support.servers import AWS_ENVIRONMENT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=5_000, help="uploads")
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--inbox", choices=SHARES, action="append", help="only this share of the run")
    parser.add_argument("--fault", action="append", help="only this fault")
    parser.add_argument("--jobs", type=int, default=len(SHARES), help="fleets that run at once")
    parser.add_argument("--minutes", type=float, help="start no fault on an inbox after this long")
    parser.add_argument("--folder", type=Path, help="a new folder to work in, which is kept")
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("AWS_", "SCANROUTE_"))]:
        del os.environ[name]
    os.environ.update(AWS_ENVIRONMENT)
    with tempfile.TemporaryDirectory() as temporary:
        total = run((options.folder or Path(temporary)).resolve(), options)
    return 1 if total["lost"] or total["doubled"] or total["wrong"] or total["broke_off"] else 0


if __name__ == "__main__":
    sys.exit(main())
