/* The kernel of format/ring/sweep.h, and host memory that it can write to while the host reads. */
#include "capture/backends/opencl/digest.h"
#include "capture/backends/opencl/objects/query.h"
#include "capture/backends/opencl/programs/program.h"
#include "capture/backends/opencl/table.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_IMAGE_SIZE = 64 << 20, /* it is swept in a copy on the device */
    FIRST_PART = 3,            /* among the kernel's arguments */
    MEM_LOCATION_HOST_NV = 1,  /* of cl_nv_create_buffer */
    DEVICE_KERNEL_EXEC_TIMEOUT_NV = 0x4005
};

struct opencl_sweeper {
    struct sweeper sweeper;
    cl_context context;
    cl_kernel kernel;
    size_t group_size;
    cl_mem counters;
    struct mapped ring; /* zeroed where the ring is SVM */
    cl_mem pixels;      /* a kernel cannot read an image's bytes, so they are copied here */
    size_t pixels_size;
    cl_event pixels_swept;
    _Atomic(cl_event) latest; /* of the last sweep, on a CPU or of an image */
};

// clang-format off
static const char source[] = DIGEST_SOURCE
    "#ifdef __NV_CL_C_VERSION\n"
    "#define PUBLISH() asm volatile(\"membar.sys;\" ::: \"memory\")\n"
    "#else\n"
    "#define PUBLISH() mem_fence(CLK_GLOBAL_MEM_FENCE)\n"
    "#endif\n"
    "#define PARTS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) \\\n"
    "    X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)\n"
    "#define PARAMETER(i) , global const uchar *part##i\n"
    "#define CHOOSE(i) if (i < s.part_count && s.parts[i].first_group <= group) { \\\n"
    "    data = part##i + s.parts[i].offset; size = s.parts[i].size; inf = s.parts[i].inf; \\\n"
    "    table = s.parts[i].table; chunk = group - s.parts[i].first_group; }\n"
    "struct sweep {\n"
    "    ulong key[4];\n"
    "    uint serial, part_count, slot_mask, slot_size, entries, slots, groups, first_group;\n"
    "    struct { ulong offset, size; uint table, first_group; ulong inf; } parts[16];\n"
    "};\n"
    /* Counter 0 has the tickets, and 1 the last count of those consumed that the device saw. */
    "uint take_ticket(global uchar *ring, volatile global uint *counters, uint mask) {\n"
    "    uint ticket = atomic_inc(counters), seen = counters[1];\n"
    "    while ((int)(ticket - seen) > (int)mask)\n"
    "        counters[1] = seen = *(volatile global uint *)ring;\n"
    "    return ticket;\n"
    "}\n"
    "ulong tag(uint ticket, uint serial, ulong group) {\n"
    "    return (ticket + 1 & 0xffffff) | (ulong)(serial % MAX_SWEEPS) << 24 | group << 36;\n"
    "}\n"
    "void count(global const uchar *data, uint bytes, ulong inf, volatile local uint *tallies) {\n"
    "    ulong magnitude = ~0UL >> clz(inf);\n"
    "    uint size = (65 - clz(inf)) / 8;\n"
    "    for (uint i = get_local_id(0); i * size < bytes; i += get_local_size(0)) {\n"
    "        ulong bits = magnitude & (size == 1 ? data[i] :\n"
    "            size == 2 ? ((global const ushort *)data)[i] :\n"
    "            size == 4 ? ((global const uint *)data)[i] : ((global const ulong *)data)[i]);\n"
    "        if (bits >= inf) {\n"
    "            uint kind = bits == inf && inf != magnitude ? 2 : 0;\n"
    "            atomic_inc(tallies + kind);\n"
    "            atomic_min(tallies + kind + 1, i);\n"
    "        }\n"
    "    }\n"
    "}\n"
    "ulong packed(local const uint *tally) {\n"
    "    return tally[0] ? min(tally[0], 0xffffu) | tally[1] << 16 : 0;\n"
    "}\n"
    "kernel void clcapture_sweep(global uchar *ring, volatile global uint *counters,\n"
    "                            struct sweep s PARTS(PARAMETER)) {\n"
    "    local ulong2 sums[GROUP];\n"
    "    local uint changed, ticket, tallies[4];\n"
    "    uint group = s.first_group + get_group_id(0), table = 0, chunk = 0;\n"
    "    bool leads = get_local_id(0) == 0;\n"
    "    global const uchar *data = 0;\n"
    "    ulong size = 0, inf = 0;\n"
    "    PARTS(CHOOSE)\n"
    "    data += (ulong)chunk * CHUNK;\n"
    "    uint bytes = (uint)min(size - (ulong)chunk * CHUNK, (ulong)CHUNK);\n"
    "    ulong4 key = (ulong4)(s.key[0], s.key[1], s.key[2], s.key[3]);\n"
    "    volatile global ulong2 *known = (global ulong2 *)(ring + (table & ~1u)) + chunk;\n"
    "    ulong2 old = leads && bytes && !(table & 1) ? *known : (ulong2)0;\n"
    "    if (leads)\n"
    "        vstore4((uint4)(0, ~0u, 0, ~0u), 0, tallies);\n"
    "    ulong2 sum = digest_chunk(data, bytes, key, 0, sums);\n"
    "    if (leads && (changed = sum.x != old.x || sum.y != old.y))\n"
    "        ticket = take_ticket(ring, counters, s.slot_mask);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (changed && s.slot_size)\n"
    "        sum = digest_chunk(data, bytes, key,\n"
    "            (global ulong *)(ring + s.slots + (ticket & s.slot_mask) * s.slot_size), sums);\n"
    "    if (changed && inf)\n"
    "        count(data, bytes, inf, tallies);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (!leads)\n"
    "        return;\n"
    "    volatile global ulong *entries = (global ulong *)(ring + s.entries);\n"
    "    if (changed) {\n"
    "        volatile global ulong *entry = entries + (ticket & s.slot_mask) * 4;\n"
    "        *known = *(volatile global ulong2 *)entry = sum;\n"
    "        entry[3] = packed(tallies) | packed(tallies + 2) << 32;\n"
    "        PUBLISH();\n"
    "        entry[2] = tag(ticket, s.serial, group);\n"
    "    }\n"
    "    volatile global uint *arrivals = counters + 2 + s.serial % MAX_SWEEPS;\n"
    "    if (s.groups > 1 && atomic_inc(arrivals) != s.groups - 1)\n"
    "        return;\n"
    "    *arrivals = 0;\n"
    "    uint last = take_ticket(ring, counters, s.slot_mask);\n"
    "    entries[(last & s.slot_mask) * 4 + 2] = tag(last, s.serial, SWEEP_END);\n"
    "    ((volatile global uint *)(ring + ENDED))[s.serial % MAX_SWEEPS] = s.serial;\n"
    "}\n";
