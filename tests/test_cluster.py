import os
import signal
import socket
import threading
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

LINES = ("--source", "c.en", "--target", "c.cs", "--predictor", "probe")
COUNT = 3000


@pytest.fixture
def cluster(probe, write):
    write("c.en", "".join(f"Line {n}\n" for n in range(COUNT)))
    write("c.cs", "".join(f"Řádek {n}{' zle' * (n % 3)}\n" for n in range(COUNT)))
    with LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as running:
        yield running


def kill_a_worker_while_it_scores(probe, victim):
    """Each worker is held inside its first batch, so the one that is killed has work to lose."""
    (probe / "seen").write_text("")
    (probe / "hold").touch()

    def kill():
        deadline = time.monotonic() + 60
        while len(set((probe / "seen").read_text(encoding="utf-8", errors="ignore").splitlines())) < 500:
            if time.monotonic() > deadline:
                break
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)
        (probe / "hold").unlink()

    threading.Thread(target=kill).start()


@pytest.mark.parametrize("command", ["estimate", "filter"])
def test_a_killed_worker_changes_nothing(cluster, mtqe, probe, command):
    def run(folder, *more):
        options = ("--output", folder) if command == "filter" else ("--format", "jsonl", "--no-cache")
        outcome = mtqe(command, *LINES, *options, *more)
        assert outcome.status == 0, outcome.err
        files = sorted(Path(folder).glob("[a-z]*.tsv")) + sorted(Path(folder).glob("*/c.*"))
        return [path.read_text(encoding="utf-8") for path in files] or [outcome.out]

    alone = run("alone")
    assert sum(text.count("\n") for text in alone) >= COUNT
    scored = len((probe / "seen").read_text(encoding="utf-8").splitlines())
    with Client(cluster, set_as_default=False) as client:
        pids = set(client.run(os.getpid).values())
    assert len(pids) == 2
    (probe / "loads").unlink()
    kill_a_worker_while_it_scores(probe, min(pids))
    assert run("spread", "--scheduler", cluster.scheduler_address) == alone
    assert len((probe / "seen").read_text(encoding="utf-8").splitlines()) > scored
    loads = list(map(int, (probe / "loads").read_text().split()))
    assert len(loads) == len(set(loads))
    assert pids < set(loads)


def test_a_predictor_that_fails_on_a_worker_is_named(cluster, mtqe, write):
    write("c.cs", "havárie\n" * COUNT)
    write("c.en", "Crash\n" * COUNT)
    outcome = mtqe("filter", *LINES, "--output", "out", "--scheduler", cluster.scheduler_address)
    assert (outcome.status, len(outcome.err.splitlines())) == (2, 1)
    assert "on a worker" in outcome.err
    assert "probe" in outcome.err


def test_a_scheduler_that_is_not_there(mtqe, monkeypatch):
    monkeypatch.setattr("mtqe_plugin.corpus.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = mtqe("estimate", *LINES, "--scheduler", f"127.0.0.1:{unused.getsockname()[1]}")
    assert (outcome.status, len(outcome.err.splitlines())) == (2, 1)
    assert "no Dask scheduler answers" in outcome.err
