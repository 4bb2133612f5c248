"""Fine-tunes the encoder in one pass over WORK/examples.jsonl. Run again, it goes on from its checkpoint."""

import argparse
import time
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

import torch
from batches import Example, batches, read_examples, tensors
from model import LAYERS, Encoder, pretrained
from shipped import load_shipped
from torch import Tensor
from torch.nn import functional

BASE = "sentence-transformers/all-MiniLM-L6-v2"
UNKNOWN, SEPARATOR = 100, 102
RATE, RATE_FROM_SHIPPED = 1.8e-4, 1.3e-4
LAYER_DECAY = 0.85
SMOOTHING = 0.02
"""About the share of wrong labels."""
TOKEN_DROPOUT = 0.08
WARM_UP = 0.03
SAVE_EVERY = 200
WORKERS = 2
ANCHOR = 1.0
"""How strongly sentence embeddings are held to the base model's, which has seen far more subjects than this data."""
HAS_BFLOAT16 = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
"""Emulated, it is slower than float32."""
COLUMNS = {"injection": slice(0, 1), "outcome": slice(1, 4)}


def label_loss(logits: Tensor, examples: list[Example]) -> Tensor:
    """Summed over the examples. A single logit is the log-odds of label 1."""
    scores = functional.pad(logits, (1, 0)) if logits.shape[1] == 1 else logits
    labels = torch.tensor([example.label for example in examples], dtype=torch.long)
    return functional.cross_entropy(scores, labels, reduction="sum", label_smoothing=SMOOTHING)


def encode(model: Encoder, ids: Tensor, segments: Tensor, mean: bool) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
        return model.forward(ids, segments, mean)


def classes_loss(model: Encoder, batch: list[Example]) -> Tensor:
    ids, segments = tensors([example.texts[0] for example in batch])
    logits = model.heads.classes(encode(model, with_dropout(ids, batch), segments, mean=False))
    total = torch.zeros(())
    for task, columns in COLUMNS.items():
        rows = [index for index, example in enumerate(batch) if example.task == task]
        total = total + label_loss(logits[rows, columns], [batch[index] for index in rows])
    return total / len(batch)


def on_topic_loss(model: Encoder, base: Encoder, batch: list[Example]) -> Tensor:
    states = []
    drift = torch.zeros(())
    for side in (0, 1):
        ids, segments = tensors([example.texts[side] for example in batch])
        states.append(encode(model, ids, segments, mean=True))
        half = (len(batch) + 1) // 2
        with torch.no_grad():
            original = encode(base, ids[:half], segments[:half], mean=True)
        drift = drift + (1 - functional.cosine_similarity(states[side][:half], original)).mean()
    logits = model.heads.on_topic(states[0], states[1], torch.tensor([example.figures for example in batch]))
    return label_loss(logits, batch) / len(batch) + ANCHOR * drift


def with_dropout(ids: Tensor, batch: list[Example]) -> Tensor:
    """Hides a few tokens of injection passages. In an output or a terse answer, one token can be the whole label."""
    allowed = torch.tensor([example.task == "injection" for example in batch])[:, None] & (ids > SEPARATOR)
    return ids.masked_fill(allowed & (torch.rand(ids.shape) < TOKEN_DROPOUT), UNKNOWN)


def optimizer_for(model: Encoder, rate: float) -> torch.optim.AdamW:
    """Lower layers move less; the parts that are new move most."""
    groups = [
        {"params": [*model.heads.parameters(), model.openings, model.segments], "peak": 8 * rate},
        {"params": [model.positions, *model.norm.parameters()], "peak": rate * LAYER_DECAY**LAYERS},
    ]
    for depth, layer in enumerate(reversed(model.layers)):
        groups.append({"params": list(layer.parameters()), "peak": rate * LAYER_DECAY**depth})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def take_steps(model: Encoder, steps: list[list[Example]], done: "Synchronized[int]", rate: float, work: Path) -> None:
    base = pretrained(BASE).to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
    optimizer = optimizer_for(model, rate)
    started = time.monotonic()
    losses: list[float] = []
    while True:
        with done.get_lock():
            step = done.value = done.value + 1
        if step > len(steps):
            return
        progress = step / (len(steps) + 1)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        batch = steps[step - 1]
        loss = on_topic_loss(model, base, batch) if batch[0].task == "on-topic" else classes_loss(model, batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses = [*losses[-100:], loss.item()]
        if step % SAVE_EVERY == 0:
            save(model, step, work)
            elapsed = time.monotonic() - started
            print(f"step {step}/{len(steps)}  loss {sum(losses) / len(losses):.3f}  {elapsed:.0f} s", flush=True)


def save(model: Encoder, step: int, work: Path) -> None:
    torch.save({"model": model.state_dict(), "step": step}, work / "checkpoint.partial")
    (work / "checkpoint.partial").replace(work / "checkpoint.pt")


def train(work: Path, from_shipped: bool) -> None:
    """Workers update one shared model without locks (Hogwild), so no two runs give quite the same weights."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = pretrained(BASE)
    if from_shipped:
        load_shipped(model)
    processes = torch.multiprocessing.get_context("fork")
    done = processes.Value("i", 0)
    if (work / "checkpoint.pt").exists():
        saved = torch.load(work / "checkpoint.pt")
        model.load_state_dict(saved["model"])
        done.value = saved["step"]
    steps = batches(read_examples(work / "examples.jsonl"))
    arguments = (model.share_memory(), steps, done, RATE_FROM_SHIPPED if from_shipped else RATE, work)
    workers = [processes.Process(target=take_steps, args=arguments) for _ in range(WORKERS)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode != 0 for worker in workers):
        raise SystemExit("A worker failed. Run this again to go on from the checkpoint.")
    save(model, len(steps), work)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--start", choices=["base", "shipped"], default="base", help="the weights to begin with")
    options = parser.parse_args()
    train(options.work, options.start == "shipped")
