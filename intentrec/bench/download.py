"""Files of the public corpora: fetched once, from a pinned commit, and checked against `public.sha256`."""

import shutil
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any

from intentrec.errors import IntentRecError
from intentrec.storage import cache

HOST = "https://raw.githubusercontent.com"


def fetch(name: str, mirror: str | None) -> Path:
    """The local copy of OWNER/REPO/COMMIT/PATH. A mirror is a URL or a folder laid out like the host."""
    import pooch

    listed = (files(__package__) / "public.sha256").read_text(encoding="utf-8").splitlines()
    checksum = next(line.split()[0] for line in listed if line.split()[1] == name)
    source, target = f"{(mirror or HOST).rstrip('/')}/{name}", cache.root() / "corpora" / name

    def transfer(url: str, output: str, owner: Any) -> None:
        remote = url.lower().startswith(("http://", "https://"))
        print(f"{'Downloading' if remote else 'Copying'} {url}", file=sys.stderr)
        if remote:
            pooch.HTTPDownloader()(url, output, owner)
        else:
            shutil.copyfile(Path(url).expanduser(), output)

    pooch.get_logger().setLevel("WARNING")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise IntentRecError(cache.unwritable(error)) from error
    try:
        return Path(pooch.retrieve(source, checksum, target.name, target.parent, downloader=transfer))
    except OSError as error:
        raise IntentRecError(
            f"{source} cannot be fetched: {error}. Check the network, or point --mirror at a folder or URL "
            "that holds OWNER/REPO/COMMIT/PATH."
        ) from error
    except ValueError as error:
        raise IntentRecError(
            f"{source} does not match its checksum, so it was not kept. Try again, or use another --mirror."
        ) from error
