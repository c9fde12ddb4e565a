"""The app of `intentrec serve`, as a Ray Serve deployment with two replicas.

    pip install '.[serve]' 'ray[serve]'
    intentrec export examples/weather.py bundle
    RAY_USAGE_STATS_ENABLED=0 serve run --app-dir examples ray_serve:build bundle="$PWD/bundle"

On a cluster, every node needs the bundle at that path, and INTENTREC_TOKEN in its environment.
"""

import os

from ray import serve

import intentrec
from intentrec.serving import create_app


# Ray's access log has the query, where Rasa's clients put their token.
@serve.deployment(
    num_replicas=2,
    max_ongoing_requests=32,
    max_queued_requests=2000,
    logging_config={"enable_access_log": False},
)
@serve.ingress()
class Recognizer:
    def __init__(self, bundle: str) -> None:
        self.model = intentrec.load(bundle)

    def __serve_build_asgi_app__(self):
        return create_app(self.model, token=os.environ.get("INTENTREC_TOKEN"))


def build(arguments: dict[str, str]) -> serve.Application:
    return Recognizer.bind(arguments["bundle"])
