"""Fine-tunes the encoder on WORK/examples. Run again, it goes on from its checkpoint."""

import argparse
import time
from collections.abc import Iterator
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from random import Random
from statistics import fmean

import torch
from batches import endless
from lessons import Lesson, class_lessons, on_topic_lessons
from model import LAYERS, Encoder, pretrained

SHARES = {"injection": 0.38, "outcome": 0.34, "on-topic": 0.28}
RATE, HEAD_RATE = 2e-4, 2e-3
LAYER_DECAY = 0.85
WARM_UP = 0.03
SAVES = 40
WORKERS = 2


def optimizer_for(model: Encoder) -> torch.optim.AdamW:
    """Lower layers move less; the parts that are new move most."""
    groups = [
        {"params": [*model.classes.parameters(), *model.glances.parameters(), model.openings], "peak": HEAD_RATE},
        {"params": list(model.relevance.parameters()), "peak": 2 * HEAD_RATE, "weight_decay": 0.1},
        {"params": [model.segments], "peak": HEAD_RATE / 2},
        {"params": [model.positions, *model.norm.parameters()], "peak": RATE * LAYER_DECAY**LAYERS},
    ]
    for depth, layer in enumerate(reversed(model.layers)):
        groups.append({"params": list(layer.parameters()), "peak": RATE * LAYER_DECAY**depth})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def lessons_for(model: Encoder, check: str, work: Path, worker: int, shuffler: Random) -> Iterator[Lesson]:
    examples = endless(work, check, slice(worker, None, WORKERS), shuffler)
    return on_topic_lessons(model, examples) if check == "on-topic" else class_lessons(model, check, examples)


def take_steps(model: Encoder, work: Path, worker: int, spent: "Synchronized[float]", budget: float) -> None:
    shuffler = Random(spent.value + worker)
    torch.manual_seed(shuffler.getrandbits(32))
    lessons = {check: lessons_for(model, check, work, worker, shuffler) for check in SHARES}
    costs = dict.fromkeys(SHARES, 0.0)
    losses: dict[str, list[float]] = {check: [] for check in SHARES}
    optimizer = optimizer_for(model)
    started = time.monotonic()
    while (progress := spent.value / budget) < 1:
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        check = min(SHARES, key=lambda name: costs[name] / SHARES[name])
        loss, cost = next(lessons[check])
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        costs[check] += cost
        losses[check] = [*losses[check][-23:], loss.item()]
        with spent.get_lock():
            before, spent.value = spent.value, spent.value + cost
        if (before + cost) * SAVES // budget > before * SAVES // budget:
            with spent.get_lock():
                save(model, spent.value, work)
            recent = "  ".join(f"{name} {fmean(values):.3f}" for name, values in losses.items() if values)
            print(f"{progress:4.0%}  {time.monotonic() - started:4.0f} s  {recent}", flush=True)


def save(model: Encoder, spent: float, work: Path) -> None:
    torch.save({"model": model.state_dict(), "spent": spent}, work / "checkpoint.partial")
    (work / "checkpoint.partial").replace(work / "checkpoint.pt")


def train(work: Path, budget: float) -> None:
    """Workers update one shared model without locks (Hogwild), so no two runs give quite the same weights."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = pretrained()
    processes = torch.multiprocessing.get_context("fork")
    spent = processes.Value("d", 0)
    if (work / "checkpoint.pt").exists():
        saved = torch.load(work / "checkpoint.pt")
        model.load_state_dict(saved["model"])
        spent.value = saved["spent"]
    model.share_memory()
    workers = [processes.Process(target=take_steps, args=(model, work, at, spent, budget)) for at in range(WORKERS)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode != 0 for worker in workers):
        raise SystemExit("A worker failed. Run this again to go on from the checkpoint.")
    save(model, spent.value, work)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("budget", type=float, help="the run's length, in tokens that go both forward and back")
    options = parser.parse_args()
    train(options.work, options.budget)
