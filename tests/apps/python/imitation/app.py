"""Launches on the imitation's arrays. A signal arrives while the last one is being labelled."""
import signal
import sys

import cupy
import pyopencl as cl

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
kernel = cl.Program(queue.context, "kernel void clear(global float *x) { *x = 0; }").build().clear
pool = cl.SVMAllocation(queue.context, 4096, 0, cl.svm_mem_flags.READ_WRITE)


def launch():
    kernel(queue, (1,), (1,), pool)


class Interrupting:
    @property
    def ptr(self):
        signal.raise_signal(signal.SIGUSR1)


whole = cupy.array(pool.svm_ptr, (24,))
launch()
view = cupy.array(pool.svm_ptr, (4, 6), whole)
launch()
part = cupy.array(pool.svm_ptr, (2,), whole)
launch()
del whole, view, part
launch()
signal.signal(signal.SIGUSR1, lambda *_: sys.exit(5))
last = cupy.array(pool.svm_ptr, (24,))
last.data = Interrupting()
launch()
print("the exception was lost")
