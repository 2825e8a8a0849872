// Throws through a frame that enqueued, and prints which library unwinds its exceptions.
#include <CL/cl.h>
#include <clcapture/markers.h>
#include <cstdio>
#include <dlfcn.h>
#include <stdexcept>

namespace physics
{
void step(cl_command_queue queue, cl_mem buffer)
{
    int value = 1;
    clcapture_mark("from C++");
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr);
    throw std::runtime_error("caught");
}
} // namespace physics

int main()
{
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    try {
        physics::step(clCreateCommandQueueWithProperties(context, device, nullptr, nullptr),
                      clCreateBuffer(context, CL_MEM_READ_WRITE, 4, nullptr, nullptr));
    } catch (const std::exception &error) {
        Dl_info unwinder;
        dladdr(dlsym(RTLD_DEFAULT, "_Unwind_RaiseException"), &unwinder);
        std::printf("%s %s\n", error.what(), unwinder.dli_fname);
    }
}
