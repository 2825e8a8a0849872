"""usage: processes.py loader | shared | ranks

PyTorch in several processes: a data loader's forked workers, a tensor that two processes share on
the GPU, and a job for `torchrun`. Each prints its result.
"""
import sys

import torch
from torch import distributed, multiprocessing, nn


def train(model, batches):
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    for batch in batches:
        optimizer.zero_grad()
        loss = model(batch.cuda(non_blocking=True)).square().mean()
        loss.backward()
        optimizer.step()
    return loss.item()


def loader():
    model = nn.Linear(32, 8).cuda()
    batches = torch.utils.data.DataLoader(torch.randn(64, 32), 16, num_workers=2, pin_memory=True,
                                          multiprocessing_context="fork")
    return [train(model, batches) for _ in range(2)]


def triple(tensor):
    tensor.mul_(3)
    torch.cuda.synchronize()


def shared():
    tensor = torch.arange(1024.0, device="cuda").add_(1)
    child = multiprocessing.get_context("spawn").Process(target=triple, args=(tensor,))
    child.start()
    child.join()
    return child.exitcode, tensor.add_(1).sum().item()


def ranks():
    distributed.init_process_group("gloo")  # NCCL refuses two ranks on one GPU
    model = nn.parallel.DistributedDataParallel(nn.Linear(32, 8).cuda())
    train(model, torch.randn(3, 16, 32) * (1 + distributed.get_rank()))
    distributed.destroy_process_group()
    return model.module.weight.sum().item()


if __name__ == "__main__":
    torch.manual_seed(0)
    sys.stdout.write(f"result {globals()[sys.argv[1]]()}\n")
