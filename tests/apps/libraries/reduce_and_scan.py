"""PyOpenCL's reductions and scans, checked against NumPy."""
import numpy
import pyopencl
import pyopencl.array
import pyopencl.scan

context = pyopencl.Context(pyopencl.get_platforms()[0].get_devices()[:1])
queue = pyopencl.CommandQueue(context)
host = numpy.random.default_rng(1).integers(0, 100, 20000, dtype=numpy.int32)
values = pyopencl.array.to_device(queue, host)

total = pyopencl.array.sum(values).get()
largest = pyopencl.array.max(values).get()
pyopencl.scan.InclusiveScanKernel(context, numpy.int32, "a+b", neutral="0")(values)

assert (total, largest) == (host.sum(), host.max())
assert (values.get() == host.cumsum()).all()
print(total, largest)
