"""A bounded key-value store for encoder features, shared by all processes on a machine."""

import os
import sqlite3
import time
import warnings
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.storage import cache

DEFAULT_MEGABYTES = 2048
_PAGE_BYTES = 16_384
_DAY = 86_400

# Days of use stand apart from the features, so that noting a use does not rewrite a large row.
_SCHEMA = f"""
PRAGMA page_size = {_PAGE_BYTES};
PRAGMA auto_vacuum = FULL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, key BLOB UNIQUE, used INTEGER, checksum INTEGER);
CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY, data BLOB);
CREATE INDEX IF NOT EXISTS by_use ON entries (used);
"""


class FeatureStore:
    """Least recently used entries make room for new ones. A store that fails only makes training slower.

    The rollback journal makes a killed writer harmless. Nothing is synced to disk, since whatever a power
    cut may damage is caught by a checksum and encoded again.
    """

    def __init__(self) -> None:
        self._path = cache.root() / "features" / "features.sqlite"
        self._limit = _limit_in_bytes()
        self._writable = True

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """The entries that are present and intact, for up to 900 keys."""
        found = {}
        marks = ",".join("?" * len(keys))
        today = int(time.time() // _DAY)
        with suppress(sqlite3.Error, OSError), self._connect() as db:
            rows = db.execute(
                "SELECT key, used, checksum, data FROM entries JOIN contents USING (id) "
                f"WHERE key IN ({marks})",
                keys,
            ).fetchall()
            for key, _, checksum, data in rows:
                if isinstance(key, bytes) and isinstance(data, bytes) and _checksum(key, data) == checksum:
                    found[key] = data
            if any(row[1] != today for row in rows):
                db.execute(f"UPDATE entries SET used = ? WHERE key IN ({marks})", [today, *keys])
        return found

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        if not (entries and self._writable):
            return
        try:
            try:
                self._put(entries)
            except _Damaged:
                self._put(entries)
        except (sqlite3.Error, OSError) as error:
            self._writable = False
            warnings.warn(cache.unwritable(error), IntentRecWarning, stacklevel=2)

    def _put(self, entries: Mapping[bytes, bytes]) -> None:
        today = int(time.time() // _DAY)
        with self._connect() as db:
            db.execute("BEGIN IMMEDIATE")
            for key, data in entries.items():
                (row,) = db.execute(
                    "INSERT INTO entries VALUES (NULL, ?, ?, ?) ON CONFLICT (key) "
                    "DO UPDATE SET used = excluded.used, checksum = excluded.checksum RETURNING id",
                    (key, today, _checksum(key, data)),
                ).fetchone()
                db.execute("REPLACE INTO contents VALUES (?, ?)", (row, data))
            while _size(db) > self._limit:
                oldest = db.execute("SELECT id FROM entries ORDER BY used, id LIMIT 16").fetchall()
                if not oldest:
                    break
                db.executemany("DELETE FROM entries WHERE id = ?", oldest)
                db.executemany("DELETE FROM contents WHERE id = ?", oldest)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        """A connection lasts for one call, so that none ever crosses a thread or a fork."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self._path, timeout=60)
        try:
            db.executescript(_SCHEMA)
            with db:
                yield db
        except (sqlite3.Error, UnicodeDecodeError) as error:
            damage = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF not in damage:
                raise
            db.close()
            for path in self._path.parent.glob(f"{self._path.name}*"):
                path.unlink(missing_ok=True)
            raise _Damaged(str(error)) from error
        finally:
            db.close()


class _Damaged(sqlite3.DatabaseError):
    """The file was unreadable and has been removed."""


def _checksum(key: bytes, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key))


def _size(db: sqlite3.Connection) -> int:
    (pages,) = db.execute("SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count")
    return int(pages[0]) * _PAGE_BYTES


def _limit_in_bytes() -> int:
    setting = os.environ.get("INTENTREC_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not setting.isdecimal():
        raise IntentRecError(f"INTENTREC_CACHE_MB is {setting!r}. Set it to a whole number of megabytes.")
    return int(setting) * 2**20
