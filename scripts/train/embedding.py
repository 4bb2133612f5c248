"""Measures the sentence embedding that learned questions use: the trained encoder's against the base model's.

The task: from what an agent said that a shell call was for, tell its program and subcommand, given ten examples of each.
"""

import gzip
import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import fmean

import torch
from batches import Text, packed
from model import Encoder, base_file, fast_arithmetic, means, pretrained, trained
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]
from tokenizers import Tokenizer

SHOTS, OF_A_CLASS, DRAWS = 10, 40, 10
PROGRAM = re.compile(r"(?:cd \S+ && )?((?:git|gh|go|npm|pnpm|bun|cargo|docker|mise) [a-z]+|[a-z]+)\b")


def descriptions(data: Path) -> list[list[str]]:
    """For each program that has enough of them."""
    found: dict[str, set[str]] = defaultdict(set)
    for path in sorted((data / "sessions").glob("train-*")):
        for line in gzip.decompress(path.read_bytes()).splitlines():
            for call in (step["input"] for step in json.loads(line)["steps"] if step.get("kind") == "shell"):
                if (program := PROGRAM.match(str(call.get("command")))) and call.get("description"):
                    found[program[1]].add(call["description"])
    return [Random(0).sample(sorted(texts), OF_A_CLASS) for texts in found.values() if len(texts) >= OF_A_CLASS]


def accuracy(model: Encoder, classes: list[list[Text]]) -> float:
    with torch.no_grad(), fast_arithmetic():
        vectors = torch.stack([means(model.states(packed(texts))) for texts in classes])
    vectors = torch.nn.functional.normalize(vectors, dim=2)
    labels = torch.arange(len(classes))[:, None].expand(-1, OF_A_CLASS)
    torch.manual_seed(0)
    scores = []
    for _ in range(DRAWS):
        order = torch.randperm(OF_A_CLASS)
        shown, asked = (
            (vectors[:, at].flatten(0, 1), labels[:, at].flatten()) for at in (order[:SHOTS], order[SHOTS:])
        )
        scores.append(LogisticRegression(C=30, max_iter=300).fit(*shown).score(*asked))
    return fmean(scores)


def compare(data: Path, work: Path) -> None:
    tokenizer = Tokenizer.from_file(base_file("tokenizer.json"))
    tokenizer.no_padding()
    encoded = [[tokenizer.encode(text).ids for text in texts] for texts in descriptions(data)]
    classes = [[Text(ids=ids, segments=[0] * len(ids)) for ids in texts] for texts in encoded]
    for name, model in {"base": pretrained(), "trained": trained(work / "checkpoint.pt")}.items():
        print(f"{name}: {accuracy(model, classes):.1%} right among {len(classes)} classes")


if __name__ == "__main__":
    compare(Path(sys.argv[1]), Path(sys.argv[2]))
