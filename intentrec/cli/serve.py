"""`intentrec serve`."""

import gc
import threading
from collections.abc import Callable
from contextlib import suppress

import click

from intentrec import bundle
from intentrec.bundle import Model
from intentrec.cli import show_error
from intentrec.errors import IntentRecError
from intentrec.recognizer import IntentRec
from intentrec.sources import open_source, split
from intentrec.sources.default import resolve
from intentrec.sources.watch import Watcher

Load = Callable[[str], Model]


@click.command()
@click.argument("sources", metavar="[[NAME=]SOURCE]...", nargs=-1)
@click.option("--port", type=click.IntRange(0, 65535), default=5005, show_default=True, help="0 takes any.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs a token.")
@click.option("--token", envvar="INTENTREC_TOKEN", show_envvar=True, help="What every client must send.")
@click.option("--watch", is_flag=True, help="Swap in a new model whenever a file that a bot reads is saved.")
@click.option("--device", type=click.Choice(["cpu", "cuda"]), help="Where the encoder runs.")
def serve(
    sources: tuple[str, ...], port: int, host: str, token: str | None, watch: bool, device: str | None
) -> None:
    """Answer over HTTP, with a playground at /.

    Each of several bots answers under /bots/NAME/. NAME defaults to the model's name, else the file's.
    """
    from intentrec.serving import create_app, server
    from intentrec.serving.gate import is_loopback

    if token is None and not is_loopback(host):
        raise IntentRecError(
            f"--host {host!r} is not loopback, so it needs a token. Set INTENTREC_TOKEN or pass --token."
        )
    with server.bind(host, port) as listener, suppress(KeyboardInterrupt):
        watcher = Watcher() if watch else None

        def load(source: str) -> Model:
            return _frozen(source, (watcher.open if watcher else open_source)(source), device)

        bots, named = _load_all(sources or (resolve(None),), load)
        app = create_app(bots, token=token)
        if watcher:
            threading.Thread(target=_reload, args=(watcher, bots, named, load), daemon=True).start()
        address = f"[{host.strip('[]')}]" if ":" in host else host
        listener.listen()
        click.echo(f"Serving on http://{address}:{listener.getsockname()[1]}")
        server.configure(app).run([listener])


def _frozen(source: str, model: IntentRec | Model, device: str | None) -> Model:
    """Only what answers need is kept."""
    if isinstance(model, Model):
        model = bundle.load(source, device=device) if device == "cuda" else model
    elif device:
        model.device = device
    return Model(model.engine().lean(), model.threshold, model.name, model.thresholds)


def _load_all(arguments: tuple[str, ...], load: Load) -> tuple[dict[str, Model], dict[str, str]]:
    """The model and the source of each name."""
    bots: dict[str, Model] = {}
    sources: dict[str, str] = {}
    for argument in arguments:
        name, equals, source = argument.partition("=")
        if not equals or split(argument)[0].exists():
            name, source = "", argument
        model = load(source)
        path, variable = split(source)
        name = name or model.name or variable or (path.resolve().name if path.is_dir() else path.stem)
        if name in bots:
            raise IntentRecError(
                f"{sources[name]} and {source} are both named {name!r}. Rename one with NAME={source}."
            )
        bots[name], sources[name] = model, source
        click.echo(f"{name}: {model.fingerprint[:12]}")
    return bots, sources


def _reload(watcher: Watcher, bots: dict[str, Model], sources: dict[str, str], load: Load) -> None:
    for source in watcher.changes():
        try:
            model = load(source)
        except Exception as error:
            # Whatever went wrong, the next save must get its chance.
            show_error(IntentRecError(f"{error}\nThe last good model of {source} still answers."))
            continue
        for name in (name for name, own in sources.items() if own == source):
            same = bots[name].fingerprint == model.fingerprint
            bots[name] = model
            click.echo(f"{name}: {model.fingerprint[:12]} {'up to date' if same else 'swapped in'}")
        # An old model's parts form cycles, which a busy server would collect only rarely.
        gc.collect()
