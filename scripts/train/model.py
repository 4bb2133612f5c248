"""The encoder and its heads, step for step as lib/model/kernel.as runs them."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

WIDTH, INNER, HEADS, LAYERS, MAX_TOKENS, VOCABULARY = 384, 1536, 12, 6, 144, 30522
CLS = 101
OPENINGS = 5
"""Ids below this open an input and name its question; 0 is padding."""
SEGMENTS = 6
TRAITS, HIDDEN, FIGURES = 11, 48, 5


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.attention_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.widen = nn.Linear(WIDTH, INNER)
        self.narrow = nn.Linear(INNER, WIDTH)
        self.output_norm = nn.LayerNorm(WIDTH, eps=1e-12)

    def forward(self, state: Tensor, mask: Tensor, rows: int) -> Tensor:
        """The next state of the first `rows` tokens."""
        query, key, value = self.qkv(state).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # Written out, because the backward pass of PyTorch's fused attention is several times slower on a CPU.
        scores = (query[:, :, :rows] * (WIDTH / HEADS) ** -0.5) @ key.transpose(-1, -2)
        context = (scores + mask.to(scores.dtype)).softmax(-1) @ value
        state = self.attention_norm(state[:, :rows] + self.merge(context.transpose(1, 2).flatten(2)))
        result: Tensor = self.output_norm(state + self.narrow(functional.gelu(self.widen(state))))
        return result


class Heads(nn.Module):
    """lib/model/heads.ts reads these layers in this order."""

    def __init__(self) -> None:
        super().__init__()
        self.classes = nn.Linear(WIDTH, 4)
        self.question_traits = nn.Linear(WIDTH, TRAITS)
        self.answer_traits = nn.Linear(WIDTH, TRAITS)
        self.hidden = nn.Linear(FIGURES + 3 * TRAITS, HIDDEN)
        self.relevance = nn.Linear(HIDDEN, 1)
        # One hidden unit starts as the cosine, so that training begins from what the base model knows.
        with torch.no_grad():
            self.hidden.weight[0] = torch.eye(FIGURES + 3 * TRAITS)[0]
            self.hidden.bias[0], self.relevance.weight[0, 0], self.relevance.bias[0] = 0.5, 2.5, -4

    def on_topic(self, question: Tensor, answer: Tensor, figures: Tensor) -> Tensor:
        cosine = functional.cosine_similarity(question, answer)[:, None]
        asked, given = self.question_traits(question), self.answer_traits(answer)
        features = torch.cat([4 * cosine, figures, asked, given, asked * given], dim=1)
        logits: Tensor = self.relevance(self.hidden(features).relu())
        return logits


class Encoder(nn.Module):
    words: Tensor

    def __init__(self) -> None:
        super().__init__()
        # Word embeddings stay as pretrained, so that a word unseen in training still lies beside its synonyms.
        self.register_buffer("words", torch.zeros(VOCABULARY, WIDTH))
        self.openings = nn.Parameter(torch.zeros(OPENINGS, WIDTH))
        self.positions = nn.Parameter(torch.zeros(MAX_TOKENS, WIDTH))
        self.segments = nn.Parameter(torch.zeros(SEGMENTS, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.heads = Heads()

    def forward(self, ids: Tensor, segments: Tensor, mean: bool) -> Tensor:
        """The mean of the tokens' final states, or else the first token's."""
        words = torch.cat([self.openings[ids[:, :1]], self.words[ids[:, 1:]]], dim=1)
        state = self.norm(words + self.positions[: ids.shape[1]] + functional.embedding(segments, self.segments))
        mask = (ids == 0)[:, None, None, :] * -1e4
        pooled = ids.shape[1] if mean else 1
        for index, layer in enumerate(self.layers):
            state = layer(state, mask, pooled if index == LAYERS - 1 else ids.shape[1])
        present = (ids[:, :pooled, None] != 0).float()
        result: Tensor = (state * present).sum(1) / present.sum(1)
        return result


def pretrained(name: str) -> Encoder:
    base = {k.removeprefix("bert."): v for k, v in load_file(hf_hub_download(name, "model.safetensors")).items()}
    model = Encoder()
    words = base["embeddings.word_embeddings.weight"]
    state = model.state_dict() | {
        "words": words,
        "openings": words[CLS].repeat(OPENINGS, 1),
        "positions": base["embeddings.position_embeddings.weight"][:MAX_TOKENS],
        "segments": base["embeddings.token_type_embeddings.weight"][[0] * SEGMENTS],
    }
    parts = {
        "qkv": [f"attention.self.{part}" for part in ("query", "key", "value")],
        "merge": ["attention.output.dense"],
        "attention_norm": ["attention.output.LayerNorm"],
        "widen": ["intermediate.dense"],
        "narrow": ["output.dense"],
        "output_norm": ["output.LayerNorm"],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
        for layer in range(LAYERS):
            for ours, theirs in parts.items():
                tensors = [base[f"encoder.layer.{layer}.{part}.{kind}"] for part in theirs]
                state[f"layers.{layer}.{ours}.{kind}"] = torch.cat(tensors)
    model.load_state_dict(state)
    return model


def trained(checkpoint: Path) -> Encoder:
    model = Encoder()
    model.load_state_dict(torch.load(checkpoint)["model"])
    return model
