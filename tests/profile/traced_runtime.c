/* traced_runtime TOOL [KIND]: plays an OpenMP runtime with device tracing, which LLVM's own lacks,
 * and one with a fault: it leaves the last kernel out of the trace. Its clock counts microseconds.
 * With KIND it reports OpenMP 6.0's data operations, and then one of that kind. */
#include <dlfcn.h>
#include <omp-tools.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KERNELS 3
#define CLOCK_OFFSET 987654321

static ompt_callback_t callbacks[64];
static ompt_callback_buffer_request_t request;
static ompt_callback_buffer_complete_t complete;
static ompt_record_ompt_t records[KERNELS];
static size_t record_count;

static ompt_set_result_t set_callback(ompt_callbacks_t event, ompt_callback_t callback)
{
    callbacks[event] = callback;
    return ompt_set_always;
}

static int succeed(void)
{
    return ompt_set_always;
}

static int start_trace(ompt_device_t *device, ompt_callback_buffer_request_t on_request,
                       ompt_callback_buffer_complete_t on_complete)
{
    request = on_request;
    complete = on_complete;
    return 1;
}

static int flush_trace(ompt_device_t *device)
{
    ompt_buffer_t *buffer;
    size_t size;
    request(0, &buffer, &size);
    memcpy(buffer, records, record_count * sizeof *records);
    complete(0, buffer, record_count * sizeof *records, (ompt_buffer_cursor_t)buffer, 1);
    record_count = 0;
    return 1;
}

static int advance(ompt_device_t *device, ompt_buffer_t *buffer, size_t size,
                   ompt_buffer_cursor_t current, ompt_buffer_cursor_t *next)
{
    *next = current + sizeof *records;
    return *next < (ompt_buffer_cursor_t)buffer + size;
}

static ompt_record_ompt_t *get_record(ompt_buffer_t *buffer, ompt_buffer_cursor_t current)
{
    return (ompt_record_ompt_t *)current;
}

static ompt_device_time_t device_time(ompt_device_t *device)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000 + CLOCK_OFFSET;
}

static double translate_time(ompt_device_t *device, ompt_device_time_t time)
{
    return (double)time * 1e-6;
}

static ompt_interface_fn_t lookup(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } entries[] = {
        {"ompt_set_callback", set_callback},     {"ompt_set_trace_ompt", succeed},
        {"ompt_start_trace", start_trace},       {"ompt_stop_trace", succeed},
        {"ompt_flush_trace", flush_trace},       {"ompt_advance_buffer_cursor", advance},
        {"ompt_get_record_ompt", get_record},    {"ompt_get_device_time", device_time},
        {"ompt_translate_time", translate_time},
    };
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++)
        if (strcmp(name, entries[i].name) == 0)
            return (ompt_interface_fn_t)entries[i].function;
    return NULL;
}

/* Kernel N runs for N + 1 milliseconds, after its submission has returned. */
static void run_kernel(int number)
{
    ompt_callback_target_emi_t target = (void *)callbacks[ompt_callback_target_emi];
    ompt_callback_target_submit_emi_t submit = (void *)callbacks[ompt_callback_target_submit_emi];
    ompt_data_t data = {0};
    ompt_id_t id = 0;
    target(ompt_target, ompt_scope_begin, 0, NULL, NULL, &data, __builtin_return_address(0));
    submit(ompt_scope_begin, &data, &id, 1);
    submit(ompt_scope_end, &data, &id, 1);
    ompt_device_time_t start = device_time(NULL);
    nanosleep(&(struct timespec){0, 5000000}, NULL);
    target(ompt_target, ompt_scope_end, 0, NULL, NULL, &data, NULL);
    if (number < KERNELS - 1)
        records[record_count++] = (ompt_record_ompt_t){
            .type = ompt_callback_target_submit_emi,
            .time = start,
            .record.target_kernel = {.host_op_id = id, .end_time = start + 1000 * (number + 1)}};
}

static void move_data(int last_kind)
{
    static char host[64], device[64];
    ompt_callback_target_data_op_emi_t data = (void *)callbacks[ompt_callback_target_data_op_emi];
    const struct {
        int kind, from, to; /* the host is 1 */
    } steps[] = {{1, 1, 0}, {7, 1, 0}, {24, 1, 0}, {23, 0, 1}, {last_kind, 0, 0}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        data(ompt_scope_beginend, NULL, NULL, &(ompt_id_t){0}, steps[i].kind,
             steps[i].from ? host : device, steps[i].from, steps[i].to ? host : device, steps[i].to,
             sizeof host, __builtin_return_address(0));
}

int main(int argc, char **argv)
{
    ompt_start_tool_result_t *(*start_tool)(unsigned, const char *) =
        dlsym(dlopen(argv[1], RTLD_NOW), "ompt_start_tool");
    ompt_start_tool_result_t *tool = start_tool(202011, "scripted");
    if (!tool->initialize(lookup, 1, &tool->tool_data))
        return 1;
    ((ompt_callback_device_initialize_t)callbacks[ompt_callback_device_initialize])(
        0, "traced", records, lookup, NULL);
    if (argc > 2)
        move_data(atoi(argv[2]));
    for (int number = 0; number < KERNELS; number++)
        run_kernel(number);
    return 0;
}
