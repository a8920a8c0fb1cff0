"""The product as users get it: in a fresh environment, away from the checkout, without PyTorch."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT


def run(*command, cwd, check=True):
    # uv, for its speed; with the system's certificates, as pip uses.
    environment = os.environ | {"UV_NATIVE_TLS": "1"}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert not (check and result.returncode), result.stderr
    return result


def install(folder, *requirements):
    run(sys.executable, "-m", "uv", "venv", "--python", sys.executable, "env", cwd=folder)
    run(sys.executable, "-m", "uv", "pip", "install", "--python", "env", *requirements, cwd=folder)
    shutil.copytree(ROOT / "examples", folder / "examples")
    return folder / "env" / ("Scripts" if os.name == "nt" else "bin")


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "uv", "build", "--out-dir", folder, cwd=ROOT)
    return install(folder, *folder.glob("*.whl"), ROOT / "hooks/example-plugin")


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return install(tmp_path_factory.mktemp("git"), f"git+{ROOT.as_uri()}")


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize("origin", ["from_wheel", "from_git"])
def test_the_main_job_runs_without_pytorch(request, origin):
    scripts = request.getfixturevalue(origin)
    folder = scripts.parent.parent
    assert "No module named 'torch'" in run(scripts / "python", "-c", "import torch", cwd=folder, check=False).stderr
    result = run(scripts / "mtqe", "check", "examples/cs.po", cwd=folder, check=False)
    assert (result.returncode, result.stderr) == (1, "")
    assert re.search(r"cs\.po:33:9: warning: Score \d+ of 100", result.stdout)


def test_the_example_plugin_is_found_and_works(from_wheel):
    folder = from_wheel.parent.parent
    listing = run(from_wheel / "mtqe", "plugins", cwd=folder).stdout
    assert re.findall(r"(\S+)  .*\(mtqe-example\)", listing) == ["length-ratio", "exact-match"]

    (folder / "s.en").write_text("Good morning\nYes!\n")
    (folder / "t.cs").write_text("Hej\nAno!\n")
    options = "--source", "s.en", "--target", "t.cs", "--predictor", "length-ratio", "--format", "jsonl"
    records = map(json.loads, run(from_wheel / "mtqe", "estimate", *options, cwd=folder).stdout.splitlines())
    assert [(record["score"], record["flagged"]) for record in records] == [(25, True), (100, False)]

    program = "import mtqe_plugin; print(*mtqe_plugin.score('exact-match', ['a', 'b'], ['a', 'c']))"
    assert run(from_wheel / "python", "-c", program, cwd=folder).stdout == "50.0 exact-match|version:1\n"
