"""Start a server on loopback, and keep it busy with clients that each wait for their answer."""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from statistics import quantiles

HOST = "127.0.0.1"
START_SECONDS = 900
ANSWER_SECONDS = 60


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    log: Path

    def memory_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@dataclass
class Outcome:
    latencies: list[float] = field(default_factory=list)
    failed: int = 0
    seconds: float = 0
    server_cpu: float = 0

    def figures(self) -> dict[str, float]:
        cuts = quantiles(self.latencies, n=100)
        return {
            "requests_a_second": len(self.latencies) / self.seconds,
            "p50_ms": 1000 * cuts[49],
            "p99_ms": 1000 * cuts[98],
            "cpu_ms_a_request": 1000 * self.server_cpu / len(self.latencies),
            "failed": self.failed,
        }


def request(path: str, text: str) -> bytes:
    body = json.dumps({"text": text})
    head = f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json"
    return f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


@contextmanager
def serving(command: list[str | Path], cores: list[int], variables: dict[str, str]) -> Iterator[Server]:
    """Run the command with `--port` added, until it answers; stop it afterwards."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as scratch, Path(scratch, "log").open("wb") as log:
        process = subprocess.Popen(
            [*command, "--port", str(port)],
            stdout=log,
            stderr=log,
            cwd=scratch,
            env=variables | {"OMP_NUM_THREADS": str(len(cores))},
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        server = Server(process, port, Path(log.name))
        try:
            asyncio.run(_until_ready(server))
            yield server
        finally:
            process.kill()
            process.wait()


def ours(arguments: list[str | Path], cores: list[int]) -> AbstractContextManager[Server]:
    command = [sys.executable, "-m", "intentrec", "serve", *arguments]
    return serving(command, cores, dict(os.environ, INTENTREC_TOKEN=""))


def run(server: Server, requests: list[bytes], clients: int, more: Callable[[], bool]) -> Outcome:
    """Each client holds one connection, and sends the next request while `more()`."""
    outcome, supply = Outcome(), cycle(requests)

    async def client() -> None:
        while more():
            try:
                reader, writer = await asyncio.open_connection(HOST, server.port)
                while more():
                    start = time.perf_counter()
                    if await _exchange(reader, writer, next(supply)) == 200:
                        outcome.latencies.append(time.perf_counter() - start)
                    else:
                        outcome.failed += 1
                writer.close()
            except (OSError, EOFError):
                outcome.failed += 1

    async def crowd() -> None:
        await asyncio.gather(*(client() for _ in range(clients)))

    start, cpu = time.perf_counter(), server.cpu_seconds()
    asyncio.run(crowd())
    outcome.seconds, outcome.server_cpu = time.perf_counter() - start, server.cpu_seconds() - cpu
    return outcome


def for_seconds(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() < deadline


async def _exchange(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, data: bytes) -> int:
    """Bare HTTP, since a client library would take more CPU than the server does."""
    writer.write(data)
    async with asyncio.timeout(ANSWER_SECONDS):
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.findall(rb"(?i)content-length: *(\d+)", head)[0]))
    return int(head.split()[1])


async def _until_ready(server: Server) -> None:
    patient = for_seconds(START_SECONDS)
    while patient() and server.process.poll() is None:
        with suppress(OSError, EOFError):
            reader, writer = await asyncio.open_connection(HOST, server.port)
            status = await _exchange(reader, writer, request("/model/parse", "hello"))
            writer.close()
            # Rasa answers 409 until its model is loaded.
            if status != 409:
                return
        await asyncio.sleep(0.2)
    sys.exit(f"{server.log.read_text()[-4000:]}\nThe server did not start: {server.process.args[:3]}")
