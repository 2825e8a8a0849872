"""One launch for each kind of argument, on plain buffers."""
import numpy as np
import pyopencl as cl

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
context = queue.context
program = cl.Program(context, """
typedef struct { float mass; char kind; int2 cell; } body;
kernel void axpy(global float *y, global const float *x, float alpha, local int *unused) {
    y[get_global_id(0)] += alpha * x[get_global_id(0)];
}
kernel void split(global int *low, global uchar *high, global const int *whole, int2 shift) {
    low[get_global_id(0)] = whole[get_global_id(0)] % 256 + shift.x;
    high[get_global_id(0)] = whole[get_global_id(0)] / 256 + shift.y;
}
kernel void weigh(global body *bodies, read_only image2d_t picture, global void *raw) {
    bodies[get_global_id(0)].mass = read_imagef(picture, (int2)(get_global_id(0), 1)).y;
}
kernel void crash(global int *x, long index) { x[index] = 1; }
""").build(cache_dir=False)
COPY = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR


def buffer(values, dtype):
    return cl.Buffer(context, COPY, hostbuf=np.array(values, dtype))


y = buffer([1] * 8, np.float32)
axpy = program.axpy
for alpha in (0.5, 3):
    axpy(queue, (8,), (1,), y, buffer(range(8), np.float32), np.float32(alpha), cl.LocalMemory(4))
program.split(queue, (2,), (1,), buffer([0, 0], np.int32), buffer([0, 0], np.uint8),
              buffer([258, 1027], np.int32), np.array([10, 20], np.int32))
picture = cl.Image(context, COPY, cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT),
                   (3, 2), hostbuf=np.arange(24, dtype=np.float32))
program.weigh(queue, (3,), (1,), buffer([0] * 12, np.int32), picture, buffer([1, 2], np.uint16))
program.crash(queue, (1,), (1,), buffer([0], np.int32), np.int64(0))
queue.finish()
