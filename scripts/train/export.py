"""Quantizes WORK/checkpoint.pt into WORK/assets, in the layout that lib/model/kernel.as reads."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import torch
from batches import endless, packed
from model import HEADS, OPENINGS, WIDTH, Encoder, Layer, trained
from torch import Tensor, nn

SAMPLES = {"injection": 128, "outcome": 128, "on-topic": 8}
QUERY_FACTOR = torch.cat([torch.full((WIDTH,), (WIDTH / HEADS) ** -0.5), torch.ones(2 * WIDTH)])
"""Attention's scaling, which the kernel finds folded into the queries."""


def input_peaks(model: Encoder, work: Path) -> dict[nn.Module, Tensor]:
    """The largest value that each input of each linear layer takes on some examples."""
    peaks: dict[nn.Module, Tensor] = {}

    def record(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[module] = torch.maximum(peaks.get(module, peak), peak)

    for module in model.layers.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(record)
    for check, count in SAMPLES.items():
        examples = islice(endless(work, check, slice(None), Random(0)), count)
        model.states(packed([text for example in examples for text in example.texts]))
    return peaks


def linear(module: nn.Linear, peak: Tensor, output_factor: Tensor | float = 1.0) -> Iterator[Tensor]:
    """A few inputs are far larger than the rest, so half of their size moves into the weights (SmoothQuant)."""
    moved = (peak.clamp(min=peak.median() / 2) / module.weight.abs().amax(0)).sqrt()
    weight = module.weight * moved
    scale = weight.abs().amax(1) / 63
    levels = ((weight / scale[:, None]).round() + 64).to(torch.uint8)
    yield from (1 / moved, scale * output_factor, module.bias * output_factor)
    yield levels.reshape(module.out_features // 8, 8, module.in_features // 4, 4).transpose(1, 2)


def encoder_tensors(model: Encoder, peaks: dict[nn.Module, Tensor]) -> Iterator[Tensor]:
    yield from (model.positions, model.segments, model.norm.weight, model.norm.bias)
    for layer in model.layers:
        assert isinstance(layer, Layer)
        yield from linear(layer.qkv, peaks[layer.qkv], QUERY_FACTOR)
        yield from linear(layer.merge, peaks[layer.merge])
        yield from layer.attention_norm.parameters()
        yield from linear(layer.widen, peaks[layer.widen])
        yield from linear(layer.narrow, peaks[layer.narrow])
        yield from layer.output_norm.parameters()


def word_rows(model: Encoder) -> Tensor:
    words = torch.cat([model.openings, model.words[OPENINGS:]])
    scale = words.abs().amax(1, keepdim=True) / 127
    return torch.cat([scale.view(torch.int8), (words / scale).round().to(torch.int8)], dim=1)


def as_bytes(tensor: Tensor) -> bytes:
    return tensor.detach().contiguous().numpy().tobytes()


def export(work: Path) -> None:
    model = trained(work / "checkpoint.pt")
    peaks = input_peaks(model, work)
    (work / "assets" / "encoder.bin").write_bytes(b"".join(map(as_bytes, encoder_tensors(model, peaks))))
    (work / "assets" / "heads.bin").write_bytes(b"".join(map(as_bytes, model.classes.parameters())))
    (work / "assets" / "glances.bin").write_bytes(b"".join(map(as_bytes, model.glances.parameters())))
    (work / "assets" / "relevance.bin").write_bytes(b"".join(map(as_bytes, model.relevance.parameters())))
    (work / "assets" / "words.bin").write_bytes(as_bytes(word_rows(model)))


if __name__ == "__main__":
    with torch.no_grad():
        export(Path(sys.argv[1]))
