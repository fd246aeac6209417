class Backup:
    """Of a store that may be in use, file by file as backup programs do it. Each run copies what changed."""

    def __init__(self, store):
        self._store, self._files = store, {}

    def make(self):
        earlier, self._files = self._files, {}
        for entry in list(self._store.entries()):
            was, content = earlier.get(entry.key, (None, None))
            if (content := content if was == entry else self._store.read(entry.key)) is not None:
                self._files[entry.key] = (entry, content)

    def restore(self):
        present = {entry.key: entry for entry in self._store.entries()}
        for key in present.keys() - self._files.keys():
            self._store.delete(key)
        for key, (entry, content) in self._files.items():
            if present.get(key) != entry:
                self._store.put(key, content)
