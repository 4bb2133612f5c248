"""The encoder, step for step as lib/model/kernel.as runs it, and its heads."""

from pathlib import Path

import torch
from batches import Batch
from huggingface_hub import hf_hub_download
from relevance import Relevance
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

BASE, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH, INNER, HEADS, LAYERS, MAX_TOKENS, VOCABULARY = 384, 1536, 12, 6, 144, 30522
CLS = 101
OPENINGS = 4
"""Ids below this open an input and name its question; 0 is padding."""
SEGMENTS = 6
GLANCES = 3
"""After each of this many first layers, a head guesses the last one's verdict on injection."""
HAS_BFLOAT16 = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
"""Emulated, it is slower than float32."""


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
        context = (scores + mask[:, :, :rows].to(scores.dtype)).softmax(-1) @ value
        state = self.attention_norm(state[:, :rows] + self.merge(context.transpose(1, 2).flatten(2)))
        result: Tensor = self.output_norm(state + self.narrow(functional.gelu(self.widen(state))))
        return result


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
        self.classes = nn.Linear(WIDTH, 4)
        """Injection, then success, nothing-found and error."""
        self.glances = nn.Linear(WIDTH, GLANCES)
        self.relevance = Relevance(WIDTH)

    def forward(self, batch: Batch, rows: int) -> list[Tensor]:
        """The states after each layer. After the last, only those of each row's first tokens."""
        ids, segments, positions, owners = batch
        opening = functional.embedding(ids.clamp(max=OPENINGS - 1), self.openings)
        words = torch.where(ids[..., None] < OPENINGS, opening, self.words[ids])
        places = functional.embedding(positions, self.positions) + functional.embedding(segments, self.segments)
        states: list[Tensor] = [self.norm(words + places)]
        mask = (owners[:, None, :, None] != owners[:, None, None, :]) * -1e4
        for index, layer in enumerate(self.layers):
            states.append(layer(states[-1], mask, rows if index == LAYERS - 1 else ids.shape[1]))
        return states[1:]

    def verdicts(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The log-odds of the classes and of the glances, for a batch with a row for each text."""
        states = self.forward(batch, 1)
        present = (batch.owners >= 0).float()
        shares = (present / present.sum(1, keepdim=True))[:, None]
        with torch.autocast("cpu", enabled=False):
            early_means = torch.cat([shares @ state.float() for state in states[:GLANCES]], dim=1)
            return self.classes(states[-1][:, 0].float()), self.glances(early_means).diagonal(dim1=1, dim2=2)

    def states(self, batch: Batch) -> list[Tensor]:
        """The tokens' states of each text."""
        owners, order = batch.owners.flatten().sort(stable=True)
        tokens = self.forward(batch, batch.ids.shape[1])[-1].flatten(0, 1).float().index_select(0, order[owners >= 0])
        return list(torch.split(tokens, owners[owners >= 0].bincount().tolist()))


def fast_arithmetic() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16)


def means(states: list[Tensor]) -> Tensor:
    return torch.stack([tokens.mean(0) for tokens in states])


def base_file(name: str) -> str:
    return hf_hub_download(BASE, name, revision=REVISION)


def pretrained() -> Encoder:
    base = load_file(base_file("model.safetensors"))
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
