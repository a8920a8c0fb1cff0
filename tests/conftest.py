import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import probe_plugin
import pytest
from hypothesis import settings

from mtqe_plugin import MtqeError, PredictorSetup, locations
from mtqe_plugin.cli.main import main
from mtqe_plugin.predictors.neural.predictor import NeuralPredictor

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
_USER_CACHE = locations.cache_dir()
_USER_ENCODER = locations.encoder_dir()


def skip_outside_ci(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_program(*names):
    return next(filter(None, map(shutil.which, names)), None) or skip_outside_ci(f"{names[0]} is not on the PATH")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = require_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """Each test has its own empty cache, and no network."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("MTQE_CACHE_DIR", str(folder))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.delenv("MTQE_ENCODER", raising=False)
    return folder


@pytest.fixture(scope="session")
def model_files():
    """The real model, kept in the user's cache so that it is downloaded only once."""
    try:
        return NeuralPredictor(PredictorSetup(_USER_CACHE, encoder_dir=_USER_ENCODER)).store.ready_files()
    except MtqeError as error:
        skip_outside_ci(str(error))


@pytest.fixture
def model(model_files, cache):
    (cache / model_files.graph.parent.name).symlink_to(model_files.graph.parent)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data is not in ../shared/data")
    return folder


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file under the test's folder, which is also the current one."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def mtqe(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def probe(tmp_path_factory, monkeypatch):
    """Installs `probe_plugin` for this process and those that it starts, and gives its folder."""
    folder = tmp_path_factory.mktemp("probe")
    for name, value in probe_plugin.install(folder).items():
        monkeypatch.setenv(name, value)
    monkeypatch.syspath_prepend(folder)
    return folder


@pytest.fixture
def git(write, monkeypatch):
    """Runs git in a new repository, which is the current folder."""
    for name, value in {"NAME": "mtqe tests", "EMAIL": "tests@example.invalid"}.items():
        monkeypatch.setenv(f"GIT_AUTHOR_{name}", value)
        monkeypatch.setenv(f"GIT_COMMITTER_{name}", value)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)

    def run(*arguments, check=True):
        return subprocess.run([require_program("git"), *arguments], check=check, capture_output=True, encoding="utf-8")

    run("init", "--initial-branch=main")
    return run
