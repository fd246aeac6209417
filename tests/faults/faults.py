"""What the storm does to a fleet. Each fault ends by itself, and returns False if it found nothing to hit."""

import contextlib
import shutil
import time
from functools import partial
from pathlib import Path

import psutil

from tests.faults import mail
from tests.faults.processes import frozen, kill
from tests.faults.rig import LEASE_SECONDS, MOVED
from tests.support.servers import eventually
from workers.delivery.revise import Superseded
from workers.state.originals import OriginalGone
from workers.state.pauses import paused_destinations

RESTORE = "restore state from a backup"
OUTAGE_SECONDS = 1.5
PAST_THE_LEASE = LEASE_SECONDS + 1.5


def kill_role(role, storm):
    kill(storm.rig.fleet.role(role))


def kill_decoders(storm):
    with contextlib.suppress(psutil.NoSuchProcess):
        decoders = storm.rig.fleet.role("prepare").children()
        for decoder in decoders:
            kill(decoder)
        return bool(decoders)
    return False


def kill_fleet_and_broker(storm):
    with storm.rig.broker.down():
        storm.rig.fleet.kill()
        storm.reuse_name()
    storm.rig.fleet.start()


def crash_between_writes(stage, storm):
    if held := _trap_any(storm, stage):
        kill(psutil.Process(held["pid"]))
        storm.rig.switches.forget_held()
        _decide_again(storm, held["id"])
    return bool(held)


def freeze_between_writes(stage, storm):
    """Another worker takes over, a reviewer moves the document, and only then does the write go out."""
    rig = storm.rig
    if held := _trap_any(storm, stage):
        with frozen(psutil.Process(held["pid"])), rig.rival("worker", stage):
            _within(20, lambda: not rig.monitor.entries(held["id"]))
            _decide_again(storm, held["id"])
            _within(5, lambda: not rig.monitor.entries(held["id"]))
        rig.switches.release()
        eventually(rig.switches.are_released_done)
    return bool(held)


def freeze_role(role, storm):
    with frozen(storm.rig.fleet.role(role)):
        time.sleep(PAST_THE_LEASE)


def second_intake(storm):
    with storm.rig.rival("intake") as rival:
        rival.role("intake")
        storm.keep_scanning(3)


def second_fleet(storm):
    """With a Redis of its own, so that neither knows of the other. It is killed in mid-work."""
    (storm.rig.folder / "rival/fleet.log").unlink(missing_ok=True)
    with storm.rig.rival("up", broker=None) as rival:
        _within(60, lambda: rival.site.log().count('"to": ') > 0 or storm.keep_scanning(0.5))
        storm.keep_scanning(1)


def restart_redis(storm):
    """From a snapshot that is a moment old, so finished work and old leases come back."""
    storm.rig.broker.client.save()
    time.sleep(0.5)
    with storm.rig.broker.down():
        time.sleep(0.5)


def restart_redis_empty(storm):
    with storm.rig.broker.down():
        time.sleep(OUTAGE_SECONDS)


def wipe_redis(storm):
    storm.rig.broker.client.flushall()


def upset_store(fault, share, only, storm):
    """Until enough requests have met it to outlast boto3's own retries."""
    proxy = storm.rig.proxy
    with proxy.troubled(fault, share, only):
        if fault == "down":
            storm.reuse_name()
        _within(20, lambda: proxy.hits >= (1 if only else 40) or storm.keep_scanning(0.3))
        time.sleep(0.5)
    return proxy.hits > 0


def switch_on(name, value, storm):
    with storm.rig.switches.on(name, value):
        time.sleep(OUTAGE_SECONDS)


def pause_destination(storm):
    pauses, location = paused_destinations(storm.rig.state.store), f"{storm.rig.out}first/"
    pauses.add(location)
    storm.keep_scanning(3)
    pauses.remove(location)


def change_model_and_rules(storm):
    """Between two attempts: documents are decided, half delivered and in every stage when it happens."""
    rig = storm.rig
    with rig.switches.on("denied", "/sorted"):
        time.sleep(0.5)
        rig.fleet.kill()
    storm.models.reverse()
    rig.site.configure(model=storm.models[0], routes=rig.routes(f"sorted-{storm.chance.randrange(1000)}"))
    rig.fleet.start()


def terminate_fleet(storm):
    storm.rig.fleet.role("deliver")
    storm.rig.fleet.stop()
    storm.rig.fleet.start()


def reuse_names(storm):
    storm.reuse_name()
    with frozen(storm.rig.fleet.role("prepare")):  # so that the first is listed, and not yet read
        storm.reuse_name(pause=1.2)


def write_slowly(storm):
    storm.scanner.write_slowly()


def unmount(name, storm):
    rig = storm.rig
    places = [f"{rig.out}{place}/" for place in ("first", "review", rig.sorted_to)]
    location = storm.chance.choice(places) if name == "destination" else getattr(rig.settings, name)
    eventually(Path(location).exists)
    with rig.unmounted(location):
        time.sleep(2 * OUTAGE_SECONDS)


def move_inbox(storm):
    """With uploads half delivered. The fleet works on them at the new path, and then it is moved back."""
    rig = storm.rig
    inbox = Path(rig.settings.inbox)
    with rig.switches.on("denied", "/second/"):
        (item,) = rig.upload(mail.page(f"{storm.scanner.name('both/')}.jpg"))
        _within(60, lambda: rig.decision(item))
        rig.fleet.kill()
    moved = inbox.rename(inbox.with_name(MOVED))
    with rig.rival("up", inbox=moved):
        _within(90, lambda: rig.is_delivered(item))
    inbox.mkdir(exist_ok=True)
    eventually(lambda: [shutil.rmtree(entry) for entry in inbox.iterdir()] == [] and moved.rename(inbox))
    rig.fleet.start()


