"""A model is a folder of data. Its manifest names the installed predictor that runs it."""

import json
from pathlib import Path
from typing import Any

from mtqe_plugin.errors import ModelError
from mtqe_plugin.files import read_text

MANIFEST_NAME = "model.json"
FORMAT_VERSION = 1


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST_NAME
    if not path.is_file():
        raise ModelError(f"is not a model folder: it has no {MANIFEST_NAME}", folder)
    try:
        manifest = json.loads(read_text(path).text)
    except json.JSONDecodeError as error:
        raise ModelError(f"is not valid JSON: {error.msg}", path, error.lineno, error.colno) from error
    if not isinstance(manifest, dict) or not isinstance(manifest.get("predictor"), str):
        raise ModelError("names no 'predictor'", path)
    if manifest.get("format") != FORMAT_VERSION:
        raise ModelError(
            f"has format {manifest.get('format')}, but this mtqe reads {FORMAT_VERSION}; upgrade mtqe", path
        )
    return manifest
