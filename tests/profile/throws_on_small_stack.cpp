// Throws from a callback, through the driver and capture, on a thread with a small stack.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <cstdio>
#include <pthread.h>

static void *work(void *context)
{
    for (int round = 0; round < 3; round++) {
        cl_mem buffer = clCreateBuffer(static_cast<cl_context>(context), 0, 4, nullptr, nullptr);
        clSetMemObjectDestructorCallback(buffer, [](cl_mem, void *) { throw 7; }, nullptr);
        try {
            clReleaseMemObject(buffer);
        } catch (int value) {
            std::printf("%d", value);
        }
    }
    return nullptr;
}

int main()
{
    cl_context context = clCreateContextFromType(nullptr, CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 16 << 10);
    return pthread_create(&thread, &attributes, work, context) || pthread_join(thread, nullptr);
}
