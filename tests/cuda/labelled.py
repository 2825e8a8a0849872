"""usage: labelled.py train | fast_path | triton | compile | graph | cupy | topk SEED

Workloads for --python. A comment names the launches that its line makes.
"""
import sys


def train():
    import torch
    torch.manual_seed(0)
    layer = torch.nn.TransformerEncoderLayer(128, 2, 256, batch_first=True).cuda()
    batch = torch.randn(4, 64, 128, device="cuda")
    for options in ({"fused": True}, {"foreach": True}):
        optimizer = torch.optim.AdamW(layer.parameters(), **options)
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.bfloat16):
            out = layer(batch)  # layer
        y = out.bfloat16().reshape(64, 512).abs() + 1
        root = y.sqrt()  # sqrt
        wide = root.t()[::2] * 2  # view
        loss = wide.float().mean(dim=0).sum()
        loss.backward()
        optimizer.step()  # step
    return loss.item()


def fast_path():
    """PyTorch leaves this path when a dispatch mode or a function mode is on."""
    import torch
    torch.manual_seed(0)
    layer = torch.nn.TransformerEncoderLayer(128, 2, 256, batch_first=True).cuda().eval()
    with torch.inference_mode():
        return layer(torch.randn(4, 64, 128, device="cuda")).sum().item()  # inference


def triton():
    import torch
    from triton_kernel import double
    x = torch.arange(4096.0, device="cuda").view(16, 256)
    double[(16,)](x, 256)  # triton
    return x.sum().item()


def compile():
    import torch
    torch.manual_seed(0)
    x = torch.rand(32, 48, device="cuda", requires_grad=True)
    # Timing the variants of a kernel would launch each an uncertain number of times.
    function = torch.compile(lambda x: (x.sin() + 2).sqrt() * x,  # compiled
                             fullgraph=True, options={"triton.autotune_pointwise": False})
    y = function(x)
    y.sum().backward()
    return x.grad.sum().item()


def graph():
    import torch
    x = torch.full((8, 16), 4.0, device="cuda")
    recording = torch.cuda.CUDAGraph()
    with torch.cuda.graph(recording):
        y = x.sqrt()  # captured
    recording.replay()
    with torch.profiler.profile(record_shapes=True) as profile:
        total = y.sum().item()
    return total, [event.input_shapes for event in profile.events() if event.name == "aten::sum"]


def cupy():
    import cupy as cp
    import numpy as np
    a = cp.asarray(np.arange(24, dtype=np.float32)).reshape(4, 6)
    transposed = a.T
    b = cp.sqrt(a)  # ufunc
    c = b @ transposed  # product
    d = cp.linalg.inv(c + cp.eye(4, dtype=cp.float32))  # inverse
    return float(d.astype(cp.float64).sum())


def topk(seed):
    """One of its kernels copies what it finds in a new workspace."""
    import torch
    torch.manual_seed(int(seed))
    torch.randint(1 << 30, (250000,), dtype=torch.int32).cuda()
    torch.manual_seed(0)
    return torch.topk(torch.randn(8, 20000).cuda(), 10)[1].cpu().sum().item()


print("result", globals()[sys.argv[1]](*sys.argv[2:]))
