"""Where mtqe keeps and finds things outside a project."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_dir() -> Path:
    return _from_environment("MTQE_CACHE_DIR") or user_cache_path("mtqe", appauthor=False)


def encoder_dir() -> Path | None:
    return _from_environment("MTQE_ENCODER")


def _from_environment(name: str) -> Path | None:
    return Path(value).expanduser() if (value := os.environ.get(name)) else None
