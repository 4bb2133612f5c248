"""Reads what prepare.ts wrote, and lays texts out as tensors."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, TypedDict

import torch
from torch import Tensor


class Text(TypedDict):
    ids: list[int]
    segments: list[int]


class Pair(TypedDict):
    """Two texts of an on-topic round, by their places in it."""

    question: int
    answer: int
    label: int
    weight: float
    figures: list[float]


@dataclass
class Example:
    texts: list[Text]
    label: float = 0
    weight: float = 1
    pairs: list[Pair] | None = None


class Batch(NamedTuple):
    """Rows of tokens. Short texts share a row, and attend only to themselves."""

    ids: Tensor
    segments: Tensor
    positions: Tensor
    owners: Tensor
    """For each token, the place of its text in the list; -1 for padding."""


def endless(work: Path, check: str, part: slice, shuffler: Random) -> Iterator[Example]:
    """A part of a check's examples, over and over. They stay as text until needed, which takes a tenth of the memory."""
    lines = (work / "examples" / f"{check}.jsonl").read_bytes().splitlines()[part]
    while True:
        shuffler.shuffle(lines)
        for line in lines:
            fields: dict[str, Any] = json.loads(line)
            yield Example(**fields)


def length(text: Text) -> int:
    return len(text["ids"])


def laid_out(texts: list[Text], rows: list[list[int]]) -> Batch:
    # A multiple of 8, since the matrix library prepares each shape that it meets.
    width = -(-max(map(length, texts)) // 8) * 8

    def table(values: list[list[int]], padding: int = 0) -> Tensor:
        lines = [[value for index in row for value in values[index]] for row in rows]
        return torch.tensor([line + [padding] * (width - len(line)) for line in lines])

    return Batch(
        table([text["ids"] for text in texts]),
        table([text["segments"] for text in texts]),
        table([list(range(length(text))) for text in texts]),
        table([[index] * length(text) for index, text in enumerate(texts)], -1),
    )


def padded(texts: list[Text]) -> Batch:
    """A row for each text."""
    return laid_out(texts, [[index] for index in range(len(texts))])


def packed(texts: list[Text]) -> Batch:
    """Longest first, each text goes into the first row that has room."""
    order = sorted(range(len(texts)), key=lambda index: -length(texts[index]))
    rows: list[list[int]] = []
    for index in order:
        room = length(texts[order[0]]) - length(texts[index])
        fitting = (row for row in rows if sum(length(texts[other]) for other in row) <= room)
        if row := next(fitting, None):
            row.append(index)
        else:
            rows.append([index])
    return laid_out(texts, rows)
