"""The on-topic head. lib/model/relevance.ts is its twin, and reads these layers in this order."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

FIGURES, TRAITS, MATCHES, HIDDEN, LEXICAL_HIDDEN = 60, 12, 3, 64, 32
STRETCH = 4
"""Brings cosines to the size of the other inputs."""


class Evidence(NamedTuple):
    question: Tensor
    answer: Tensor
    likeness: Tensor
    figures: Tensor


class Relevance(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.lexical_hidden = nn.Linear(FIGURES, LEXICAL_HIDDEN)
        self.lexical_output = nn.Linear(LEXICAL_HIDDEN, 1)
        self.question_traits = nn.Linear(width, TRAITS)
        self.answer_traits = nn.Linear(width, TRAITS)
        self.importance = nn.Linear(width, MATCHES)
        self.hidden = nn.Linear(1 + 2 * MATCHES + FIGURES + 3 * TRAITS, HIDDEN)
        self.output = nn.Linear(HIDDEN, 2)
        # One hidden unit starts as the cosine, so that training begins from what the base model knows.
        with torch.no_grad():
            self.hidden.weight[0] = torch.eye(self.hidden.in_features)[0]
            self.hidden.bias[0], self.output.weight[0, 0], self.output.bias[0] = 1, -2.5, 5.5

    def lexical(self, figures: Tensor) -> Tensor:
        """The log-odds of on-topic from the figures alone."""
        logits: Tensor = self.lexical_output(self.lexical_hidden(figures - 0.5).relu())
        return logits[:, 0]

    def evidence(self, states: list[Tensor], questions: Tensor, answers: Tensor, figures: Tensor) -> Evidence:
        """For each pair of texts, given by their places."""
        means = torch.stack([tokens.mean(0) for tokens in states])
        cosine = functional.cosine_similarity(means[questions], means[answers])[:, None]
        likeness = torch.cat([cosine, self.matches(states, means, questions, answers)], dim=1)
        return Evidence(means[questions], means[answers], likeness, figures)

    def forward(self, evidence: Evidence) -> Tensor:
        """For each pair, the log-odds of an answer to something else, and of no answer at all, against a fitting one."""
        question, answer, likeness, figures = evidence
        asked, given = self.question_traits(question), self.answer_traits(answer)
        features = torch.cat([STRETCH * likeness, figures - 0.5, asked, given, asked * given], dim=1)
        faults: Tensor = self.output(self.hidden(features).relu())
        # The first trait is trained to be the mark of a reply that answers nothing, whatever was asked.
        return faults + functional.pad(STRETCH * given[:, :1], (1, 0))

    def matches(self, states: list[Tensor], means: Tensor, questions: Tensor, answers: Tensor) -> Tensor:
        """How well each text's tokens are matched in the other, averaged by a few learned kinds of importance."""
        tokens = pad_sequence(states, batch_first=True)
        absent = -1e4 * (tokens == 0).all(2, keepdim=True)
        directions = functional.normalize(tokens - means[:, None], dim=2)
        shares = (self.importance(tokens) + absent).softmax(1)
        cosines = directions.index_select(0, questions) @ directions.index_select(0, answers).mT
        in_answer = (cosines + absent[answers].mT).amax(2, keepdim=True)
        in_question = (cosines + absent[questions]).amax(1, keepdim=True).mT
        return torch.cat([(in_answer * shares[questions]).sum(1), (in_question * shares[answers]).sum(1)], dim=1)
