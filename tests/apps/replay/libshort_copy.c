/* A preloaded library that makes each copy between buffers leave out its last four bytes.
 * A read by rows starts a byte late. */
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

__attribute__((visibility("default"))) cl_int
clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                        const size_t *buffer_origin, const size_t *host_origin,
                        const size_t *region, size_t buffer_row_pitch, size_t buffer_slice_pitch,
                        size_t host_row_pitch, size_t host_slice_pitch, void *ptr,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                        cl_event *event)
{
    __typeof__(clEnqueueReadBufferRect) *real;
    void *address = dlsym(RTLD_NEXT, "clEnqueueReadBufferRect");
    memcpy((void *)&real, (const void *)&address, sizeof real);
    const size_t late[] = {buffer_origin[0] + 1, buffer_origin[1], buffer_origin[2]};
    return real(command_queue, buffer, blocking_read, late, host_origin, region, buffer_row_pitch,
                buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr, num_events_in_wait_list,
                event_wait_list, event);
}
