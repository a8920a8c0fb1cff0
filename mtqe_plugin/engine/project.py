"""What surrounds a translation file: its config, baseline and glossaries, each read once."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from mtqe_plugin.baseline import Baseline, find_baseline, load_baseline
from mtqe_plugin.config import Config, Settings, find_config, load_config
from mtqe_plugin.documents import Document, Entry, TextFile
from mtqe_plugin.engine import policy
from mtqe_plugin.engine.jobs import Job
from mtqe_plugin.engine.reading import read_document
from mtqe_plugin.engine.rules import Rules
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.files import Files
from mtqe_plugin.registry import Registry

_Loaded = TypeVar("_Loaded")


class Project:
    def __init__(self, registry: Registry, files: Files, overrides: Mapping[str, Any], rules: Rules) -> None:
        self.rules = rules
        # An editor sets this. A config or baseline with an error is then a problem, and its last good state holds.
        self.last_good: dict[Path, Any] | None = None
        self.problems: list[MtqeError] = []
        self._registry, self._files, self._overrides = registry, files, overrides
        self._config_paths: dict[Path, Path | None] = {}
        self._configs: dict[Path, Config] = {}
        self._baselines: dict[Path, Baseline] = {}
        self._settings: dict[tuple[Path | None, str | None], Settings] = {}

    def config(self, folder: Path) -> Config:
        if folder not in self._config_paths:
            self._config_paths[folder] = find_config(folder, self._files)
        if not (path := self._config_paths[folder]):
            return Config()
        if path not in self._configs:
            self._configs[path] = self._load(
                path, lambda file: load_config(file, self._codes(), self._registry.names("predictor")), Config()
            )
        return self._configs[path]

    def settings(self, path: Path | None, target_lang: str | None = None) -> Settings:
        """Without a path, those of the current folder."""
        if (key := (path, target_lang)) not in self._settings:
            config = self.config(path.parent if path else Path())
            self._settings[key] = config.settings(path, target_lang).updated(self._overrides)
        return self._settings[key]

    def read(self, path: Path, files: Files | None = None) -> Document:
        return read_document(path, self.settings(path), self._registry, files or self._files)

    def jobs(self, path: Path, entries: Sequence[Entry]) -> list[Job]:
        settings = {language: self.settings(path, language) for language in {e.segment.target_lang for e in entries}}
        jobs = [Job(entry.segment, settings[entry.segment.target_lang], entry.faults) for entry in entries]
        if baseline_path := find_baseline(path.parent, self._files):
            if baseline_path not in self._baselines:
                self._baselines[baseline_path] = self._load(baseline_path, load_baseline, Baseline(baseline_path))
            accepted = self._baselines[baseline_path].of(path)
            for job in jobs if accepted else ():
                job.accepted = accepted.codes(job.segment)
        return jobs

    def _load(self, path: Path, load: Callable[[TextFile], _Loaded], default: _Loaded) -> _Loaded:
        if self.last_good is None:
            return load(self._files.read(path))
        try:
            self.last_good[path] = load(self._files.read(path))
        except MtqeError as error:
            self.problems.append(error)
        loaded: _Loaded = self.last_good.get(path, default)
        return loaded

    def _codes(self) -> list[str]:
        checks = [registered.component for registered in self._registry.all("check")]
        return [
            policy.LOW_CONFIDENCE,
            policy.OMISSION,
            *(code for check in checks for code in check.codes or [check.name]),
            *(code for found in self._registry.all("format") for code in found.component.codes),
        ]
