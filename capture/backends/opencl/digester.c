/* The kernel that digests chunks on the device, and what it needs there. */
#include "capture/backends/opencl/digest.h"
#include "capture/backends/opencl/objects/query.h"
#include "capture/backends/opencl/programs/program.h"
#include "capture/backends/opencl/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

enum {
    MAX_GROUP_SIZE = 256
};

struct opencl_digester {
    struct digester digester;
    cl_kernel kernel;
    size_t group_size;
    cl_mem digests;
    struct mapped pinned;
};

static const char digest_source[] = DIGEST_SOURCE
    "kernel void digest(global const uchar *data, ulong size, ulong first, ulong4 key,\n"
    "                   global ulong2 *digests) {\n"
    "    local ulong2 sums[GROUP];\n"
    "    ulong start = (first + get_group_id(0)) * CHUNK;\n"
    "    uint bytes = (uint)min(size - start, (ulong)CHUNK);\n"
    "    ulong2 sum = digest_chunk(data + start, bytes, key, 0, sums);\n"
    "    if (get_local_id(0) == 0)\n"
    "        digests[get_group_id(0)] = sum;\n"
    "}\n";

/* It is random for each process, so no data is unlucky twice. */
static cl_ulong4 key;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;

static void choose_key(void)
{
    (void)!getrandom(&key, sizeof key, 0);
    key.s[2] |= 1;
    key.s[3] |= 1;
}

cl_kernel digesting_kernel(cl_context context, const struct device *device, const char *source,
                           const char *options, const char *name, size_t *group_size)
{
    char all[256];
    size_t limit = 0;
    snprintf(all, sizeof all, "-w -DCHUNK=%zu -DGROUP=%d %s", CLC_CHUNK_SIZE, MAX_GROUP_SIZE,
             options);
    cl_kernel kernel = kernel_of_ours(context, device->object.handle, source, all, name);
    if (kernel && (!QUERY(clGetKernelWorkGroupInfo, &limit, kernel, device->object.handle,
                          CL_KERNEL_WORK_GROUP_SIZE) ||
                   !limit)) {
        driver.clReleaseKernel(kernel);
        return NULL;
    }
    /* On a CPU, a work-item that takes small steps is far kinder to the cache. */
    for (*group_size = device->is_cpu ? 4 : MAX_GROUP_SIZE; *group_size > limit;)
        *group_size /= 2;
    return kernel;
}

void *mapped_open(struct mapped *mapped, const struct queue *beside, cl_mem buffer, size_t size)
{
    *mapped = (struct mapped){.buffer = buffer};
    if (buffer)
        mapped->queue = driver.clCreateCommandQueue(beside->context->object.handle,
                                                    beside->device->object.handle, 0, NULL);
    if (mapped->queue)
        mapped->memory =
            driver.clEnqueueMapBuffer(mapped->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      size, 0, NULL, NULL, NULL);
    return mapped->memory;
}

void mapped_close(const struct mapped *mapped)
{
    if (mapped->memory) {
        driver.clEnqueueUnmapMemObject(mapped->queue, mapped->buffer, mapped->memory, 0, NULL,
                                       NULL);
        if (!call_in_callback())
            driver.clFinish(mapped->queue);
    }
    if (mapped->queue)
        driver.clReleaseCommandQueue(mapped->queue);
    if (mapped->buffer)
        driver.clReleaseMemObject(mapped->buffer);
}

struct digester *digester_new(const struct queue *queue)
{
    cl_context context = queue->context->object.handle;
    size_t digests = DIGEST_BATCH * sizeof(struct digest), pinned = WINDOW_SIZE + digests;
    struct opencl_digester *own = track_alloc(1, sizeof *own);
    if (!own)
        return NULL;
    pthread_once(&key_once, choose_key);
    own->digester.device = queue->device;

    own->kernel =
        digesting_kernel(context, queue->device, digest_source, "", "digest", &own->group_size);
    if (own->kernel)
        own->digests = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, digests, NULL, NULL);
    if (own->digests)
        own->digester.window = mapped_open(
            &own->pinned, queue,
            driver.clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, pinned, NULL, NULL), pinned);
    if (own->digester.window)
        own->digester.staged = (struct digest *)(void *)(own->digester.window + WINDOW_SIZE);
    else
        recorder_note(CLC_NOTE_INFO,
                      "a device could not look for changes, so whole buffers were read");
    return &own->digester;
}

void digester_free(struct digester *digester)
{
    struct opencl_digester *own = OPENCL(digester, digester);
    mapped_close(&own->pinned);
    if (own->digests)
        driver.clReleaseMemObject(own->digests);
    if (own->kernel)
        driver.clReleaseKernel(own->kernel);
    free(own);
}

int digester_run(struct digester *digester, struct queue *queue,
                 const struct allocation *allocation, uint64_t first, size_t count)
{
    struct opencl_digester *own = OPENCL(digester, digester);

    void *data = allocation->object.handle;
    const struct clc_bytes arguments[] = {{(void *)&data, sizeof(cl_mem)},
                                          {(void *)&allocation->record.size, sizeof(cl_ulong)},
                                          {(void *)&first, sizeof first},
                                          {(void *)&key, sizeof key},
                                          {(void *)&own->digests, sizeof(cl_mem)}};
    bool is_pointer = allocation_is_pointer(allocation);
    cl_int status = is_pointer
                        ? set_pointer_argument(own->kernel, 0, data, allocation, queue->device)
                        : CL_SUCCESS;
    for (cl_uint i = is_pointer; status == CL_SUCCESS && i < CLC_COUNT(arguments); i++)
        status = driver.clSetKernelArg(own->kernel, i, arguments[i].size, arguments[i].data);
    size_t global = count * own->group_size;
    cl_event event;
    if (status == CL_SUCCESS)
        status = driver.clEnqueueNDRangeKernel(queue->object.handle, own->kernel, 1, NULL, &global,
                                               &own->group_size, 0, NULL, &event);
    if (status != CL_SUCCESS)
        return status;
    status = driver.clEnqueueReadBuffer(queue->object.handle, own->digests, CL_TRUE, 0,
                                        count * sizeof(struct digest), own->digester.staged, 1,
                                        &event, NULL);
    driver.clReleaseEvent(event);
    /* Some drivers hold on to a kernel's arguments. */
    driver.clSetKernelArg(own->kernel, 0, sizeof(cl_mem), NULL);
    return status;
}
