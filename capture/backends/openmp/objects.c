#include "capture/backends/openmp/objects.h"

#include "capture/core/recorder.h"

#include <CL/cl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

struct device {
    char type[64];
    const char *timing; /* NULL until it is announced */
    struct omp_device_ids ids;
};

struct block {
    int device;
    uintptr_t start, end;
    uint64_t id;
};

struct kernel {
    uint64_t id;
    UT_hash_handle hh;
    char name[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char runtime_version[128];
static uint64_t platform;
static struct device devices[OMP_MAX_DEVICES];
static void *blocks; /* a search tree */
static struct kernel *kernels;

static void lock_objects(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_objects(void)
{
    pthread_mutex_unlock(&lock);
}

/* The ids belong to the parent's stream. */
static void forget_in_child(void)
{
    platform = 0;
    for (size_t i = 0; i < CLC_COUNT(devices); i++)
        devices[i].ids = (struct omp_device_ids){0};
    blocks = NULL;
    kernels = NULL;
    unlock_objects();
}

void omp_objects_start(const char *runtime)
{
    snprintf(runtime_version, sizeof runtime_version, "%s", runtime ? runtime : "");
    pthread_atfork(lock_objects, unlock_objects, forget_in_child);
}

static struct device *device_of(int number)
{
    return number >= 0 && number < OMP_MAX_DEVICES ? &devices[number] : NULL;
}

void omp_device_add(int number, const char *type, const char *timing)
{
    struct device *device = device_of(number);
    if (!device)
        return;
    lock_objects();
    snprintf(device->type, sizeof device->type, "%s", type ? type : "unknown");
    device->timing = timing;
    unlock_objects();
}

bool omp_device_known(int number)
{
    const struct device *device = device_of(number);
    lock_objects();
    bool known = device && device->timing;
    unlock_objects();
    return known;
}

static void write_device(int number, struct device *device)
{
    if (!platform) {
        platform = recorder_new_object_id();
        recorder_write(CLC_RECORD_PLATFORM,
                       &(struct clc_platform){platform, "OpenMP", "", runtime_version, NULL, 0});
    }
    char name[sizeof device->type + 32];
    snprintf(name, sizeof name, "OpenMP device %d (%s)", number, device->type);
    struct clc_property timing = {"timing", device->timing};
    device->ids.device = recorder_new_object_id();
    device->ids.queue = recorder_new_object_id();
    recorder_write(CLC_RECORD_DEVICE, &(struct clc_device){.id = device->ids.device,
                                                           .platform = platform,
                                                           .domain = CLC_DOMAIN_OPENMP,
                                                           .name = name,
                                                           .vendor = "",
                                                           .version = "",
                                                           .driver = runtime_version,
                                                           .type = CL_DEVICE_TYPE_ACCELERATOR,
                                                           .properties = &timing,
                                                           .property_count = 1});
    recorder_write(CLC_RECORD_QUEUE,
                   &(struct clc_queue){.id = device->ids.queue, .device = device->ids.device});
    recorder_note(CLC_NOTE_INFO, "%s is timed by %s", name, device->timing);
}

struct omp_device_ids omp_device_ids(int number)
{
    struct device *device = device_of(number);
    if (!device)
        return (struct omp_device_ids){0};
    lock_objects();
    if (!device->ids.device && device->timing)
        write_device(number, device);
    struct omp_device_ids ids = device->ids;
    unlock_objects();
    return ids;
}

/* Blocks that overlap are equal, so that an address finds the block around it. */
static int compare_blocks(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return a->end <= b->start ? -1 : a->start >= b->end;
}

static struct block *find_block(int device, const void *address, size_t size)
{
    struct block key = {device, (uintptr_t)address, (uintptr_t)address + size, 0};
    struct block **node = tfind(&key, &blocks, compare_blocks);
    return node ? *node : NULL;
}

static void remove_block(struct block *block)
{
    recorder_write(CLC_RECORD_FREE, &(struct clc_free){block->id});
    tdelete(block, &blocks, compare_blocks);
    free(block);
}

void omp_memory_add(int device, const void *address, size_t size, uint64_t call)
{
    struct block *block = address && size ? malloc(sizeof *block) : NULL;
    if (!block)
        return;
    *block = (struct block){device, (uintptr_t)address, (uintptr_t)address + size,
                            recorder_new_object_id()};
    struct clc_allocation record = {.id = block->id,
                                    .call = call,
                                    .kind = CLC_ALLOCATION_BUFFER,
                                    .size = size,
                                    .address = block->start};
    lock_objects();
    /* The runtime frees some of its own memory without a word. */
    for (struct block *stale; (stale = find_block(device, address, size));)
        remove_block(stale);
    if (tsearch(block, &blocks, compare_blocks))
        recorder_write(CLC_RECORD_ALLOCATION, &record);
    else
        free(block);
    unlock_objects();
}

struct omp_memory omp_memory_find(int device, const void *address)
{
    struct omp_memory memory = {0};
    lock_objects();
    const struct block *block = find_block(device, address, 1);
    if (block)
        memory = (struct omp_memory){block->id, (uintptr_t)address - block->start,
                                     block->end - block->start};
    unlock_objects();
    return memory;
}

void omp_memory_remove(int device, const void *address)
{
    lock_objects();
    struct block *block = find_block(device, address, 1);
    if (block)
        remove_block(block);
    unlock_objects();
}

uint64_t omp_kernel_id(const char *name)
{
    size_t size = strlen(name) + 1;
    struct kernel *kernel;
    lock_objects();
    HASH_FIND(hh, kernels, name, size, kernel);
    if (!kernel && (kernel = malloc(sizeof *kernel + size))) {
        kernel->id = recorder_new_object_id();
        memcpy(kernel->name, name, size);
        HASH_ADD_KEYPTR(hh, kernels, kernel->name, size, kernel);
        recorder_write(CLC_RECORD_KERNEL,
                       &(struct clc_kernel){.id = kernel->id, .name = name, .attributes = ""});
    }
    uint64_t id = kernel ? kernel->id : 0;
    unlock_objects();
    if (!id)
        recorder_fail(clc_no_memory());
    return id;
}
