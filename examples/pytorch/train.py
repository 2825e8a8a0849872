"""Two training steps of a small network, in bfloat16. It knows nothing of clcapture.

    clcapture -o run1 python3 train.py
    clcapture -o run2 python3 train.py --nudge 0.5
    cldiff run1 run2
"""
import argparse

import torch
from torch import nn


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--nudge", type=float, default=0, help="add this to one weight")
    nudge = parser.parse_args().nudge

    torch.manual_seed(0)
    head = nn.Linear(64, 4)
    model = nn.Sequential(nn.Linear(32, 64), nn.ReLU(), nn.Linear(64, 64), nn.LayerNorm(64), head)
    with torch.no_grad():
        head.weight[1, 3] += nudge
    model.cuda()
    batch, classes = torch.randn(16, 32).cuda(), torch.randint(4, (16,)).cuda()
    optimizer = torch.optim.Adam(model.parameters())
    for step in range(2):
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.bfloat16):
            loss = nn.functional.cross_entropy(model(batch), classes)
        loss.backward()
        optimizer.step()
        print(f"step {step}: loss {loss.item():.6f}")


if __name__ == "__main__":
    main()
