"""Gets the encoder's published files, and checks them. The only code that uses the network."""

import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path

import requests
from tqdm import tqdm

from mtqe_plugin.errors import ModelError
from mtqe_plugin.predictors.neural.labse import Encoder

log = logging.getLogger(__name__)

# Seconds to connect, and to wait for data: a mirror may first have to fetch the file itself.
_TIMEOUTS = (10, 300)
_BLOCK = 2**20


def _unavailable(encoder: Encoder, cause: str) -> ModelError:
    return ModelError(
        f"the model is not installed and {cause}: run 'mtqe download' when online ({encoder.size}), "
        "or 'mtqe download --from DIR' with a copy of LaBSE; '--predictor none' runs only the rules"
    )


def download(encoder: Encoder, folder: Path, progress: Callable[[int, int], None] | None = None) -> None:
    """Goes on from whatever an earlier try left in the folder.

    The hub's own client does not, and without a network it retries aloud for half a minute.
    """
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise _unavailable(encoder, "HF_HUB_OFFLINE is set")
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for number, name in enumerate(encoder.sha256):
            # The small file comes first, so that a machine with no network says so in one line.
            if number == 1:
                log.warning("downloading the encoder %s (%s); this happens once", encoder.repository, encoder.size)
            _fetch(f"{hub}/{encoder.repository}/resolve/{encoder.revision}/{name}", folder / name, progress)
    except requests.HTTPError as error:
        raise _unavailable(encoder, f"the model hub refuses it ({str(error).partition(' for url')[0]})") from error
    except requests.exceptions.SSLError as error:
        raise _unavailable(encoder, "the model hub's certificate is not trusted (see REQUESTS_CA_BUNDLE)") from error
    except requests.RequestException as error:
        raise _unavailable(encoder, "the model hub cannot be reached") from error
    try:
        verify(encoder, folder)
    except ModelError as error:
        for name in encoder.sha256:
            (folder / name).unlink()
        raise ModelError("the encoder's download has the wrong hash and was deleted; try again") from error


def _fetch(url: str, path: Path, progress: Callable[[int, int], None] | None) -> None:
    have = path.stat().st_size if path.exists() else 0
    headers = {"Accept-Encoding": "identity", **({"Range": f"bytes={have}-"} if have else {})}
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUTS) as response:
        if response.status_code == requests.codes.range_not_satisfiable:
            return
        response.raise_for_status()
        have = have if response.status_code == requests.codes.partial_content else 0
        total = have + int(response.headers.get("Content-Length", 0))
        bar = tqdm(desc=path.name, initial=have, total=total, unit="B", unit_scale=True, disable=None, leave=False)
        with bar, path.open("ab" if have else "wb") as file:
            for block in response.iter_content(_BLOCK):
                bar.update(file.write(block))
                if progress:
                    progress(file.tell(), total)


def verify(encoder: Encoder, folder: Path) -> None:
    for name, expected in encoder.sha256.items():
        path, digest = folder / name, hashlib.sha256()
        if not path.is_file():
            raise ModelError(f"has no {name}; it must be a copy of {encoder.repository}", folder)
        with path.open("rb") as file:
            while block := file.read(_BLOCK):
                digest.update(block)
        if digest.hexdigest() != expected:
            raise ModelError(f"has the wrong hash for {encoder.repository} at revision {encoder.revision}", path)
