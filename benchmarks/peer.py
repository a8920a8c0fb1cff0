"""A float32 PyTorch encoder of CometKiwi's shape, with random weights. Prints its seconds of work.

It is given every advantage: pairs sorted by length, PyTorch's fused layers, and no time counted
for loading, tokenising or heads.
"""

import sys
import time
from pathlib import Path

import requests
import tokenizers
import torch

# CometKiwi's encoder shares XLM-R's vocabulary. COMET's default batch is 16.
TOKENIZER = "https://huggingface.co/FacebookAI/xlm-roberta-base/resolve/main/tokenizer.json"
BATCH = 16


def main() -> None:
    tokenizer = tokenizers.Tokenizer.from_str(requests.get(TOKENIZER, timeout=300).content.decode())
    encode = (tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer).encode
    sources, targets = (Path(name).read_text(encoding="utf-8").split("\n") for name in sys.argv[1:])
    rows = [torch.tensor([*encode(t).ids, *encode(s).ids]) for s, t in zip(sources, targets, strict=True)]
    rows.sort(key=len)
    embedding = torch.nn.Embedding(250_002, 1024)
    layer = torch.nn.TransformerEncoderLayer(1024, 16, 4096, activation="gelu", batch_first=True)
    encoder = torch.nn.TransformerEncoder(layer, 24, enable_nested_tensor=False).eval()
    with torch.inference_mode():
        encoder(embedding(rows[0][None]))
        started = time.perf_counter()
        for start in range(0, len(rows), BATCH):
            ids = torch.nn.utils.rnn.pad_sequence(rows[start : start + BATCH], batch_first=True, padding_value=1)
            encoder(embedding(ids), src_key_padding_mask=ids == 1)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
