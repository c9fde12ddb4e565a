import errno
import os
import sys
from itertools import count
from pathlib import Path

import pytest

from intentrec import Intent, IntentRec, IntentRecError, IntentRecWarning
from intentrec.storage import sealed
from intentrec.storage.features import FeatureStore

OLD, NEW = ({"model.json": b"{}", "weights.safetensors": word * 1000} for word in (b"old", b"new"))


def small_bot(*texts):
    bot = IntentRec(negation=False)
    bot.add(Intent("water", ["water the ferns", *texts]))
    return bot


def content(folder):
    return sealed.read(folder, lambda found: {name: found.path(name).read_bytes() for name in found.digests})


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def test_failure_at_any_write_step_leaves_the_old_content_or_the_new(tmp_path, monkeypatch):
    def failing(real, countdown):
        def step(*args, **kwargs):
            if next(countdown) == 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*args, **kwargs)

        return step

    outcomes = []
    for failed in range(14):
        sealed.write(tmp_path, {}, OLD)
        with monkeypatch.context() as patch:
            countdown = count(failed, -1)
            for owner, name in ((Path, "open"), (os, "fsync"), (Path, "replace"), (Path, "unlink")):
                patch.setattr(owner, name, failing(getattr(owner, name), countdown))
            try:
                sealed.write(tmp_path, {}, NEW)
            except OSError as error:
                assert error.errno == errno.ENOSPC
        outcomes.append([OLD, NEW].index(content(tmp_path)))
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == {0, 1}


def test_reader_follows_a_replacement(tmp_path):
    sealed.write(tmp_path, {}, OLD)
    replacements = [NEW]

    def overtaken(found):
        while replacements:
            sealed.write(tmp_path, {}, replacements.pop())
        return found.path("weights.safetensors").read_bytes()

    assert sealed.read(tmp_path, overtaken) == NEW["weights.safetensors"]


@pytest.mark.parametrize("damage", [cut, flip, Path.unlink])
def test_damaged_cache_is_rebuilt(cold_cache, damage):
    expected = small_bot().parse("water my plants")
    for pattern in ("models/*/weights.*", "models/*/manifest.json"):
        for path in [*cold_cache.glob(pattern), *cold_cache.glob("features/*")]:
            damage(path)
        bot = small_bot()
        assert bot.train().trained
        assert bot.parse("water my plants") == expected
    assert small_bot("and the moss").train().encoded == 1


def test_store_keeps_within_its_bound_by_dropping_the_oldest(cold_cache, monkeypatch):
    monkeypatch.setenv("INTENTREC_CACHE_MB", "2")
    store, keys = FeatureStore(), [bytes([n]) for n in range(200)]
    for key in keys:
        store.put({key: key * 50_000})
    kept = store.get(keys)
    assert kept == {key: key * 50_000 for key in keys[-len(kept) :]}
    assert sum(path.stat().st_size for path in cold_cache.glob("features/*")) <= 2 * 2**20


def test_cache_smaller_than_the_features_gives_the_same_model(cold_cache, monkeypatch):
    def train():
        bot = small_bot()
        return bot.train_afresh(bot.spec(), 0.5).parse("water my plants")

    monkeypatch.setenv("INTENTREC_CACHE_MB", "1")
    cramped = train()
    monkeypatch.delenv("INTENTREC_CACHE_MB")
    assert cramped == train()


def test_only_long_unused_models_are_evicted(cold_cache):
    used, unused = (cold_cache / "models" / small_bot(text).fingerprint[:32] for text in ("a", "b"))
    (foreign := cold_cache / "models" / "my-own").mkdir()
    for folder in (used, unused, foreign):
        os.utime(folder, (0, 0))
    small_bot("a").train()
    small_bot("c").train()
    assert (used.exists(), unused.exists(), foreign.exists()) == (True, False, True)


def test_unwritable_cache_still_trains(cold_cache):
    # A file in a folder's place stops root too, which permissions do not.
    for name in ("models", "features"):
        (cold_cache / name).touch()
    with pytest.warns(IntentRecWarning, match="INTENTREC_CACHE"):
        assert small_bot().parse("water my ferns").intent == "water"


def test_unwritable_cache_without_an_encoder_says_what_to_do(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("INTENTREC_CACHE", str(tmp_path / "file"))
    with pytest.raises(IntentRecError, match="set INTENTREC_CACHE"):
        small_bot().train()


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_full_disk_keeps_the_old_model_and_answers_with_the_new(cold_cache, python):
    small_bot().train()
    program = """
        import resource, signal, warnings
        from intentrec import Intent, IntentRec
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
        bot = IntentRec(negation=False)
        bot.add(Intent("feed", ["feed the cat"]))
        with warnings.catch_warnings(record=True) as caught:
            print(bot.parse("feed my cat").intent, "cannot be written" in str(caught[-1].message))
    """
    assert python(program, PYTHONDONTWRITEBYTECODE="1") == "feed True"
    assert not small_bot().train().trained
    assert small_bot("and the moss").train().encoded == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_trainers_killed_at_random_leave_a_working_cache(cold_cache, python):
    program = """
        import itertools, os, random, signal, time, warnings
        from intentrec import Intent, IntentRec, IntentRecWarning
        warnings.simplefilter("error", IntentRecWarning)

        def bot(number):
            bot = IntentRec(negation=False)
            bot.add(Intent("count", [f"count to {number}", *(f"{number} and {n}" for n in range(30))]))
            return bot

        first, draw = bot(-1), random.Random(0)
        first.train()
        for turn in range(6):
            children = []
            for _ in range(3):
                if (child := os.fork()) == 0:
                    for number in itertools.count(turn):
                        bot(number).train()
                children.append(child)
            for child in children:
                time.sleep(draw.uniform(0.05, 0.4))
                os.kill(child, signal.SIGKILL)
                assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
        for number in range(-1, 8):
            kept = bot(number)
            assert kept.parse("count up") == kept.train_afresh(kept.spec(), 0.5).parse("count up")
        print(bot(-1).train().trained)
    """
    assert python(program) == "False"
