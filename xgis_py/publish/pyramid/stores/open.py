"""Takes sole charge of an output, and decides whether to start it, resume it or refuse."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from xgis_py.errors import XgisError
from xgis_py.publish.pyramid.stores.archive import ArchiveStore
from xgis_py.publish.pyramid.stores.folder import FolderStore
from xgis_py.publish.pyramid.stores.mbtiles import MBTilesStore
from xgis_py.publish.pyramid.stores.pmtiles import PMTilesStore
from xgis_py.publish.pyramid.stores.store import Store

VERSION = 1
"""Of what a run leaves on disk, as docs/tiles.md describes it. Later releases must open every version."""

_ARCHIVES = {".mbtiles": MBTilesStore, ".pmtiles": PMTilesStore}


class _Record(msgspec.Struct):
    version: int = VERSION
    settings: dict[str, Any] = {}
    complete: bool = False


@contextlib.contextmanager
def open_store(out: Path, metadata: dict[str, Any], overwrite: bool) -> Iterator[Store | None]:
    """None if `out` is an archive that is already complete."""
    record = {"version": VERSION, **metadata["xgis"]}
    kind = _ARCHIVES.get(out.suffix.lower(), FolderStore)
    if out.suffix.lower() + "s" in _ARCHIVES and not out.is_dir():
        raise XgisError(f"{out} would be a folder of tiles: an archive's name ends in {out.suffix}s")
    try:
        store = kind(Path(os.path.realpath(out)), metadata | {"xgis": record})
        with _alone_in(store.work, out), contextlib.closing(store):
            yield store if _begin(store, record, overwrite) else None
    except (OSError, sqlite3.Error) as error:
        raise XgisError(f"cannot write {out}: {getattr(error, 'strerror', None) or error}") from None


def _begin(store: Store, record: dict[str, Any], overwrite: bool) -> bool:
    """Whether there may be anything to do."""
    begun = _parsed(store.job.read_bytes()) if store.job.exists() and store.holds_work() else None
    found = store.existing_record()
    found = None if found is None else _parsed(msgspec.json.encode(found))
    for other, place in ((found, store.path), (begun, store.work)):
        if other and not overwrite and (reason := _conflict(other, record["settings"])):
            raise XgisError(f"{place} {reason}. Choose another output, or replace it with --overwrite")
    if begun and not _conflict(begun, record["settings"]):
        store.open()
        return True
    store.job.unlink(missing_ok=True)
    store.restart(overwrite)
    if found and found.complete and not overwrite and isinstance(store, ArchiveStore):
        return False
    store.open()
    store.write_whole(store.job, msgspec.json.encode(record))
    return True


def _parsed(text: bytes) -> _Record:
    try:
        return msgspec.json.decode(text, type=_Record)
    except msgspec.DecodeError:
        return _Record()


def _conflict(other: _Record, settings: dict[str, Any]) -> str | None:
    if other.version > VERSION:
        return "was made by a later release of xgis"
    if not other.settings:
        return "already exists, and was not made by xgis tiles"
    changed = [key for key in other.settings | settings if other.settings.get(key) != settings.get(key)]
    return f"was made with other settings ({', '.join(changed)})" if changed else None


@contextlib.contextmanager
def _alone_in(work: Path, out: Path) -> Iterator[None]:
    """The system drops the lock when its process ends, however that happens."""
    work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(work / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise XgisError(f"another run is writing {out}") from None
    try:
        yield
    finally:
        # Removed while still held: a rival that had opened it sees that, and makes a new one.
        with contextlib.suppress(OSError):
            (work / "lock").unlink()
        lock.release()
        with contextlib.suppress(OSError):
            work.rmdir()
