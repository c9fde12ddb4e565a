"""Files on disk or in a zip archive, read in memory within limits."""

import io
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.storage.sealed import is_sealed
from intentrec.text import encoding

MAX_BYTES = 256 * 2**20
MAX_FILES = 20_000

_NOT_DATA = ("__MACOSX", "__pycache__", "node_modules", "site-packages")


class File(NamedTuple):
    name: str
    read: Callable[[], bytes]

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def text(self) -> str:
        """Every kind of line end is a newline."""
        data = self.read()
        try:
            text = data.decode(encoding(data, self.name))
        except UnicodeDecodeError as error:
            origin = Origin(self.name, data.count(b"\n", 0, error.start) + 1)
            raise IntentRecError(
                f"{origin}: the file is damaged or is no text (byte 0x{error.object[error.start]:02x}). "
                "Save it as UTF-8; in Excel, choose 'CSV UTF-8' or xlsx."
            ) from None
        # Files that were joined keep their byte-order marks.
        return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")


Folder = dict[PurePosixPath, File]


def on_disk(path: Path) -> File:
    return File(str(path), partial(_read, path))


def is_inside(path: Path, folder: Path) -> bool:
    """Data may name another file of its project, but cannot pull one in from elsewhere."""
    try:
        return path.is_file() and folder.resolve() in path.resolve().parents
    except (OSError, ValueError):
        return False


def in_folder(root: Path) -> Folder:
    """The files below `root`, in the order of their names. A bundle among them holds no data."""

    def refuse(error: OSError) -> None:
        raise IntentRecError(f"{error.filename} cannot be read: {error.strerror}.")

    paths: list[Path] = []
    for parent, folders, names in os.walk(root, onerror=refuse):
        folders[:] = (name for name in folders if _is_visible(name) and not is_sealed(Path(parent, name)))
        paths += (Path(parent, name) for name in names if _is_visible(name))
        if len(paths) > MAX_FILES:
            raise IntentRecError(
                f"{root} holds more than {MAX_FILES:,} files. Name the folder with the data."
            )
    return {
        PurePosixPath(*path.relative_to(root).parts): on_disk(path)
        for path in sorted(paths)
        if path.is_file()
    }


def in_archive(file: File) -> Folder:
    """The members of a zip archive, in the order of their names. Nothing is written to disk."""
    import zipfile

    def damaged(error: Exception) -> IntentRecError:
        return IntentRecError(
            f"{file.name} is damaged, locked or no {file.suffix[1:]} file ({error!s:.200}). Save it again."
        )

    def read(member: zipfile.ZipInfo) -> bytes:
        try:
            with archive.open(member) as stream:
                return stream.read(member.file_size)
        except Exception as error:  # zipfile documents few of the errors that damage causes
            raise damaged(error) from None

    data = io.BytesIO(file.read())
    try:
        archive = zipfile.ZipFile(data)
    except Exception as error:
        raise damaged(error) from None
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
        raise IntentRecError(
            f"{file.name} unpacks to more than {MAX_BYTES >> 20} MiB or {MAX_FILES:,} files. Split it."
        )
    # The other methods have no bound on what one read unpacks.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise IntentRecError(f"{file.name} is not compressed with Deflate. Unpack it, and name the folder.")
    paths = ((PurePosixPath(member.filename.replace("\\", "/")), member) for member in members)
    return {
        path: File(f"{file.name}/{path}", partial(read, member))
        for path, member in paths
        if path.name and not member.is_dir() and all(map(_is_visible, path.parts))
    }


def locale(path: str) -> str | None:
    """Alexa and the Bot Framework name a file or folder after its locale: `de-DE.json`, `a.de-de.lu`."""
    from babel import localedata

    for part in reversed(re.split(r"[./\\]", path)):
        if re.fullmatch("[a-z]{2}-[a-zA-Z]{2}", part) and localedata.exists(part.replace("-", "_")):
            return part[:3] + part[3:].upper()
    return None


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name not in _NOT_DATA


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise IntentRecError(
                f"{path} is larger than {MAX_BYTES >> 20} MiB. Split it into a folder of files."
            )
        return path.read_bytes()
    except OSError as error:
        raise IntentRecError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
