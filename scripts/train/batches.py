"""Reads the examples that prepare.ts wrote, and groups them into batches."""

import json
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

import torch
from torch import Tensor

BATCH = 32


class Text(TypedDict):
    ids: list[int]
    segments: list[int]


@dataclass
class Example:
    task: str
    label: int
    texts: list[Text]
    """A question and its answer for on-topic, else one text."""
    figures: list[float] = field(default_factory=list)


def read_examples(path: Path) -> list[Example]:
    with path.open() as lines:
        return [Example(**json.loads(line)) for line in lines]


def padded_length(text: Text) -> int:
    """A multiple of 8, since the matrix library prepares each shape that it meets."""
    return -(-len(text["ids"]) // 8) * 8


def batches(examples: list[Example]) -> list[list[Example]]:
    """Examples of one shape share a batch, so that little time goes into padding."""
    shuffler = random.Random(0)
    groups = []
    for count in (1, 2):
        alike = [example for example in examples if len(example.texts) == count]
        alike.sort(key=lambda example: (*map(padded_length, example.texts), shuffler.random()))
        groups += [alike[start : start + BATCH] for start in range(0, len(alike), BATCH)]
    shuffler.shuffle(groups)
    return groups


def tensors(texts: list[Text]) -> tuple[Tensor, Tensor]:
    length = max(map(padded_length, texts))

    def padded(rows: list[list[int]]) -> Tensor:
        return torch.tensor([row + [0] * (length - len(row)) for row in rows])

    return padded([text["ids"] for text in texts]), padded([text["segments"] for text in texts])
