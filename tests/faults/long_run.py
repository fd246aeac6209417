"""Runs the long form of the storm, and prints what the audit found."""

import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context

from tests.faults.faults import RESTORE, faults_for
from tests.faults.storm import storm_on
from tests.support.models import TINY_KINDS, tiny_model
from tests.support.servers import eventually, s3_server

# Each kind of inbox, and its share of the uploads and the faults.
SHARES = {"folder": 0.3, "versioned": 0.3, "unversioned": 0.2, "unconditional": 0.2}
RETRAINING_SECONDS = 120


def run(folder, options):
    started = time.monotonic()
    models = [tiny_model(folder / "model-1"), tiny_model(folder / "model-2", TINY_KINDS[:2])]
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
        total = sum(pool.map(partial(run_share, folder, models, options), options.inbox or SHARES), Counter())
    show("all", total)
    print(f"in {time.monotonic() - started:.0f} s")
    return total


def run_share(folder, models, options, kind):
    (folder := folder / kind).mkdir()
    result = Counter()
    with (
        s3_server("moto", folder) as moto,
        storm_on(kind, folder, models, moto, f"{options.seed} {kind}", True) as storm,
    ):
        try:
            blow(
                storm, round(options.documents * SHARES[kind]), round(options.faults * SHARES[kind]), options
            )
        except Exception:  # the audit still says what became of the uploads so far
            traceback.print_exc()
            result["broke_off"] = 1
            with suppress(AssertionError):  # or what still waits in the inbox would count as lost
                eventually(storm.rig.is_quiet, 600)
        result.update(audited(storm))
    show(kind, result)
    return result


def blow(storm, uploads, faults, options):
    rig, names, deadline = storm.rig, [], time.monotonic() + 60 * (options.minutes or float("inf"))
    every = options.fault or list(faults_for(rig.kind))
    # However short the run, it has a restore.
    forced = {} if options.fault else {faults // 3: RESTORE}
    while (left := faults - storm.faults.total()) > 0 and time.monotonic() < deadline:
        names = names or storm.chance.sample(every, len(every))
        name, started = forced.pop(left, None) or names.pop(), time.monotonic()
        storm.blow(name, max(10, -((len(rig.sent) - uploads) // left)))
        print(
            f"{rig.kind}: {len(rig.sent)} uploads, {name} ({time.monotonic() - started:.0f} s)",
            file=sys.stderr,
        )
    # The faults may have interrupted every retraining so far.
    deadline = time.monotonic() + RETRAINING_SECONDS
    while rig.counts["label"] > 30 and not storm.retrainings and time.monotonic() < deadline:
        storm.keep_scanning(0.3)
        time.sleep(2)
        storm.follow_retraining()
    eventually(rig.is_quiet, 900, rig.describe)
    rig.fleet.stop()
    rig.site.run("up", "--drain")


def audited(storm):
    rig, found = storm.rig, storm.rig.audit()
    for problem in found.problems:
        print(f"{rig.kind}: {problem}")
    return Counter(
        uploads=len(rig.sent),
        containers=sum(bool(item.members) for item in rig.sent),
        faults=storm.faults.total(),
        decided_again=len(rig.asked),
        **rig.counts,
        read_when_idle=rig.count_readings(),
        retrainings=len(storm.retrainings),
        lost=len(found.lost),
        doubled=len(found.doubled),
        wrong=len(found.wrong),
        set_aside=found.set_aside,
        missed=found.missed,
        repeated=found.repeated,
        taken=sum(address.endswith(".json") for address in rig.consumer.snapshot()),
    )


def show(name, counts):
    always = {key: counts[key] for key in ("uploads", "faults", "lost", "doubled", "wrong")}
    print(f"{name}:", ", ".join(f"{key} {count}" for key, count in (always | counts).items()), flush=True)
