import threading
from collections import defaultdict


class Consumer:
    """Takes each file away as soon as it arrives."""

    def __init__(self, store):
        self._store = store
        self._lock = threading.Lock()
        self.taken = defaultdict(list)  # each arrival's bytes, by address
        self.too_early = []  # records that came before their document

    def take(self):
        with self._lock:
            for key in sorted(entry.key for entry in self._store.entries()):
                address, document = f"{self._store.location}{key}", key.removesuffix(".json")
                seen = address.removesuffix(".json") in self.taken
                if key != document and not seen and not self._store.exists(document):
                    self.too_early.append(address)
                self.taken[address].append(self._store.read(key))
                self._store.delete(key)

    def keep_taking(self, stopping):
        while not stopping.wait(0.3):
            self.take()

    def snapshot(self):
        with self._lock:
            return {address: list(arrivals) for address, arrivals in self.taken.items()}
