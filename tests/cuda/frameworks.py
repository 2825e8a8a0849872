"""usage: frameworks.py transformer | convolution | triton | cupy

Small workloads of real libraries. Each prints its result, and how many kernels CUPTI saw.
"""
import os
import sys

import torch
from torch import nn


def train(model, batch):
    model, batch = model.cuda(), batch.cuda()
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    for _ in range(2):
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(batch).float().square().mean()
        loss.backward()
        optimizer.step()
    return loss.item()


def transformer():
    layer = nn.TransformerEncoderLayer(128, 2, 256, batch_first=True, norm_first=True)
    return train(layer, torch.randn(4, 64, 128))


def convolution():
    torch.backends.cudnn.deterministic = True
    layers = (nn.Conv2d(3, 16, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(2),
              nn.Conv2d(16, 32, 3), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(32, 8))
    return train(nn.Sequential(*layers), torch.randn(8, 3, 32, 32))


def triton():
    from triton_kernel import double
    x = torch.arange(4096.0, device="cuda")
    double[(16,)](x, 256)
    return x.sum().item()


def cupy():
    import cupy as cp
    cp.random.seed(1)
    a = cp.random.rand(128, 128, dtype=cp.float32) + 128 * cp.eye(128, dtype=cp.float32)
    return float(abs(cp.fft.fft2(cp.linalg.solve(a, a @ a))).sum())


torch.manual_seed(0)
# CUPTI takes one subscriber, and table.py brings its own to the run that is not captured.
if "CUDA_INJECTION64_PATH" in os.environ:
    print("result", globals()[sys.argv[1]]())
    sys.exit()
with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
    print("result", globals()[sys.argv[1]]())
    torch.cuda.synchronize()
print("kernels", sum(event.device_type.name == "CUDA"
                     and not event.name.startswith(("Mem", "clcapture_"))
                     for event in profile.events()))
