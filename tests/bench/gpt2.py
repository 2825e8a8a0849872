#!/usr/bin/env python3
"""Prints the median seconds of a training step of GPT-2 small: 8 by 512 tokens, bf16, fused AdamW.
With --profiler, it then does so again under torch.profiler."""
import statistics
import sys
import time

import torch
import transformers


def make_step():
    torch.manual_seed(0)
    with torch.device("cuda"):
        model = transformers.GPT2LMHeadModel(transformers.GPT2Config()).train()
        tokens = torch.randint(model.config.vocab_size, (8, 512))
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    def step():
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(tokens, labels=tokens).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()
    for _ in range(3):
        step()
    return step


def median_seconds(step, count=15):
    seconds = []
    for _ in range(count):
        start = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main():
    step = make_step()
    print(median_seconds(step))
    if "--profiler" in sys.argv:
        with torch.profiler.profile():
            print(median_seconds(step))


if __name__ == "__main__":
    main()
