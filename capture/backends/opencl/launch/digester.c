#include "capture/backends/opencl/launch/digester.h"

#include "capture/backends/opencl/query.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

enum {
    MAX_GROUP_SIZE = 256,
    WINDOW_SIZE = CLC_CHUNK_SIZE * WINDOW_CHUNKS * 2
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
    if (getrandom(&key, sizeof key, GRND_NONBLOCK) != sizeof key)
        for (size_t i = 0; i < CLC_COUNT(key.s); i++)
            key.s[i] = clc_hash_bytes((uint64_t[]){recorder_now(), i}, 2 * sizeof(uint64_t)).low;
    key.s[2] |= 1;
    key.s[3] |= 1;
}

static bool build_kernel(struct device_diff *diff, cl_context context, cl_device_id device)
{
    const char *text = source;
    char options[64];
    snprintf(options, sizeof options, "-w -DCHUNK=%zu -DGROUP=%d", CLC_CHUNK_SIZE, MAX_GROUP_SIZE);
    diff->program = driver.clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    if (diff->program &&
        driver.clBuildProgram(diff->program, 1, &device, options, NULL, NULL) == CL_SUCCESS)
        diff->kernel = driver.clCreateKernel(diff->program, "digest", NULL);
    size_t limit;
    if (!diff->kernel ||
        !QUERY(clGetKernelWorkGroupInfo, &limit, diff->kernel, device, CL_KERNEL_WORK_GROUP_SIZE))
        return false;
    /* On a CPU, a work-item that takes small steps is far kinder to the cache. */
    for (diff->group_size = diff->device->is_cpu ? 4 : MAX_GROUP_SIZE; diff->group_size > limit;)
        diff->group_size /= 2;
    return diff->group_size > 0;
}

struct device_diff *digester_new(const struct queue *queue)
{
    cl_context context = queue->context->object.handle;
    cl_device_id device = queue->device->object.handle;
    size_t digests = DIGEST_BATCH * sizeof(struct digest), pinned = WINDOW_SIZE + digests;
    struct device_diff *diff = track_alloc(1, sizeof *diff);
    if (!diff)
        return NULL;
    pthread_once(&key_once, choose_key);
    diff->device = queue->device;
    diff->context = context;
    if (build_kernel(diff, context, device)) {
        /* The queue only maps and unmaps the pinned memory, which may outlive the app's queues. */
        diff->queue = driver.clCreateCommandQueue(context, device, 0, NULL);
        diff->digests = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, digests, NULL, NULL);
        diff->pinned = driver.clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, pinned, NULL, NULL);
    }
    if (diff->queue && diff->digests && diff->pinned)
        diff->window =
            driver.clEnqueueMapBuffer(diff->queue, diff->pinned, CL_TRUE,
                                      CL_MAP_READ | CL_MAP_WRITE, 0, pinned, 0, NULL, NULL, NULL);
    if (diff->window)
        diff->staged = (struct digest *)(void *)(diff->window + WINDOW_SIZE);
    else
        recorder_note(CLC_NOTE_INFO,
                      "a device could not look for changes, so whole buffers were read");
    return diff;
}

void digester_free(struct device_diff *diff)
{
    if (diff->window) {
        driver.clEnqueueUnmapMemObject(diff->queue, diff->pinned, diff->window, 0, NULL, NULL);
        if (!track_in_callback())
            driver.clFinish(diff->queue);
    }
    if (diff->pinned)
        driver.clReleaseMemObject(diff->pinned);
    if (diff->relay)
        driver.clReleaseMemObject(diff->relay);
    if (diff->digests)
        driver.clReleaseMemObject(diff->digests);
    if (diff->queue)
        driver.clReleaseCommandQueue(diff->queue);
    if (diff->kernel)
        driver.clReleaseKernel(diff->kernel);
    if (diff->program)
        driver.clReleaseProgram(diff->program);
    free(diff);
}

cl_mem digester_relay(struct device_diff *diff)
{
    if (!diff->relay)
        diff->relay =
            driver.clCreateBuffer(diff->context, CL_MEM_READ_WRITE, WINDOW_SIZE / 2, NULL, NULL);
    return diff->relay;
}

cl_int digester_run(struct device_diff *diff, cl_command_queue queue, cl_mem buffer, cl_ulong size,
                    cl_ulong first, size_t count)
{
    const struct clc_bytes arguments[] = {{(void *)&buffer, sizeof(cl_mem)},
                                          {(void *)&size, sizeof size},
                                          {(void *)&first, sizeof first},
                                          {(void *)&key, sizeof key},
                                          {(void *)&diff->digests, sizeof(cl_mem)}};
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; status == CL_SUCCESS && i < CLC_COUNT(arguments); i++)
        status = driver.clSetKernelArg(diff->kernel, i, arguments[i].size, arguments[i].data);
    size_t global = count * diff->group_size;
    cl_event event;
    if (status == CL_SUCCESS)
        status = driver.clEnqueueNDRangeKernel(queue, diff->kernel, 1, NULL, &global,
                                               &diff->group_size, 0, NULL, &event);
    if (status != CL_SUCCESS)
        return status;
    status =
        driver.clEnqueueReadBuffer(queue, diff->digests, CL_TRUE, 0, count * sizeof(struct digest),
                                   diff->staged, 1, &event, NULL);
    driver.clReleaseEvent(event);
    /* Some drivers hold on to a kernel's arguments. */
    driver.clSetKernelArg(diff->kernel, 0, sizeof(cl_mem), NULL);
    return status;
}
