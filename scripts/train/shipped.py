"""Reads the quantized weights of lib/model/assets back into a model, to train on from them. It undoes export.py."""

from collections.abc import Iterable
from pathlib import Path

import torch
from export import QUERY_FACTOR
from model import OPENINGS, WIDTH, Encoder, Layer
from torch import Tensor, nn

ASSETS = Path(__file__).parents[2] / "lib" / "model" / "assets"


class Reader:
    def __init__(self, name: str) -> None:
        self.rest = torch.frombuffer(bytearray((ASSETS / name).read_bytes()), dtype=torch.uint8)

    def take(self, count: int, kind: torch.dtype = torch.float32) -> Tensor:
        taken, self.rest = self.rest[: count * kind.itemsize], self.rest[count * kind.itemsize :]
        return taken.clone().view(kind)

    def fill(self, parameters: Iterable[Tensor]) -> None:
        for parameter in parameters:
            parameter.copy_(self.take(parameter.numel()).view_as(parameter))

    def fill_linear(self, module: nn.Linear, output_factor: Tensor | float = 1.0) -> None:
        outputs, inputs = module.weight.shape
        input_scale, scale, bias = self.take(inputs), self.take(outputs), self.take(outputs)
        levels = self.take(outputs * inputs, torch.uint8).view(outputs // 8, inputs // 4, 8, 4).transpose(1, 2)
        weight = levels.reshape(outputs, inputs).float() - 64
        module.weight.copy_(weight * (scale / output_factor)[:, None] * input_scale)
        module.bias.copy_(bias / output_factor)


def load_shipped(model: Encoder) -> None:
    """The word embeddings are left as they are, since training never moves them."""
    with torch.no_grad():
        encoder = Reader("encoder.bin")
        encoder.fill([model.positions, model.segments, *model.norm.parameters()])
        for layer in model.layers:
            assert isinstance(layer, Layer)
            encoder.fill_linear(layer.qkv, QUERY_FACTOR)
            encoder.fill_linear(layer.merge)
            encoder.fill(layer.attention_norm.parameters())
            encoder.fill_linear(layer.widen)
            encoder.fill_linear(layer.narrow)
            encoder.fill(layer.output_norm.parameters())
        Reader("heads.bin").fill(model.heads.parameters())
        words = Reader("words.bin")
        for opening in range(OPENINGS):
            model.openings[opening] = words.take(1) * words.take(WIDTH, torch.int8)
