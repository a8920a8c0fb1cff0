"""Facts about the encoder: where it is published, and what it covers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Encoder:
    repository: str
    revision: str
    size: str
    sha256: dict[str, str]


WEIGHTS_NAME = "model.safetensors"
VOCABULARY_NAME = "vocab.txt"

LABSE = Encoder(
    repository="sentence-transformers/LaBSE",
    revision="836121a0533e5664b21c7aacc5d22951f2b8b25b",
    size="1.9 GB",
    sha256={
        VOCABULARY_NAME: "7453247caa2cf23116c1da332bec0cc1c9ef896b7803591a62ad2007b7a33c33",
        WEIGHTS_NAME: "77d8e1f2dbab6eb5d3c261ce9d3dbf1e3c69e02938c95f934f94f42c22dfa31f",
    },
)

# LaBSE's model card, then other codes for the same languages, then Pashto from MLQE-PE.
LANGUAGES = frozenset(
    """
    af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha haw he hi hmn
    hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt my ne nl no ny or pa
    pl pt ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tl tr tt ug uk ur uz vi wo xh yi yo zh zu
    fil nb nn
    ps
    """.split()
)
