"""usage: changes.py SEED
Changes three buffers in random ways, and prints each change with what it left, as a host model has
it. The last launch is given all three."""
import json
import random
import sys

import numpy as np
import pyopencl as cl

COUNT = 20000  # floats: more than a chunk
choose = random.Random(int(sys.argv[1]))
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
program = cl.Program(queue.context, """
kernel void add(global float *x, int first, float step) { x[first + get_global_id(0)] += step; }
kernel void look(global float *a, global float *b, global float *c) {}""").build()
add = program.add
model = [np.arange(COUNT, dtype=np.float32) + n for n in range(3)]
buffers = [cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=x) for x in model]
watched = [0, 16383, 16384, choose.randrange(COUNT)]


def report(by, n):
    print(json.dumps({"by": by, "buffer": n, "hash": hash(model[n].tobytes()),
                      "min": float(np.nanmin(model[n])), "max": float(np.nanmax(model[n])),
                      "nan": int(np.isnan(model[n]).sum()),
                      "values": {i: float(model[n][i]) for i in watched}}))


for n in range(3):
    report("upload", n)
for _ in range(60):
    n, by = choose.randrange(3), choose.choice(["launch", "upload", "copy", "fill", "host", "rows"])
    first = choose.choice([0, 16000, choose.randrange(COUNT - 1000)])
    size = choose.choice([1, 1000, COUNT - first])
    part, value = slice(first, first + size), np.float32(choose.randrange(-3, 3))
    if by == "launch":
        add(queue, (size,), (1,), buffers[n], np.int32(first), value)
        model[n][part] += value
    elif by == "upload":
        model[n][part] = np.nan if size == 1 else np.arange(size) * value + 0
        cl.enqueue_copy(queue, buffers[n], model[n][part], device_offset=4 * first)
    elif by == "copy":
        start = choose.randrange(COUNT - size + 1)
        cl.enqueue_copy(queue, buffers[n], buffers[n - 1], byte_count=4 * size,
                        src_offset=4 * start, dest_offset=4 * first)
        model[n][part] = model[n - 1][start:start + size]
    elif by == "fill":
        cl.enqueue_fill_buffer(queue, buffers[n], value, 4 * first, 4 * size)
        model[n][part] = value
    elif by == "rows":
        rows = np.arange(600, dtype=np.float32).reshape(200, 3) + value
        cl.enqueue_copy(queue, buffers[n], rows, buffer_origin=(4 * 82, 0), host_origin=(0, 0),
                        region=(12, 200), buffer_pitches=(400,), host_pitches=(12,))
        model[n].reshape(200, 100)[:, 82:85] = rows
    else:
        mapped, _ = cl.enqueue_map_buffer(queue, buffers[n], cl.map_flags.WRITE, 4 * first, size,
                                          np.float32)
        mapped[0] = model[n][first] = value
        mapped.base.release(queue)
    report("upload" if by == "rows" else by, n)
program.look(queue, (1,), (1,), *buffers).wait()
