/* A preloaded library that makes each copy between buffers leave out its last four bytes. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

__attribute__((visibility("default"))) cl_int
clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                    size_t src_offset, size_t dst_offset, size_t size,
                    cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                    cl_event *event)
{
    __typeof__(clEnqueueCopyBuffer) *real;
    void *address = dlsym(RTLD_NEXT, "clEnqueueCopyBuffer");
    memcpy((void *)&real, (const void *)&address, sizeof real);
    return real(command_queue, src_buffer, dst_buffer, src_offset, dst_offset, size - 4,
                num_events_in_wait_list, event_wait_list, event);
}
