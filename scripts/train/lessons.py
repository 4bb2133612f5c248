"""Turns each check's examples into losses, one for each step of the optimizer."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean, pstdev
from typing import Literal, NamedTuple

import torch
from batches import Example, Text, length, packed, padded
from model import CLS, HAS_BFLOAT16, Encoder, fast_arithmetic, means, pretrained
from relevance import Evidence
from torch import Tensor
from torch.nn import functional

UNKNOWN, SEPARATOR = 100, 102
SMOOTHING = 0.01
"""About the share of wrong labels."""
TOKEN_DROPOUT = 0.06
"""For injection alone. In an output or a terse answer, one token can be the whole label."""
BATCH, SCREENING_BATCH, KEPT, REMEMBERED_ERRORS = 20, 32, 160, 2000
SCREEN_FROM = 1.8
"""Until the errors' deviation is this many times their mean, screening costs more than it saves."""
EVEN_CHANCE = 0.15
"""Added to each example's error, as a share of the mean one, so that an easy example is still kept now and then."""
FORWARD_COST = 1 / 3
GLANCE_WEIGHT = 0.4
REMEMBERED_ROUNDS, REPLAYED_ROUNDS, REPLAY_WEIGHT, REPLAY_DROPOUT = 600, 12, 3, 0.15
ANCHOR = 2.0
"""How strongly sentence embeddings are held to the base model's, which has seen far more subjects than this data."""


class Lesson(NamedTuple):
    loss: Tensor
    cost: float
    """In tokens that went both forward and back."""


