"""Fixtures for every suite that drives the ltcfit command."""
import fcntl
import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Command:
    """Calls ltcfit and asserts its exit status."""

    def __init__(self, path):
        self.path = path

    def __call__(self, *words, status=0, **options):
        done = subprocess.run([self.path, *map(str, words)], capture_output=True, text=True, timeout=600, **options)
        if "built without exr support" in done.stderr:
            pytest.skip("this machine has no OpenEXR 3.1")
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *words, status=0):
        return json.loads(self(*words, "--json", status=status).stdout)

    def metrics(self, *words):
        return self.json("check", *words)["metrics"]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("LTCFIT_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def ltcfit(build):
    return Command(build / "tools" / "ltcfit")


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """`shared(key, fill)` is the folder that `fill(folder)` filled, once for all workers and suites.
    Do not change its files."""
    own = tmp_path_factory.getbasetemp()
    base = Path(os.environ.get("LTCFIT_SHARED", own.parent if "PYTEST_XDIST_WORKER" in os.environ else own))

    def once(key, fill):
        folder = base / f"shared-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}"
        with open(folder.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.with_suffix(".done").exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                folder.with_suffix(".done").touch()
        return folder

    return once


@pytest.fixture(scope="session")
def fitted(ltcfit, shared):
    """The folder that `fit` writes with these options, made once. Do not change its files."""
    return lambda *words: shared(["fit", *map(str, words)], lambda folder: ltcfit("fit", *words, "-o", folder))


@pytest.fixture(scope="session")
def peers():
    """The folder of other projects' tables."""
    folder = ROOT.parent / "shared" / "peers"
    if not folder.is_dir():
        pytest.skip("other projects' tables are not in ../shared/peers")
    return folder


@pytest.fixture(scope="session")
def node():
    """Runs a script of tests/node, where the npm packages are, and returns the JSON that it prints."""

    def run(script, *words, env=None):
        done = subprocess.run(["node", ROOT / "tests" / "node" / script, *map(str, words)], capture_output=True,
                              text=True, timeout=900, env={**os.environ, **(env or {})})
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def run():
    """Runs any program, asserts that it succeeds, and returns what it printed."""

    def program(*words, env=None, **options):
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=1800,
                              env={**os.environ, **{k: str(v) for k, v in (env or {}).items()}}, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return program
