#!/usr/bin/env python3
"""Times a training step of GPT-2 small: 8 by 512 tokens, bf16, fused AdamW.

For each line of input, it takes a few steps and prints their median seconds, so that several
processes can take turns on one GPU. With --profiler, it runs under torch.profiler. With
--floor, it checks that timed_cuda.c was preloaded to some effect.
"""
import ctypes
import os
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
    return step


def median_seconds(step, count=7):
    seconds = []
    step()
    for _ in range(count):
        start = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main():
    step = make_step()
    if "--profiler" in sys.argv:
        profiler = torch.profiler.profile()
        profiler.start()
    for _ in sys.stdin:
        seconds = median_seconds(step)
        if "--floor" in sys.argv and not ctypes.CDLL(None).timed_cuda_commands():
            sys.exit("timed_cuda saw no launch")
        torch.cuda.empty_cache()
        print(seconds, flush=True)
    os._exit(0)  # the profiler would take long to sort its events


if __name__ == "__main__":
    main()
