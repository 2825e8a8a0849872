/* The kernel that digests chunks on the device, and what it needs there. */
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
    cl_command_queue queue;

    cl_kernel kernel;
    size_t group_size;
    cl_mem digests, pinned;
};

/* A digest is two sums, over the chunk's words, of a bijective mix of the word, its place and a
 * key. So a change to one word always shows, and any other change, a swap too, must make two
 * unrelated 64-bit sums cancel. The keys are random for each process, so no data is unlucky twice.
 * Sums need no order, which lets neighbouring work-items read neighbouring words. */
static const char source[] =
    "ulong2 scramble(ulong2 x) {\n"
    "    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9UL;\n"
    "    x = (x ^ x >> 27) * 0x94d049bb133111ebUL;\n"
    "    return x ^ x >> 31;\n"
    "}\n"
    "ulong2 term(ulong word, uint place, ulong2 base, ulong2 step) {\n"
    "    return scramble((ulong2)(word, word << 32 | word >> 32) ^ (base + step * (ulong)place));\n"
    "}\n"
    "kernel void digest(global const uchar *data, ulong size, ulong first, ulong4 key,\n"
    "                   global ulong2 *digests) {\n"
    "    local ulong2 sums[GROUP];\n"
    "    uint item = get_local_id(0), items = get_local_size(0);\n"
    "    ulong start = (first + get_group_id(0)) * CHUNK;\n"
    "    uint bytes = (uint)min(size - start, (ulong)CHUNK);\n"
    "    global const ulong *words = (global const ulong *)(data + start);\n"
    "    ulong2 sum = 0;\n"
    "    for (uint i = item; i < bytes / 8; i += items)\n"
    "        sum += term(words[i], i, key.lo, key.hi);\n"
    "    for (uint i = bytes / 8 * 8 + item; i < bytes; i += items)\n"
    "        sum += term(data[start + i], CHUNK + i, key.lo, key.hi);\n"
    "    sums[item] = sum;\n"
    "    for (uint step = items / 2; step > 0; step /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (item < step)\n"
    "            sums[item] += sums[item + step];\n"
    "    }\n"
    "    if (item == 0)\n"
    "        digests[get_group_id(0)] = sums[0];\n"
    "}\n";

static cl_ulong4 key;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;

static void choose_key(void)
{
    (void)!getrandom(&key, sizeof key, 0);
    key.s[2] |= 1;
    key.s[3] |= 1;
}

static bool build_kernel(struct opencl_digester *own, cl_context context, cl_device_id device)
{

    char options[64];
    snprintf(options, sizeof options, "-w -DCHUNK=%zu -DGROUP=%d", CLC_CHUNK_SIZE, MAX_GROUP_SIZE);
    own->kernel = kernel_of_ours(context, device, source, options, "digest");
    size_t limit;
    if (!own->kernel ||
        !QUERY(clGetKernelWorkGroupInfo, &limit, own->kernel, device, CL_KERNEL_WORK_GROUP_SIZE))
        return false;
    /* On a CPU, a work-item that takes small steps is far kinder to the cache. */
    for (own->group_size = own->digester.device->is_cpu ? 4 : MAX_GROUP_SIZE;
         own->group_size > limit;)
        own->group_size /= 2;
    return own->group_size > 0;
}

struct digester *digester_new(const struct queue *queue)
{
    cl_context context = queue->context->object.handle;
    cl_device_id device = queue->device->object.handle;
    size_t digests = DIGEST_BATCH * sizeof(struct digest), pinned = WINDOW_SIZE + digests;
    struct opencl_digester *own = track_alloc(1, sizeof *own);
    if (!own)
        return NULL;
    pthread_once(&key_once, choose_key);
    own->digester.device = queue->device;

    if (build_kernel(own, context, device)) {
        /* The queue only maps and unmaps the pinned memory, which may outlive the app's queues. */
        own->queue = driver.clCreateCommandQueue(context, device, 0, NULL);
        own->digests = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, digests, NULL, NULL);
        own->pinned = driver.clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, pinned, NULL, NULL);
    }
    if (own->queue && own->digests && own->pinned)
        own->digester.window =
            driver.clEnqueueMapBuffer(own->queue, own->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                      0, pinned, 0, NULL, NULL, NULL);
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
    if (own->digester.window) {
        driver.clEnqueueUnmapMemObject(own->queue, own->pinned, own->digester.window, 0, NULL,
                                       NULL);
        if (!call_in_callback())
            driver.clFinish(own->queue);
    }
    if (own->pinned)
        driver.clReleaseMemObject(own->pinned);

    if (own->digests)
        driver.clReleaseMemObject(own->digests);
    if (own->queue)
        driver.clReleaseCommandQueue(own->queue);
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
