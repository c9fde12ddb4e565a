"""Create a peer's virtual environment under the user's cache folder. Peers never share intentrec's."""

import argparse
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import platformdirs

# Not inside intentrec's own cache, which users may delete at any time: the peers take long to train.
HOME = platformdirs.user_cache_path("intentrec-benchmarks")
REQUIREMENTS = Path(__file__).with_name("requirements")
PEERS = ("rasa", "setfit", "semantic-router", "model2vec", "autointent")
# These get their encoder when they are installed, and run offline, so that no download is timed.
PREPARED = ("setfit", "semantic-router", "model2vec")


def interpreter(system: str) -> Path:
    """Return the Python that runs this system, after installing the system if need be."""
    if system not in PEERS:
        return Path(sys.executable)
    folder = HOME / "environments" / system
    if not (folder / "requirements.txt").exists():
        create(system)
    return folder / "bin" / "python"


def worker(system: str) -> Path:
    return Path(__file__).resolve().with_name(f"{system.replace('-', '_')}_worker.py")


def versions(system: str) -> str:
    """Name the system's version, and torch's: a CUDA build starts slower and takes more memory."""
    ask = [interpreter(system), "-c", "import sys; print(*sys.path, sep='\\n')"]
    path = subprocess.check_output(ask, text=True).splitlines()
    installed = {package.name: package.version for package in distributions(path=path)}
    return " with ".join(f"{name} {installed[name]}" for name in (system, "torch") if name in installed)


def create(peer: str, base: str | None = None) -> None:
    base = base or ("python3.10" if peer == "rasa" else sys.executable)
    folder, requirements = HOME / "environments" / peer, REQUIREMENTS / f"{peer}.txt"
    python = folder / "bin" / "python"
    commands = [[base, "-m", "venv", "--clear", folder], [python, "-m", "pip", "install", "-r", requirements]]
    if peer in PREPARED:
        commands.append([python, worker(peer), "prepare"])
    print(f"Installing {peer} in {folder}", file=sys.stderr)
    try:
        for command in commands:
            subprocess.run(command, check=True, stdout=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(
            f"Could not install {peer} with {base}: {error}\n"
            f"To use another Python, run: python {__file__} {peer} --python PATH"
        )
    # Copied last, as the mark of a finished install.
    shutil.copyfile(requirements, folder / "requirements.txt")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("--python", help="the Python to build on (default: this one; python3.10 for Rasa)")
    arguments = parser.parse_args()
    create(arguments.peer, arguments.python)