// clang-format on

/* OpenCL promises that the host sees a running kernel's stores only for SVM with atomics. */
static void *share_svm(struct opencl_sweeper *own, cl_device_id device, size_t size)
{
    cl_device_svm_capabilities can = 0;
    if (!QUERY(clGetDeviceInfo, &can, device, CL_DEVICE_SVM_CAPABILITIES) ||
        !(can & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) || !(can & CL_DEVICE_SVM_ATOMICS))
        return NULL;
    void *memory = driver.clSVMAlloc(
        own->context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, size,
        0);
    if (memory && driver.clSetKernelArgSVMPointer(own->kernel, 0, memory) != CL_SUCCESS) {
        driver.clSVMFree(own->context, memory);
        return NULL;
    }
    return memory;
}

/* NVIDIA has no such SVM, but a buffer that stays in pinned memory. */
static void *share_buffer(struct opencl_sweeper *own, const struct queue *queue, size_t size)
{
    cl_mem (*create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *) =
        (__typeof__(create))driver.clGetExtensionFunctionAddressForPlatform(
            OPENCL(device, queue->device)->platform, "clCreateBufferNV");
    cl_mem buffer =
        create ? create(own->context, CL_MEM_READ_WRITE, MEM_LOCATION_HOST_NV, size, NULL, NULL)
               : NULL;
    void *memory = mapped_open(&own->ring, queue, buffer, size);
    return memory && driver.clSetKernelArg(own->kernel, 0, sizeof(cl_mem), &buffer) == CL_SUCCESS
               ? memory
               : NULL;
}

static bool make_kernel(struct opencl_sweeper *own, const struct device *device)
{
    static const cl_uint zeros[2 + MAX_SWEEPS];
    char options[96];
    snprintf(options, sizeof options, "-DMAX_SWEEPS=%d -DSWEEP_END=%d -DENDED=%zu", MAX_SWEEPS,
             SWEEP_END, offsetof(struct ring_head, ended));
    own->kernel = digesting_kernel(own->context, device, source, options, "clcapture_sweep",
                                   &own->group_size);
    own->counters = driver.clCreateBuffer(own->context, CL_MEM_COPY_HOST_PTR, sizeof zeros,
                                          (void *)zeros, NULL);
    bool made = own->kernel && own->counters &&
                driver.clSetKernelArg(own->kernel, 1, sizeof(cl_mem), &own->counters) == CL_SUCCESS;
    for (cl_uint i = 0; made && i < SWEEP_PARTS; i++)
        made =
            driver.clSetKernelArg(own->kernel, FIRST_PART + i, sizeof(cl_mem), NULL) == CL_SUCCESS;
    return made;
}

struct sweeper *sweeper_new(struct queue *queue, size_t size)
{
    struct opencl_sweeper *own = track_alloc(1, sizeof *own);
    if (!own)
        return NULL;
    own->context = queue->context->object.handle;
    cl_bool has_limit;
    own->sweeper.has_time_limit = !QUERY(clGetDeviceInfo, &has_limit, queue->device->object.handle,
                                         DEVICE_KERNEL_EXEC_TIMEOUT_NV) ||
                                  has_limit;
    if (make_kernel(own, queue->device) &&
        !(own->sweeper.memory = share_svm(own, queue->device->object.handle, size)))
        own->sweeper.memory = share_buffer(own, queue, size);
    return &own->sweeper;
}

