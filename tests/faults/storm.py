"""Faults one after another while mail keeps coming, and then the audit."""

import contextlib
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.faults.faults import faults_for
from tests.faults.rig import INBOXES, Rig
from tests.faults.scanner import Scanner, event_queue
from tests.support.servers import eventually
from workers.delivery.revise import Superseded
from workers.feedback.runs import RunLog
from workers.feedback.versions import Versions
from workers.state.originals import OriginalGone


class Storm:
    def __init__(self, rig, models, seed, send_event):
        self.rig, self.models, self.chance = rig, list(models), random.Random(seed)
        self.scanner = Scanner(rig, random.Random(seed), send_event)
        self.faults = Counter()
        self.retrainings = set()  # when each that came to a result ended
        self._reused = 0

    def blow(self, name, uploads):
        """One fault, while so many uploads arrive and a few earlier ones are decided again."""
        rig = self.rig
        rig.fleet.role("deliver")  # a fleet that is still starting would exit if the store went down
        eventually(lambda: self._is_at_work(uploads), 600, rig.describe)
        with ThreadPoolExecutor(1) as background:
            scanning = background.submit(self.scanner.scan, uploads)
            self.decide_again(uploads // 20 + 2)
            eventually(lambda: rig.monitor.backlog().total or scanning.done())
            time.sleep(self.chance.random() * 0.3)
            if faults_for(rig.kind)[name](self) is not False:
                self.faults[name] += 1
            scanning.result()
        self.follow_retraining()

    def follow_retraining(self):
        """One that was killed would not start again for an hour, so the admin asks for it."""
        store = self.rig.state.store
        last = RunLog(Versions(self.rig.settings, store), store).last()
        if last and last.result:
            self.retrainings.add(last.alive_at)
        elif last and not last.is_running:
            self.rig.reviewer.retrain()

    def keep_scanning(self, seconds):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self.scanner.scan(1)
            time.sleep(0.3)

    def decide_again(self, count):
        """Replays, corrections and moves of recent mail, and a cut in each of a few stacks."""
        recent = [one for item in self.rig.sent[-100:] for one in item.members or [item]]
        sound = [item for item in recent if item.readable and not item.harms_its_worker]
        mail = [item for item in sound if not item.key.startswith(("taken/", "desk "))]
        stacks = [item for item in mail if item.key.endswith(".pdf")]
        for item in (*self.chance.sample(mail, min(count, len(mail))), *stacks[-2:]):
            if latest := self.rig.decision(item):
                # A restore can cost a stack its original.
                with contextlib.suppress(Superseded, OriginalGone):
                    self._decide(item, latest)

    def _decide(self, item, latest):
        rig, chance = self.rig, self.chance
        part, choice = chance.randrange(len(latest.records)), chance.random()
        if choice < 0.2:
            rig.replay(latest)
        elif choice < 0.4:
            rig.move(latest, chance.choice("ab"), part)
        elif item.label:
            rig.act(latest, "label", label=item.label)
        else:
            rig.act(
                latest, "split", part, first_pages=[1, *sorted(chance.sample([2, 3], chance.randint(0, 2)))]
            )

    def reuse_name(self, pause=0):
        self._reused += 1
        key = f"desk {self._reused}/scan001.jpg"
        self.scanner.reuse_name(key, pause, same_bytes=self.chance.random() < 0.4)

    def _is_at_work(self, most):
        """A fault proves little on a fleet that is still down from the last."""
        backlog = self.rig.monitor.backlog()
        return "left_out" in backlog.notes and backlog.total <= most


@contextlib.contextmanager
def storm_on(kind, folder, models, moto, seed, defaults=False):
    """`models` are two to change between, and `moto` serves the queue of events."""
    with event_queue(moto) as (queue, send_event):
        events = {"intake": {"queue": queue, "sweep_seconds": 1}} if INBOXES[kind] else {}
        with Rig(folder, models[0], kind, {"AWS_ENDPOINT_URL_SQS": moto.endpoint}, defaults, **events) as rig:
            yield Storm(rig, models, seed, send_event)
