"""usage: libraries.py gpt2 [STEPS] | batched | collective

Real libraries whose memory is hard to follow. Each prints its result.
"""
import os
import sys

import torch


def gpt2(steps=3):
    from transformers import GPT2Config, GPT2LMHeadModel
    with torch.device("cuda"):
        model = GPT2LMHeadModel(GPT2Config())
        tokens = torch.randint(50257, (8, 512))
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    for _ in range(int(steps)):
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(tokens, labels=tokens).loss
        loss.backward()
        optimizer.step()
    return round(loss.item(), 2)


def batched():
    """These take tables of pointers, which other kernels write or the host uploads."""
    a = torch.randn(600, 32, 32, device="cuda") + 32 * torch.eye(32, device="cuda")
    for _ in range(4):
        lower = torch.linalg.cholesky(a @ a.mT)
        a = a + torch.linalg.solve_triangular(lower, torch.linalg.inv(a), upper=False)
    return a.sum().item()


def collective():
    import torch.distributed as dist
    dist.init_process_group("nccl", store=dist.HashStore(), rank=0, world_size=1)
    x = torch.arange(1 << 20, device="cuda").float() * 2
    y = torch.empty_like(x)
    dist.all_reduce(x)
    # With one rank, only sending and receiving launches a kernel.
    for request in dist.batch_isend_irecv([dist.P2POp(dist.isend, x, 0),
                                           dist.P2POp(dist.irecv, y, 0)]):
        request.wait()
    total = (y * 2).sum().item()
    dist.destroy_process_group()
    return total


os.environ.setdefault("NCCL_SOCKET_IFNAME", "lo")
torch.manual_seed(0)
print("result", globals()[sys.argv[1]](*sys.argv[2:]))
