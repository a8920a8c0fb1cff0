"""A plugin for a server in another process. What it finds follows from the text, so tests can work it out."""

import os
import re
import time
from pathlib import Path

from mtqe_plugin import Component, Estimate, Finding, Severity, Span, WordRisk, hookimpl
from mtqe_plugin.errors import DownloadNeededError


def install(folder):
    """The environment in which this plugin is installed. It keeps its files in `folder`."""
    (folder / "probe-1.dist-info").mkdir(parents=True)
    (folder / "probe-1.dist-info/METADATA").write_text("Name: probe\nVersion: 1\n")
    (folder / "probe-1.dist-info/entry_points.txt").write_text("[mtqe]\nprobe = probe_plugin\n")
    (folder / "seen").touch()
    return {"PYTHONPATH": os.pathsep.join(map(str, (folder, Path(__file__).parent))), "PROBE": str(folder)}


class Predictor:
    """Scores 90; 30 with one "zle" and 20 with two. A final "…" means that the source's last word is left out."""

    signature = "1"
    threshold = 50

    def __init__(self, setup):
        self._folder, self._setup = Path(os.environ["PROBE"]), setup
        with (self._folder / "loads").open("a") as loads:
            print(os.getpid(), file=loads)

    def predict(self, segments):
        if (self._folder / "remote").exists():
            if not self._setup.may_download:
                raise DownloadNeededError("3 MB")
            self._setup.on_download(10**6, 3 * 10**6)
            (self._folder / "remote").unlink()
        print("chatter that is no part of the protocol")
        with (self._folder / "seen").open("a", encoding="utf-8") as seen:
            seen.writelines(f"{segment.target!r}\n" for segment in segments)
        while (self._folder / "hold").exists():
            time.sleep(0.01)
        return list(map(self._estimate, segments))

    def _estimate(self, segment):
        if "havárie" in segment.target:
            raise ValueError(segment.target)
        if segment.target.endswith("…"):
            return Estimate(5, omitted=(Span(segment.source.rindex(" ") + 1, len(segment.source)),))
        words = tuple(WordRisk(*match.span(), 0.9) for match in re.finditer("zle", segment.target))
        return Estimate(40 - 10 * len(words) if words else 90, words)


class Rule:
    def check(self, segment):
        if "pád" in segment.target:
            raise ValueError(segment.target)
        for match in re.finditer("spojka", segment.target):
            yield Finding("probe", Severity.INFO, "Spell it out.", (Span(*match.span()),), replacement='"&" <\\')


@hookimpl
def mtqe_predictors():
    return [Component("probe", "", Predictor)]


@hookimpl
def mtqe_checks():
    return [Component("probe", "", Rule)]