def class_lessons(model: Encoder, check: str, examples: Iterator[Example]) -> Iterator[Lesson]:
    """In time most examples teach nothing. A forward pass finds those that do, at a third of the cost of learning."""
    recent: deque[float] = deque([1, 1], maxlen=REMEMBERED_ERRORS)
    while True:
        count = worth_drawing(recent)
        drawn = [with_dropout(example) if check == "injection" else example for example in islice(examples, count)]
        drawn.sort(key=lambda example: length(example.texts[0]))
        kept, screening = drawn, 0.0
        if count > KEPT:
            with torch.no_grad():
                logits = torch.cat([class_logits(model, check, part)[0] for part in in_batches(drawn, SCREENING_BATCH)])
            errors = errors_of(logits, targets(check, drawn))
            recent.extend(errors.tolist())
            kept, screening = by_importance(drawn, errors), FORWARD_COST * tokens_in(drawn) * BATCH / KEPT
        for place in torch.randperm(KEPT // BATCH).tolist():
            batch = in_batches(kept, BATCH)[place]
            (logits, glances), wanted = class_logits(model, check, batch), targets(check, batch)
            if count == KEPT:
                recent.extend(errors_of(logits, wanted).tolist())
            losses = functional.cross_entropy(logits, wanted, reduction="none", label_smoothing=SMOOTHING)
            if check == "injection":
                losses = losses + GLANCE_WEIGHT * glance_losses(glances, logits)
            weights = torch.tensor([example.weight for example in batch])
            yield Lesson((losses * weights).mean(), screening + tokens_in(batch))


def worth_drawing(errors: Sequence[float]) -> int:
    """The number to keep KEPT of that gives the least noise in the gradient for its cost: more, as errors grow uneven."""
    unevenness = pstdev(errors) / fmean(errors)
    return KEPT if unevenness < SCREEN_FROM else round(KEPT * unevenness / FORWARD_COST**0.5)


def by_importance(examples: list[Example], errors: Tensor) -> list[Example]:
    """KEPT of them, by chance in proportion to their errors, and weighted so that the expected gradient is that of all."""
    chances = errors * torch.tensor([example.weight for example in examples])
    chances = chances + EVEN_CHANCE * chances.mean()
    for _ in range(20):
        chances = (chances * KEPT / chances.sum()).clamp(max=1)
    steps = (torch.arange(KEPT) + torch.rand(())) * chances.sum() / KEPT
    places = torch.searchsorted(chances.cumsum(0), steps).clamp(max=len(examples) - 1).tolist()
    factors = (KEPT / len(examples) / chances).tolist()
    return [replace(examples[at], weight=examples[at].weight * factors[at]) for at in places]


def in_batches(examples: list[Example], size: int) -> list[list[Example]]:
    return [examples[start : start + size] for start in range(0, len(examples), size)]


def errors_of(logits: Tensor, wanted: Tensor) -> Tensor:
    return (logits.softmax(1) - wanted).abs().sum(1)


def class_logits(model: Encoder, check: str, examples: list[Example]) -> tuple[Tensor, Tensor]:
    with fast_arithmetic():
        logits, glances = model.verdicts(padded([example.texts[0] for example in examples]))
    return functional.pad(logits[:, :1], (1, 0)) if check == "injection" else logits[:, 1:], glances


def glance_losses(glances: Tensor, logits: Tensor) -> Tensor:
    """A glance stands in for the whole pass, so it learns that pass's verdict and not the label."""
    verdicts = logits.detach().softmax(1)[:, 1:].expand_as(glances)
    return functional.binary_cross_entropy_with_logits(glances, verdicts, reduction="none").mean(1)


def targets(check: str, examples: list[Example]) -> Tensor:
    labels = torch.tensor([float(example.label) for example in examples])
    return torch.stack([1 - labels, labels], dim=1) if check == "injection" else torch.eye(3)[labels.long()]


def tokens_in(examples: list[Example]) -> int:
    return sum(length(text) for example in examples for text in example.texts)


def with_dropout(example: Example) -> Example:
    ids = torch.tensor(example.texts[0]["ids"])
    hidden = ids.masked_fill((ids > SEPARATOR) & (torch.rand(ids.shape) < TOKEN_DROPOUT), UNKNOWN)
    return replace(example, texts=[Text(ids=hidden.tolist(), segments=example.texts[0]["segments"])])


class Pairs(NamedTuple):
    evidence: Evidence
    labels: Tensor
    weights: Tensor


def on_topic_lessons(model: Encoder, rounds: Iterator[Example]) -> Iterator[Lesson]:
    """Questions are read as any sentence is, so holding them to the base model keeps its sentence embedding."""
    base = pretrained().to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
    recent: deque[Pairs] = deque(maxlen=REMEMBERED_ROUNDS)
    for example in rounds:
        sentences = [at for at, text in enumerate(example.texts) if text["ids"][0] == CLS]
        anchored = [example.texts[at] for at in sentences]
        with fast_arithmetic():
            states = model.states(packed(example.texts))
            with torch.no_grad():
                original = means(base.states(packed(anchored)))
        drift = 1 - functional.cosine_similarity(means(states)[sentences], original).mean()
        pairs = pairs_of(model, states, example)
        recent.append(pairs._replace(evidence=Evidence(*(part.detach() for part in pairs.evidence))))
        loss = pairs_loss(model, pairs) + REPLAY_WEIGHT * pairs_loss(model, replayed(recent)) + ANCHOR * drift
        yield Lesson(loss, tokens_in([example]) + FORWARD_COST * sum(map(length, anchored)))


def pairs_of(model: Encoder, states: list[Tensor], example: Example) -> Pairs:
    def column(name: Literal["question", "answer", "figures", "label", "weight"]) -> Tensor:
        return torch.tensor([pair[name] for pair in example.pairs or []])

    evidence = model.relevance.evidence(states, column("question"), column("answer"), column("figures"))
    return Pairs(evidence, column("label"), column("weight"))


def replayed(recent: Sequence[Pairs]) -> Pairs:
    """The head learns more slowly than the encoder, and costs nothing: it goes over earlier rounds again."""
    evidences, labels, weights = zip(
        *(recent[at] for at in torch.randint(len(recent), (REPLAYED_ROUNDS,))), strict=True
    )
    question, answer, likeness, figures = map(torch.cat, zip(*evidences, strict=True))
    question, answer = (functional.dropout(mean, REPLAY_DROPOUT) for mean in (question, answer))
    return Pairs(Evidence(question, answer, likeness, figures), torch.cat(labels), torch.cat(weights))


def pairs_loss(model: Encoder, pairs: Pairs) -> Tensor:
    evidence, labels, weights = pairs
    logits = functional.pad(model.relevance(evidence), (1, 0))
    whole = functional.cross_entropy(logits, labels, reduction="none", label_smoothing=SMOOTHING)
    fits, lexical_logits = (labels == 0).float(), model.relevance.lexical(evidence.figures)
    lexical = functional.binary_cross_entropy_with_logits(lexical_logits, fits, reduction="none")
    return ((whole + lexical) * weights).sum() / weights.sum()
