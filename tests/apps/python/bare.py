"""One launch through ctypes, for interpreters that have no packages. Its arguments are printed."""
import ctypes
import sys

cl = ctypes.CDLL("libOpenCL.so.1")
word = ctypes.c_void_p


def create(function, *arguments):
    function.restype = word
    return word(function(*arguments, None))


platform, device = word(), word()
cl.clGetPlatformIDs(1, ctypes.byref(platform), None)
cl.clGetDeviceIDs(platform, word(0xffffffff), 1, ctypes.byref(device), None)
context = create(cl.clCreateContext, None, 1, ctypes.byref(device), None, None)
queue = create(cl.clCreateCommandQueue, context, device, None)
source = ctypes.c_char_p(b"kernel void nothing(void) {}")
program = create(cl.clCreateProgramWithSource, context, 1, ctypes.byref(source), None)
cl.clBuildProgram(program, 0, None, None, None, None)
kernel = create(cl.clCreateKernel, program, b"nothing")
one = ctypes.byref(ctypes.c_size_t(1))


def launch():
    yield cl.clEnqueueNDRangeKernel(queue, kernel, 1, None, one, one, 0, None, None)  # launch


def outer():
    return sum(launch())  # outer


print(outer(), cl.clFinish(queue), *sys.argv[1:])  # module
