"""usage: compiled.py default | reduce-overhead | jax

Small training loops that a compiler builds: torch.compile in a mode, or JAX. The last two run
graphs. Each prints its result. A first run also tunes, so compare only runs with a warm cache.
"""
import os
import sys

STEPS = 5


def compiled(mode):
    import torch
    from torch import nn
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(128, 256), nn.GELU(), nn.LayerNorm(256), nn.Linear(256, 64),
                          nn.Softmax(-1), nn.Linear(64, 8)).cuda()
    optimizer = torch.optim.SGD(model.parameters(), 0.1, fused=True)
    loss_of = torch.compile(lambda batch: model(batch).square().mean(), mode=mode)
    batch = torch.randn(64, 128, device="cuda")
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss = loss_of(batch)
        loss.backward()
        optimizer.step()
    return loss.item()


def jax():
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    os.environ["XLA_FLAGS"] = "--xla_gpu_autotune_level=0"  # it tunes by the clock
    import jax
    keys = jax.random.split(jax.random.key(0), 4)
    batch, *weights = (jax.random.normal(key, (128, 128)) / 11 for key in keys)

    def loss_of(weights):
        layer = batch
        for weight in weights:
            layer = jax.nn.gelu(jax.nn.standardize(layer @ weight))
        return -jax.nn.log_softmax(layer).diagonal().mean()

    @jax.jit
    def step(weights):
        loss, slopes = jax.value_and_grad(loss_of)(weights)
        return loss, [weight - 0.1 * slope for weight, slope in zip(weights, slopes, strict=True)]

    for _ in range(STEPS):
        loss, weights = step(weights)
    return float(loss)


if __name__ == "__main__":
    print("result", jax() if sys.argv[1] == "jax" else compiled(sys.argv[1]))
