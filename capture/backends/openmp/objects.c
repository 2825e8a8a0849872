#include "capture/backends/openmp/objects.h"

#include "capture/memory/pointers.h"

#include <CL/cl.h>
#include <stdio.h>

static const struct backend openmp_backend = {.domain = CLC_DOMAIN_OPENMP};

struct announced {
    char type[64];
    const char *_Atomic timing; /* NULL until it is announced */
};

static char runtime_version[128];
static struct announced devices[OMP_MAX_DEVICES];
static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS uint64_t platform;
static PER_PROCESS struct queue *queues[OMP_MAX_DEVICES + 1];

void omp_objects_start(const char *runtime)
{
    snprintf(runtime_version, sizeof runtime_version, "%s", runtime ? runtime : "");
}

void omp_device_add(int number, const char *type, const char *timing)
{
    if (number < 0 || number >= OMP_MAX_DEVICES)
        return;
    snprintf(devices[number].type, sizeof devices[number].type, "%s", type ? type : "unknown");
    devices[number].timing = timing;
}

bool omp_device_known(int number)
{
    return number >= 0 && number < OMP_MAX_DEVICES && devices[number].timing;
}

static void write_device(int number, const struct queue *queue)
{
    const struct announced *device = &devices[number];
    if (!platform) {
        platform = recorder_new_object_id();
        recorder_write(CLC_RECORD_PLATFORM,
                       &(struct clc_platform){platform, "OpenMP", "", runtime_version, NULL, 0});
    }
    char name[sizeof device->type + 32];
    snprintf(name, sizeof name, "OpenMP device %d (%s)", number, device->type);
    struct clc_property timing = {"timing", device->timing};
    recorder_write(CLC_RECORD_DEVICE, &(struct clc_device){.id = queue->device->object.id,
                                                           .platform = platform,
                                                           .domain = CLC_DOMAIN_OPENMP,
                                                           .name = name,

                                                           .driver = runtime_version,
                                                           .type = CL_DEVICE_TYPE_ACCELERATOR,
                                                           .properties = &timing,
                                                           .property_count = 1});
    recorder_write(CLC_RECORD_QUEUE,
                   &(struct clc_queue){.id = queue->object.id, .device = queue->device->object.id});
    recorder_note(CLC_NOTE_INFO, "%s is timed by %s", name, device->timing);
}

static struct queue *new_queue(int number)
{
    struct device *device = object_new(sizeof *device, OBJECT_DEVICE, NULL, NULL);
    struct context *context = device ? context_new(sizeof *context, &openmp_backend, NULL) : NULL;
    struct queue *queue =
        context ? queue_new(sizeof *queue, context, device, NULL, queue_destroy) : NULL;
    if (!queue)
        return NULL;
    context->object.id = 0;
    if (number < OMP_MAX_DEVICES)
        write_device(number, queue);
    else
        queue->object.id = device->object.id = 0;
    return queue;
}

struct queue *omp_queue(int number)
{
    number = omp_device_known(number) ? number : OMP_MAX_DEVICES;
    pthread_mutex_lock(&lock);
    struct queue *queue = queues[number] = queues[number] ? queues[number] : new_queue(number);
    pthread_mutex_unlock(&lock);
    return queue;
}

void omp_memory_add(int device, const void *address, size_t size, uint64_t call)
{
    const struct queue *queue = address && size ? omp_queue(device) : NULL;
    struct clc_allocation record = {
        .call = call, .kind = CLC_ALLOCATION_BUFFER, .size = size, .address = as_slot(address)};
    struct allocation *allocation =
        queue ? allocation_new(queue->context, (void *)address, &record, true) : NULL;
    if (allocation)
        pointers_add(allocation);
}

struct omp_memory omp_memory_find(int device, const void *address)
{
    const struct queue *queue = omp_queue(device);
    struct allocation *found = queue ? pointers_take(queue->context, as_slot(address)) : NULL;
    struct omp_memory memory = {0};
    if (found)
        memory = (struct omp_memory){found->record.id, as_slot(address) - found->record.address,
                                     found->record.size};
    object_drop(found);
    return memory;
}
