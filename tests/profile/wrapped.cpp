// Uploads the same bytes twice, through the templates of what looks like an installed library.
#include <CL/cl.h>

namespace library
{
template <typename T> void send(cl_command_queue queue, cl_mem buffer, T value);
}

int main()
{
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4, nullptr, nullptr);
    for (int i = 0; i < 2; i++)
        library::send(queue, buffer, 1);
}

#line 1 "/usr/include/library.hpp"
namespace library
{
template <typename T> struct sender {
    cl_command_queue queue;
    cl_mem buffer;
    void operator<<(T value)
    {
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr);
    }
};

// Each call takes a path of its own.
template <typename T> void send(cl_command_queue queue, cl_mem buffer, T value)
{
    static int calls;
    if (calls++ == 0)
        sender<T>{queue, buffer} << value;
    else
        sender<const T &>{queue, buffer} << value;
}
} // namespace library
