"""How quickly the console's index answers, on generated records. Usage: index.py FILE [DOCUMENTS]"""

import hashlib
import itertools
import random
import statistics
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pipelines.domain.fields import FieldValue
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record
from workers.chunks import chunks
from workers.config.console import Console, ReviewQueue
from workers.config.settings import Settings
from workers.console import figures
from workers.console.index.store import SearchIndex
from workers.console.index.terms import Status, tagged
from workers.console.index.view import ALWAYS, IndexView
from workers.console.leases import Leases
from workers.console.search import SearchQuery, search
from workers.domain.decision import Decision, Delivery, File
from workers.domain.upload import Upload
from workers.queue.review_leases import LeaseTable

LABELS = [f"class{number}" for number in range(16)]
# Drawn by Zipf's law, as in real text: the first is on nearly every page.
LETTERS = str.maketrans("0123456789", "ghiklmnopr")
WORDS = [
    hashlib.sha256(b"%d" % rank).hexdigest()[: 4 + rank % 5].translate(LETTERS) for rank in range(100_000)
]
WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SETTINGS = Settings.model_construct(
    console=Console(queues={"staff": ReviewQueue(label=LABELS[1:3], groups=["staff"])})
)
NOW = datetime.now(UTC)


def decision(number: int, total: int) -> Decision:
    """One year's mail, all read in full: 150 words, an amount and a reference number."""
    lot = random.Random(number)
    upload_id, label = f"{lot.getrandbits(96):024x}", lot.choice(LABELS)
    at, amount = NOW - timedelta(days=365) * (1 - number / total), lot.lognormvariate(6, 2)
    words = " ".join(lot.choices(WORDS, cum_weights=WEIGHTS, k=150))
    outcome = lot.choices(list(Outcome), (94, 5, 1))[0]
    key = f"site{number % 20}/scan_{number}.pdf"
    record = Record(
        id=upload_id,
        source=f"s3://inbox/{key}",
        sha256=f"{lot.getrandbits(256):064x}",
        outcome=outcome,
        label=label,
        confidence=0.9,
        reasons=(Reason.of("sure", evidence="its text", likelihood="90%", label="invoice"),),
        pages=1,
        fields={"total": FieldValue(value=f"{amount:.2f}", sure=True, confidence=1, source="text")},
        destinations=(f"s3://{outcome}/{label}/scan_{number}-{upload_id}.pdf",),
    )
    files = (File(key=key, content="document"),)
    return Decision(
        number=1,
        upload=Upload(id=upload_id, inbox="s3://inbox/", key=key, size=1, uploaded_at=at),
        records=(record,),
        deliveries=(Delivery(record_id=upload_id, root=f"s3://{outcome}/", files=files, since=1),),
        texts={upload_id: f"{words}\n{amount:,.2f} RE-2026-{number:07}"},
        fully_read=(upload_id,),
        simhashes={upload_id: f"{lot.getrandbits(256):064x}"},
    )


def questions(view: IndexView, total: int) -> dict:
    def finding(**query):
        return lambda: search(view, SearchQuery(**query), SETTINGS)

    month = {"since": (NOW - timedelta(200)).date(), "until": (NOW - timedelta(170)).date()}
    one = decision(total // 2, total)
    return {
        "no words": finding(),
        "a file's name": finding(q=f"scan_{total // 3}.pdf"),
        "the commonest word": finding(q=WORDS[0]),
        "a rare word": finding(q=WORDS[50_000]),
        "three common words": finding(q=" ".join(WORDS[20:23])),
        "a phrase of common words": finding(q=f'"{WORDS[5]} {WORDS[6]}"'),
        "the beginning of a word": finding(q=WORDS[104][:5]),
        "the commonest word's beginning": finding(q=WORDS[0][:3]),
        "the 4 commonest as a phrase": finding(q='"' + " ".join(WORDS[:4]) + '"'),
        "a word, class and outcome": finding(q=WORDS[0], label=LABELS[0], outcome="rejected"),
        "a word, class and month": finding(q=WORDS[0], label=LABELS[0], **month),
        "a number without its zeros": finding(q=str(total // 30)),
        "a total of at least 10,000": finding(field=["total>=10000"]),
        "similar documents": lambda: view.similar(one.upload.id, one.simhashes[one.upload.id], 6),
        "the next three to review": lambda: Leases(LeaseTable(lambda: None), view, "tab").renew(
            tagged("is", Status.WAITING), ALWAYS, count=3
        ),
        "30 days of the overview": lambda: figures.class_mix(
            view, figures.arrivals(view, "month", UTC)[0].start
        ),
    }


def milliseconds(question) -> float:
    """The median CPU time of five runs."""
    times = []
    for _ in range(5):
        started = time.process_time()
        question()
        times.append(time.process_time() - started)
    return statistics.median(times) * 1000


def main(path: Path, total: int) -> None:
    is_new, index = not path.exists(), SearchIndex(path, SETTINGS)
    if is_new:
        seconds = 0.0
        for some in chunks((decision(number, total) for number in range(total)), 1000):
            started = time.process_time()
            index.put(some)
            seconds += time.process_time() - started
        print(f"Indexing: {seconds / total * 1000:.2f} ms a document, {path.stat().st_size / 1e9:.2f} GB")
    admin, barred = (
        questions(IndexView(index, hidden=closed), total) for closed in ("", tagged("queue", "staff"))
    )
    print(f"{f'{total:,} documents, ms':30}{'admin':>8}{'barred from a queue':>22}")
    for name in admin:
        print(f"{name:30}{milliseconds(admin[name]):8.0f}{milliseconds(barred[name]):22.0f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1_000_000)
