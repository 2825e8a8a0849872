"""usage: root_of_negative.py STALE [clean]
A bf16 loop whose fourth step takes the root of a negative number, at [5,77]. STALE says how NaNs
got into PyTorch's pool before: none, full, upload, ints or computed."""
import sys

import torch

SHAPE = 64, 512
bf16 = {"device": "cuda", "dtype": torch.bfloat16}
torch.manual_seed(0)
weight = torch.randn(512, 512, **bf16) / 23
mask = torch.full(SHAPE, float("-inf"), **bf16).triu(1)
stale = [{"none": lambda: None,
          "full": lambda: torch.full(SHAPE, float("nan"), **bf16),
          "upload": lambda: torch.full(SHAPE, float("nan"), dtype=torch.bfloat16).cuda(),
          "ints": lambda: torch.full(SHAPE, 0x7fff, device="cuda", dtype=torch.int16),
          "computed": lambda: torch.full(SHAPE, -1, **bf16).log_()}[sys.argv[1]]()
         for _ in range(24)]
del stale

for step in range(6):
    x = torch.rand(SHAPE, **bf16)
    y = (x @ weight).abs() + (x + mask).softmax(-1)
    y += x.masked_fill(mask < 0, float("-inf")).mul(2).softmax(-1)
    if step == 3 and len(sys.argv) == 2:
        y[5, 77] = -0.01
    root = torch.sqrt(y)  # the root
    loss = root.mean()
    print(step, loss.item())
    del x, y, root, loss
