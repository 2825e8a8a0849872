/* Samples from the kernel's perf events: one event for each processor, which new threads inherit.
 */
#include "capture/core/moments.h"
#include "capture/host/sampling/source.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* A user may lock 512 KiB for each processor, in all processes together. Larger rings, which ride
 * out a slow look at debug information, count against RLIMIT_MEMLOCK. */
#define RING_BUDGET ((size_t)4 << 20)
#define LARGEST_RING ((size_t)2 << 20)
#define USUAL_RING ((size_t)512 << 10)
#define SMALLEST_RING ((size_t)256 << 10)

#define REGISTER_MASK (((1ULL << (PERF_REG_X86_IP + 1)) - 1) | 0xffULL << PERF_REG_X86_R8)

/* Where each register of the mask goes, in the kernel's order. */
static const uint8_t dwarf_numbers[SAMPLE_REGISTER_COUNT] = {0, 3, 2,  1,  4,  5,  6,  7, 16,
                                                             8, 9, 10, 11, 12, 13, 14, 15};

struct sample_record {
    struct perf_event_header header;
    uint32_t process, thread;
    uint64_t time, abi;
    uint64_t registers[SAMPLE_REGISTER_COUNT];
    uint64_t stack_size;
    uint8_t stack[SAMPLE_STACK_SIZE];
    uint64_t stack_used;
};

struct lost_record {
    struct perf_event_header header;
    uint64_t id, count;
};

static struct perf_event_mmap_page **rings;
static PER_PROCESS size_t ring_count;
static uint64_t period;
static uint32_t process;

static int open_event(struct perf_event_attr *attributes, int processor)
{
    for (;;) {
        long event =
            syscall(SYS_perf_event_open, attributes, 0, processor, -1, PERF_FLAG_FD_CLOEXEC);
        if (event >= 0)
            return (int)event;
        if ((errno == EACCES || errno == EPERM) && !attributes->exclude_kernel)
            attributes->exclude_kernel = 1;
        else if (errno == EINVAL && attributes->inherit_thread)
            attributes->inherit_thread = 0; /* before Linux 5.13 */
        else
            return -1;
    }
}

/* The mapping keeps the event alive, so there is no descriptor for the app to meet. */
static clc_status add_ring(struct perf_event_attr *attributes, int processor, size_t size)
{
    int event = open_event(attributes, processor);
    if (event < 0)
        return errno == ENODEV ? clc_ok() : clc_fail_errno("perf_event_open");
    void *ring =
        mmap(NULL, size + (size_t)getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
    clc_status status = ring == MAP_FAILED ? clc_fail_errno("cannot map a perf event") : clc_ok();
    close(event);
    if (ring != MAP_FAILED)
        rings[ring_count++] = ring;
    return status;
}

static clc_status add_rings(struct perf_event_attr *attributes, size_t processors, size_t size)
{
    clc_status status = clc_ok();
    for (size_t i = 0; i < processors && !clc_failed(status); i++)
        status = add_ring(attributes, (int)i, size);
    while (clc_failed(status) && ring_count)
        munmap(rings[--ring_count], size + (size_t)getpagesize());
    return status;
}

static clc_status perf_start(uint64_t period_ns)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_TASK_CLOCK,
        .sample_period = period_ns,
        .sample_type =
            PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .sample_regs_user = REGISTER_MASK,
        .sample_stack_user = SAMPLE_STACK_SIZE,
        .inherit = 1,
        .inherit_thread = 1,
        .exclude_hv = 1,
        .use_clockid = 1,
        .clockid = CLOCK_MONOTONIC,
    };
    period = period_ns;
    process = (uint32_t)getpid();
    size_t processors = (size_t)sysconf(_SC_NPROCESSORS_CONF);
    free((void *)rings);
    rings = calloc(processors, sizeof *rings);
    if (!rings)
        return clc_no_memory();

    size_t size = LARGEST_RING;
    while (size > USUAL_RING && size * processors > RING_BUDGET)
        size /= 2;
    clc_status status = add_rings(&attributes, processors, size);
    while (clc_failed(status) && (size /= 2) >= SMALLEST_RING)
        status = add_rings(&attributes, processors, size);
    if (!clc_failed(status) && !ring_count)
        status = clc_fail(CLC_SYSTEM, "perf_event_open knows no processor");

    return status;
}

static void take_sample(const struct sample_record *record, void (*take)(const struct raw_sample *))
{
    if (record->header.size != sizeof *record || record->process != process ||
        record->abi != PERF_SAMPLE_REGS_ABI_64)
        return;
    struct raw_sample sample = {.thread = record->thread,
                                .time_ns = record->time,
                                .cpu_ns = period,
                                .stack = {record->stack, record->stack_used}};
    for (size_t i = 0; i < SAMPLE_REGISTER_COUNT; i++)
        sample.registers[dwarf_numbers[i]] = record->registers[i];
    take(&sample);
}

/* The record at this position, in one piece. */
static const struct perf_event_header *record_at(const struct perf_event_mmap_page *ring,
                                                 uint64_t position)
{
    static struct sample_record joined;
    const uint8_t *data = (const uint8_t *)ring + ring->data_offset;
    size_t offset = position % ring->data_size, before_end = ring->data_size - offset;
    const struct perf_event_header *header = (const void *)(data + offset);
    if (header->size <= before_end || header->size > sizeof joined)
        return header;
    memcpy(&joined, header, before_end);
    memcpy((uint8_t *)&joined + before_end, data, header->size - before_end);
    return &joined.header;
}

static uint64_t perf_drain(void (*take)(const struct raw_sample *))
{
    uint64_t lost = 0;
    for (size_t i = 0; i < ring_count; i++) {
        struct perf_event_mmap_page *ring = rings[i];
        uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
        while (ring->data_tail < head) {
            const struct perf_event_header *header = record_at(ring, ring->data_tail);
            if (header->type == PERF_RECORD_SAMPLE)
                take_sample((const void *)header, take);
            else if (header->type == PERF_RECORD_LOST)
                lost += ((const struct lost_record *)(const void *)header)->count;
            __atomic_store_n(&ring->data_tail, ring->data_tail + header->size, __ATOMIC_RELEASE);
        }
    }
    return lost;
}

const struct sample_source perf_source = {
    .name = "perf events", .start = perf_start, .drain = perf_drain};
