"""Run with `pytest -m ray`. Ray listens on every interface, so it gets a namespace that has only loopback."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import httpx
import pytest

from intentrec.sources import open_source

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = "what's the weather like in Oslo?"
# With its own process ids, nothing that Ray starts can outlive the test.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]


@pytest.mark.ray
@pytest.mark.skipif(not find_spec("ray"), reason="needs ray[serve]")
def test_two_replicas_answer_as_the_library_does(tmp_path):
    model = open_source(str(EXAMPLES / "weather.py"))
    model.export(tmp_path / "bundle")
    # Short, because Ray keeps Unix sockets there.
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_TMPDIR": scratch, "INTENTREC_TOKEN": "s3cret"}
        command = [
            *ISOLATED,
            "sh",
            "-c",
            'ip link set lo up && "$@"',
            "sh",
            sys.executable,
            __file__,
            tmp_path,
        ]
        subprocess.run(
            command, env=os.environ | settings | {"PYTHONPATH": str(EXAMPLES)}, check=True, timeout=400
        )
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert seen["answers"] == [model.parse(TEXT).to_dict()] * 40
    assert seen["without_token"] == 401
    assert len(seen["counts"]) == 2 and sum(seen["counts"].values()) == 40


def deploy_and_ask(folder):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    import ray
    import ray_serve
    from prometheus_client.parser import text_string_to_metric_families
    from ray import serve

    ray.init(address="local", num_cpus=2, include_dashboard=False, object_store_memory=100 * 2**20)
    serve.run(ray_serve.build({"bundle": str(folder / "bundle")}))
    with httpx.Client(base_url="http://127.0.0.1:8000", trust_env=False, timeout=60) as client:
        without_token = client.post("/parse", json={"text": TEXT}).status_code
        client.headers["Authorization"] = "Bearer s3cret"
        answers = [client.post("/parse", json={"text": TEXT}).json() for _ in range(40)]
        counts = {}
        for _ in range(40):
            families = text_string_to_metric_families(client.get("/metrics").text)
            values = {sample.name: sample.value for family in families for sample in family.samples}
            # Each replica has its own counter, made at its own time.
            counts[values["intentrec_results_created"]] = values["intentrec_results_total"]
    seen = {"answers": answers, "without_token": without_token, "counts": counts}
    (folder / "seen.json").write_text(json.dumps(seen))


if __name__ == "__main__":
    deploy_and_ask(Path(sys.argv[1]))
