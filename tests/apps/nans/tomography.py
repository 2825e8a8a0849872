"""usage: tomography.py clean|pixel|upload
Corrects, filters and sums eight frames. Pixel [41,77] of the sixth may be too dark, or a NaN."""
import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

SHAPE = 96, 128
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
program = cl.Program(queue.context, """
#define AT (get_global_id(1) * get_global_size(0) + get_global_id(0))
kernel void correct(global float *y, global const float *raw, global const float *dark, float gain)
{
    y[AT] = (raw[AT] - dark[AT]) / gain;
}
kernel void absorb(global float *out, global const float *y)
{
    out[AT] = -log(y[AT]);
}
kernel void accumulate(global float *sum, global const float *in)
{
    sum[AT] += in[AT] - 0.5f * in[AT ^ 1];
}""").build()
correct, absorb, accumulate = program.correct, program.absorb, program.accumulate

dark = cla.to_device(queue, np.full(SHAPE, 10, np.float32))
total = cla.to_device(queue, np.zeros(SHAPE, np.float32))
for number in range(8):
    frame = np.random.default_rng(number).integers(20, 100, SHAPE).astype(np.float32)
    if number == 5 and sys.argv[1] != "clean":
        frame[41, 77] = 9 if sys.argv[1] == "pixel" else np.nan
    raw = cla.to_device(queue, frame)
    y, out = cla.empty_like(raw), cla.empty_like(raw)
    correct(queue, SHAPE[::-1], (8, 8), y.data, raw.data, dark.data, np.float32(100))
    absorb(queue, SHAPE[::-1], (8, 8), out.data, y.data)
    accumulate(queue, SHAPE[::-1], (8, 8), total.data, out.data)
print(np.isnan(total.get()).sum())
