"""PyOpenCL's arrays, for --python. A comment names the launch that its line makes."""
import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pyopencl.cltypes

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
program = cl.Program(queue.context, """
kernel void root(global float *out, global const float *in) {
    out[get_global_id(0)] = sqrt(in[get_global_id(0)]);
}""").build()
root = program.root


def größe(out, x):
    root(queue, (x.size,), (1,), out.data, x.data)  # root


host = np.arange(24, dtype=np.float32).reshape(4, 6)
host[2, 5] = -1
x = cla.to_device(queue, host)
y = cla.empty_like(x)
größe(y, x)  # caller
root(queue, (24,), (1,), y.reshape(2, 12).data, x.T.data)  # views
root(queue, (6,), (1,), y[0].data, x.data)  # part
vectors = cla.empty(queue, 6, cl.cltypes.float4)
root(queue, (24,), (1,), vectors.data, x.data)  # vectors
print(np.nansum((x + y).get()))  # sum