/* A sweep's end reaches the ring a moment before its kernel returns. Intel's driver frees SVM under
 * a running kernel, and aborts if one of its threads is at work while the process exits. */
void sweeper_settle(struct sweeper *sweeper)
{
    cl_event latest = atomic_exchange(&OPENCL(sweeper, sweeper)->latest, NULL);
    cl_int status;
    if (latest && !call_in_callback() &&
        QUERY(clGetEventInfo, &status, latest, CL_EVENT_COMMAND_EXECUTION_STATUS) &&
        status <= CL_RUNNING)
        driver.clWaitForEvents(1, &latest);
    if (latest)
        driver.clReleaseEvent(latest);
}

void sweeper_free(struct sweeper *sweeper)
{
    struct opencl_sweeper *own = OPENCL(sweeper, sweeper);
    sweeper_settle(sweeper);
    if (sweeper->memory && !own->ring.buffer)
        driver.clSVMFree(own->context, sweeper->memory);
    mapped_close(&own->ring);
    if (own->pixels_swept)
        driver.clReleaseEvent(own->pixels_swept);
    if (own->kernel)
        driver.clReleaseKernel(own->kernel);
    const cl_mem buffers[] = {own->counters, own->pixels};
    for (size_t i = 0; i < CLC_COUNT(buffers); i++)
        if (buffers[i])
            driver.clReleaseMemObject(buffers[i]);
    free(own);
}

bool sweeper_takes(const struct queue *queue, const struct allocation *allocation)
{
    (void)queue;
    if (allocation->record.kind == CLC_ALLOCATION_IMAGE)
        return allocation->record.size <= MAX_IMAGE_SIZE;
    return (allocation->record.address | as_slot(allocation->host_pointer)) % sizeof(cl_ulong) == 0;
}

static cl_int copy_image(struct opencl_sweeper *own, struct queue *queue,
                         const struct allocation *image)
{
    cl_int status = CL_SUCCESS;
    if (own->pixels_size < image->record.size) {
        if (own->pixels)
            driver.clReleaseMemObject(own->pixels);
        own->pixels = driver.clCreateBuffer(own->context, 0, image->record.size, NULL, &status);
        own->pixels_size = own->pixels ? image->record.size : 0;
    }
    return !own->pixels ? status
                        : driver.clEnqueueCopyImageToBuffer(
                              queue->object.handle, image->object.handle, own->pixels,
                              (size_t[3]){0}, image->box, 0, own->pixels_swept != NULL,
                              own->pixels_swept ? &own->pixels_swept : NULL, NULL);
}

static cl_int set_part(struct opencl_sweeper *own, struct queue *queue, cl_uint index,
                       const struct allocation *part)
{
    if (allocation_is_pointer(part))
        return set_pointer_argument(own->kernel, index, part->object.handle, part, queue->device);
    if (part->record.kind != CLC_ALLOCATION_IMAGE)
        return driver.clSetKernelArg(own->kernel, index, sizeof(cl_mem), &part->object.handle);
    cl_int status = copy_image(own, queue, part);
    return status ? status
                  : driver.clSetKernelArg(own->kernel, index, sizeof(cl_mem), &own->pixels);
}

int sweeper_run(struct sweeper *sweeper, struct queue *queue, const struct sweep *sweep,
                struct allocation *const *parts)
{
    struct opencl_sweeper *own = OPENCL(sweeper, sweeper);
    cl_uint count = sweep->part_count;
    bool has_image = count && parts[count - 1]->record.kind == CLC_ALLOCATION_IMAGE;
    size_t global = sweep_kernel_groups(sweeper, sweep) * own->group_size;
    cl_event swept = NULL;
    struct sweep with_offsets = *sweep;
    for (cl_uint i = 0; i < count; i++)
        with_offsets.parts[i].address -= parts[i]->record.address;
    cl_int status = driver.clSetKernelArg(own->kernel, 2, sizeof with_offsets, &with_offsets);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        status = set_part(own, queue, FIRST_PART + i, parts[i]);
    if (status == CL_SUCCESS)
        status = driver.clEnqueueNDRangeKernel(queue->object.handle, own->kernel, 1, NULL, &global,
                                               &own->group_size, 0, NULL,
                                               has_image || queue->device->is_cpu ? &swept : NULL);
    if (swept && has_image) {
        if (own->pixels_swept)
            driver.clReleaseEvent(own->pixels_swept);
        driver.clRetainEvent(own->pixels_swept = swept);
        queue_flush(queue);
    }
    if (swept && (swept = atomic_exchange(&own->latest, swept)))
        driver.clReleaseEvent(swept);
    /* Some drivers hold on to a kernel's arguments, and others would follow one that is gone. */
    for (cl_uint i = 0; i < count; i++)
        driver.clSetKernelArg(own->kernel, FIRST_PART + i, sizeof(cl_mem), NULL);
    return status;
}
