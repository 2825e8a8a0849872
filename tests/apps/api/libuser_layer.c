/* A user's own loader layer, which reports each clCreateBuffer, each build, and the bytes that
 * pass between the host and a buffer. It also gives a runtime cl_khr_gl_sharing, with a buffer of
 * four ints that "OpenGL" fills with the number of each frame. */
#include <CL/cl_layer.h>
#include <stdio.h>

static cl_icd_dispatch next, ours;

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *status)
{
    fputs("layer saw clCreateBuffer\n", stderr);
    return next.clCreateBuffer(context, flags, size, host, status);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    fputs("layer saw clBuildProgram\n", stderr);
    return next.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *host, cl_uint count, const cl_event *waits,
                           cl_event *event)
{
    fprintf(stderr, "layer wrote %zu\n", size);
    return next.clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, host, count, waits,
                                     event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *host, cl_uint count, const cl_event *waits,
                          cl_event *event)
{
    fprintf(stderr, "layer read %zu\n", size);
    return next.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, count, waits,
                                    event);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, cl_uint count, const cl_event *waits,
                        cl_event *event, cl_int *status)
{
    fprintf(stderr, "layer mapped %zu\n", size);
    return next.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, count, waits,
                                   event, status);
}

static cl_mem create_from_gl(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status)
{
    (void)name;
    return next.clCreateBuffer(context, flags, 4 * sizeof(cl_int), NULL, status);
}

static cl_int acquire(cl_command_queue queue, cl_uint objects, const cl_mem *buffers, cl_uint count,
                      const cl_event *waits, cl_event *event)
{
    static cl_int frame;
    (void)objects;
    frame++;
    return next.clEnqueueFillBuffer(queue, buffers[0], &frame, sizeof frame, 0, 4 * sizeof frame,
                                    count, waits, event);
}

static cl_int release(cl_command_queue queue, cl_uint objects, const cl_mem *buffers, cl_uint count,
                      const cl_event *waits, cl_event *event)
{
    (void)objects, (void)buffers;
    return next.clEnqueueMarkerWithWaitList(queue, count, waits, event);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof(cl_layer_api_version))
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret)
        *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    *num_entries_ret = sizeof(ours) / sizeof(void *);
    if (num_entries < *num_entries_ret)
        return CL_INVALID_VALUE;
    next = *target_dispatch;
    ours.clCreateBuffer = create_buffer;
    ours.clBuildProgram = build;
    ours.clEnqueueWriteBuffer = write_buffer;
    ours.clEnqueueReadBuffer = read_buffer;
    ours.clEnqueueMapBuffer = map_buffer;
    ours.clCreateFromGLBuffer = create_from_gl;
    ours.clEnqueueAcquireGLObjects = acquire;
    ours.clEnqueueReleaseGLObjects = release;
    *layer_dispatch_ret = &ours;
    return CL_SUCCESS;
}
