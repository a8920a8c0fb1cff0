"""Download and conversion, with a tiny encoder on a hub of our own."""

import hashlib
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from safetensors.numpy import save_file
from samples import tiny_adapter, write_tiny_bert

from mtqe_plugin import MtqeError, PredictorSetup
from mtqe_plugin.predictors.neural.adapter import Adapter
from mtqe_plugin.predictors.neural.labse import Encoder
from mtqe_plugin.predictors.neural.store import Store

NAMES = ("vocab.txt", "model.safetensors")


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        folder, _, name = self.path.rpartition("/")
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.requests.append((name, start))
        content = (self.server.folder / name).read_bytes()[start:]
        self.send_response(404 if folder != "/ours/tiny/resolve/abc" else 416 if not content else 206 if start else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: self.server.cut_after])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    write_tiny_bert(tmp_path)
    save_file(tiny_adapter(), tmp_path / "adapter.safetensors")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.requests, server.cut_after = tmp_path, [], None
        hashes = {name: hashlib.sha256((tmp_path / name).read_bytes()).hexdigest() for name in NAMES}
        server.encoder = Encoder("ours/tiny", "abc", "2 MB", hashes)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE")
        yield server
        server.shutdown()


@pytest.fixture
def prepare(hub, cache):
    def contents(digest="1", folder=cache, **setup):
        store = Store(hub.encoder, Adapter(hub.folder, digest, "abc", 50), PredictorSetup(folder, **setup))
        return {path.name: path.read_bytes() for path in astuple(store.ready_files())}

    return contents


def test_the_encoder_is_downloaded_once_with_a_note_of_its_size(hub, prepare, cache, caplog):
    assert prepare() == prepare()
    assert prepare(digest="2").keys() != prepare().keys()
    assert hub.requests == [(name, 0) for name in NAMES]
    assert "(2 MB)" in caplog.text
    assert not list(cache.rglob("model.safetensors"))


def test_a_local_copy_needs_no_network(hub, prepare, tmp_path):
    local = prepare(folder=tmp_path / "other", encoder_dir=hub.folder)
    assert hub.requests == []
    assert local == prepare()


def test_a_broken_download_goes_on_where_it_stopped(hub, prepare):
    hub.cut_after = 2**20 + 5
    with pytest.raises(MtqeError, match="cannot be reached"):
        prepare()
    hub.cut_after = None
    prepare()
    assert hub.requests[-1][1] >= 2**20


def test_a_wrong_hash_is_refused_and_not_kept(hub, prepare):
    weights = hub.folder / "model.safetensors"
    right = weights.read_bytes()
    weights.write_bytes(right[:-1] + b"x")
    for setup in ({}, {"encoder_dir": hub.folder}):
        with pytest.raises(MtqeError, match="wrong hash"):
            prepare(**setup)
    weights.write_bytes(right)
    assert prepare()["vocab.txt"].startswith(b"[PAD]")


def test_a_host_can_forbid_the_download(hub, prepare):
    with pytest.raises(MtqeError, match="mtqe download"):
        prepare(may_download=False)
    assert hub.requests == []


def test_first_runs_at_once_share_one_download(hub, prepare):
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: prepare(), range(4))
    assert all(other == first for other in others)
    assert len(hub.requests) == 2


def test_a_run_killed_while_converting_leaves_nothing_corrupt(hub, prepare, cache, tmp_path):
    script = f"""
import os
from pathlib import Path
from mtqe_plugin import PredictorSetup
from mtqe_plugin.predictors.neural import adapter, conversion, store
from mtqe_plugin.predictors.neural.labse import Encoder
conversion.write_layers = lambda published, output: (output.write_bytes(b"half"), os._exit(9))
ours = adapter.Adapter(Path({str(hub.folder)!r}), "1", "abc", 50)
store.Store({hub.encoder!r}, ours, PredictorSetup(Path({str(cache)!r}))).ready_files()
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 9
    assert prepare() == prepare(folder=tmp_path / "other", encoder_dir=hub.folder)


def test_a_file_that_was_cut_short_is_made_again(prepare, cache):
    whole = prepare()
    next(cache.rglob("graph*.onnx")).write_bytes(b"short")
    assert prepare() == whole
