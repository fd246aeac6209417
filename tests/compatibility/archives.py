"""Installations that releases wrote, from generated pages. make_version_N.py says what is in each."""

import tarfile
from pathlib import Path

from workers.storage.labels import write_label

LABEL = "user.scanroute."


def unpack(version, folder):
    with tarfile.open(Path(__file__).with_name(f"version-{version}.tar.xz")) as archive:
        for entry in filter(tarfile.TarInfo.isfile, archive):
            path = folder / entry.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(entry).read().replace(b"@FOLDER@", bytes(folder)))
        for entry in filter(tarfile.TarInfo.isdir, archive):
            (folder / entry.name).mkdir(parents=True, exist_ok=True)
            for name, value in entry.pax_headers.items():
                if name.startswith(LABEL):
                    label = value.replace("@FOLDER@", str(folder)).encode()
                    write_label(folder / entry.name, name.removeprefix(LABEL), label)
    (folder / "scanroute-data/inbox").mkdir(exist_ok=True)


def holds(new, old):
    """Fields may be added, and none may change."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