def retire_destination(storm):
    """It is gone for good with uploads bound to it, and the route is changed."""
    rig = storm.rig
    name = f"gone-{rig.gone}"
    with rig.switches.on("denied", f"/{name}/"):
        bound = rig.upload(*(mail.page(f"{storm.scanner.name(f'{name}/')}.jpg") for _ in range(3)))
        _within(60, lambda: all(map(rig.decision, bound)))
        rig.fleet.kill()
    rig.gone += 1
    rig.site.configure(routes=rig.routes())
    rig.site.run("retire", f"{rig.out}{name}/")
    rig.fleet.start()


def restore_state(storm):
    """From a backup that was made while mail moved. Since then, people have decided and cut documents."""
    rig = storm.rig
    rig.backup.make()
    for _ in range(3):
        storm.keep_scanning(0.6)
        storm.decide_again(8)
    if storm.chance.random() < 0.5 or rig.server:
        rig.fleet.stop()
    else:
        rig.fleet.kill()
    rig.restore()
    rig.fleet.start()


def interrupt_idle_reading(storm):
    """Otherwise the fleet would hardly ever be idle. Documents are decided again while they are read."""
    rig, before = storm.rig, storm.rig.count_readings()
    _within(60, lambda: rig.count_readings() > before + 2)
    storm.decide_again(2)
    kill(rig.fleet.role("text"))
    return rig.count_readings() > before


def deadly_document(storm):
    (item,) = storm.rig.upload(mail.harmful(storm.scanner.name(), "kills"))
    _within(180, lambda: storm.rig.decision(item))


def other_settings(storm):
    rig = storm.rig
    with frozen(rig.fleet.role("classify")), rig.rival("worker", "classify", target_precision=0.85):
        (item,) = rig.upload(mail.page(f"{storm.scanner.name()}.jpg"))
        _within(40, lambda: rig.is_delivered(item))


def fill_redis(policy, storm):
    broker = storm.rig.broker
    with broker.limited(int(broker.client.info("memory")["used_memory"] * 0.95), policy):
        storm.keep_scanning(3)


def die_at_start(storm):
    role = storm.chance.choice(["intake", "prepare", "classify", "deliver"])
    process = storm.rig.fleet.role(role)
    with storm.rig.switches.on("dies at start", role):
        kill(process)
        time.sleep(2)


def _trap_any(storm, stage):
    switches = storm.rig.switches
    switches.trap(stage, "any", storm.chance.randint(1, 7 if stage == "deliver" else 4))
    _within(30, lambda: switches.held() or storm.keep_scanning(0.3))
    return None if switches.clear(f"{stage}.any") else eventually(switches.held)[0]


def _decide_again(storm, upload_id):
    latest = storm.rig.state.latest(upload_id)
    if (
        latest
        and latest.records
        and latest.upload.key.endswith((".jpg", ".pdf"))
        and not latest.upload.key.startswith("taken/")
    ):
        with contextlib.suppress(Superseded, OriginalGone):
            storm.rig.move(latest, storm.chance.choice("ab"))


def _within(seconds, condition):
    """The storm goes on either way: it is the audit that judges."""
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)


ANYWHERE = {
    **{
        f"kill {role}": partial(kill_role, role)
        for role in ("intake", "prepare", "classify", "text", "deliver")
    },
    "kill the decoders": kill_decoders,
    "kill the fleet and its broker": kill_fleet_and_broker,
    "crash between two writes of prepare": partial(crash_between_writes, "prepare"),
    "crash between two writes of deliver": partial(crash_between_writes, "deliver"),
    "freeze between two writes of prepare": partial(freeze_between_writes, "prepare"),
    "freeze between two writes of deliver": partial(freeze_between_writes, "deliver"),
    "freeze intake": partial(freeze_role, "intake"),
    "freeze classify": partial(freeze_role, "classify"),
    "a second intake": second_intake,
    "a second fleet": second_fleet,
    "restart Redis from an old snapshot": restart_redis,
    "restart Redis empty": restart_redis_empty,
    "wipe Redis": wipe_redis,
    "a full disk": partial(switch_on, "disk full", "on"),
    "pause a destination": pause_destination,
    "change the model and the rules": change_model_and_rules,
    "SIGTERM": terminate_fleet,
    "overwrite and delete uploads": reuse_names,
    "a document kills its worker": deadly_document,
    "a role with other settings": other_settings,
    "a full Redis": partial(fill_redis, "noeviction"),
    "an evicting Redis": partial(fill_redis, "allkeys-lru"),
    "a role dies at each start": die_at_start,
    RESTORE: restore_state,
    "interrupt idle reading": interrupt_idle_reading,
    "retire a destination": retire_destination,
    "two destinations hang": partial(switch_on, "hanging", "/first/ /review/"),
}
ON_FOLDERS = {
    "deny a folder": partial(switch_on, "denied", "/second/"),
    "a folder hangs": partial(switch_on, "hanging", "/second/"),
    "a file still being written": write_slowly,
    **{f"unmount the {name}": partial(unmount, name) for name in ("destination", "state", "inbox")},
    "move the inbox": move_inbox,
}
ON_S3 = {
    "store down": partial(upset_store, "down", 1, ""),
    "store slow": partial(upset_store, "slow", 0.5, ""),
    "store throttling": partial(upset_store, "throttling", 0.7, ""),
    "store loses answers": partial(upset_store, "losing answers", 0.5, ""),
    "store denies a destination": partial(upset_store, "denying", 1, "/sorted"),
}


def faults_for(kind):
    return ANYWHERE | (ON_FOLDERS if kind == "folder" else ON_S3)
