"""Gets the encoder's published files, and checks them. The only code that uses the network."""

import hashlib
import logging
from pathlib import Path

from mtqe_plugin.errors import ModelError
from mtqe_plugin.predictors.neural.labse import Encoder

log = logging.getLogger(__name__)

HOW_TO_GET_IT = (
    "run 'mtqe download' when online, or 'mtqe download --from DIR' with a copy of {0.repository}; "
    "'--predictor none' runs only the rules"
)


def download(encoder: Encoder, folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    try:
        for number, name in enumerate(encoder.sha256):
            # The small file comes first, so that a machine with no network says so in one line.
            if number == 1:
                log.warning("downloading the encoder %s (%s); this happens once", encoder.repository, encoder.size)
            hf_hub_download(encoder.repository, name, revision=encoder.revision, local_dir=folder, token=False)
    except Exception as error:  # The hub client passes on the errors of whichever HTTP library it uses.
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "the model hub cannot be reached"
        raise ModelError(f"the encoder could not be downloaded ({cause}); {HOW_TO_GET_IT.format(encoder)}") from error
    try:
        verify(encoder, folder)
    except ModelError as error:
        for name in encoder.sha256:
            (folder / name).unlink()
        raise ModelError("the encoder's download has the wrong hash and was deleted; try again") from error


def verify(encoder: Encoder, folder: Path) -> None:
    for name, expected in encoder.sha256.items():
        path, digest = folder / name, hashlib.sha256()
        if not path.is_file():
            raise ModelError(f"has no {name}; it must be a copy of {encoder.repository}", folder)
        with path.open("rb") as file:
            while block := file.read(2**22):
                digest.update(block)
        if digest.hexdigest() != expected:
            raise ModelError(f"has the wrong hash for {encoder.repository} at revision {encoder.revision}", path)
