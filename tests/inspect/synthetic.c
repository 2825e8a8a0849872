/* synthetic DIR LAUNCHES [CALLS [PROCESSES [died|overhead]]]: writes a capture with what no test
 * machine gives on demand: any size, exact times, a device clock that drifts, and any bytes as
 * names.
 *
 * Launch i is enqueued at 1 s + i * 100 us, starts 10 us later, and takes (i % 6 + 1) * 10 us. It
 * is inside a marker range with its kernel's name, and is followed by CALLS calls of clFlush. The
 * last kernel's program is a binary. With `died`, the last launch and a clFinish never end. With
 * `overhead`, capture spent 300 ns on binaries and 100 ns on inputs. */
#include "format/capture.h"
#include "format/record/profile.h"
#include "format/stream/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ENQUEUE = 1,
    FLUSH,
    FINISH
};

enum {
    DEVICE = 1,
    QUEUE,
    SOURCE_BUILD,
    BINARY_BUILD,
    FIRST_KERNEL
};

static const char *names[] = {
    "</script><script>document.title='broken'</script><!--",
    "=1+1",
    "a \"quote\", a ; and a\nnewline \033[31m",
    "bad \xff\xc0 bytes, good \xc3\xa9",
    "_ZN4blas4gemmIfLi4EEEvPT_",
    "plain",
};
static const char source[] = "// </script> & <b>\nkernel void plain() {}\n";
static const uint64_t start_ns = 1000000000;

static struct clc_log *stream;
static uint64_t next_call;

static void must(clc_status status)
{
    if (clc_failed(status)) {
        fprintf(stderr, "synthetic: %s\n", status.message);
        exit(1);
    }
}

static void put(enum clc_kind kind, uint64_t time, const void *record)
{
    must(clc_log_record(stream, kind, time, record));
}

/* A duration of 0 leaves the call in progress. */
static uint64_t call(uint32_t function, uint64_t time, uint64_t ns)
{
    static const struct clc_bytes no_values = {(const uint8_t *)"", 0};
    must(clc_log_entry(stream, time, next_call, function, no_values));
    if (ns)
        must(clc_log_return(stream, time + ns, next_call, 0, no_values));
    return next_call++;
}

/* An hour ahead of the host's, and 500 parts in a million fast. */
static uint64_t device_time(uint64_t host_ns)
{
    return 3600 * start_ns + host_ns + host_ns / 2000;
}

static void put_objects(struct clc_writer *writer, unsigned process)
{
    static const char *functions[] = {"clEnqueueNDRangeKernel", "clFlush", "clFinish"};
    put(CLC_RECORD_PROCESS, start_ns,
        &(struct clc_process){
            .pid = 100 + process, .host = "host", .arguments = names, .argument_count = 4});
    for (size_t i = 0; i < CLC_COUNT(functions); i++)
        put(CLC_RECORD_FUNCTION, start_ns,
            &(struct clc_function){ENQUEUE + i, functions[i], .status_type = "cl_int"});
    put(CLC_RECORD_DEVICE, start_ns, &(struct clc_device){DEVICE, .name = names[0]});
    put(CLC_RECORD_QUEUE, start_ns, &(struct clc_queue){QUEUE, .device = DEVICE});
    struct clc_build build = {SOURCE_BUILD, .options = "-DX=\"1\""};
    must(clc_writer_text(writer, source, strlen(source), &build.source));
    put(CLC_RECORD_BUILD, start_ns, &build);
    put(CLC_RECORD_BUILD, start_ns, &(struct clc_build){BINARY_BUILD, .origin = CLC_ORIGIN_BINARY});
    for (size_t i = 0; i < CLC_COUNT(names); i++)
        put(CLC_RECORD_KERNEL, start_ns,
            &(struct clc_kernel){
                FIRST_KERNEL + i, i + 1 < CLC_COUNT(names) ? SOURCE_BUILD : BINARY_BUILD,
                .name = names[i], .parameter_count = 1,
                .parameters = &(struct clc_kernel_parameter){names[i], .type = "int"}});
}

static void put_launch(uint64_t id, uint64_t calls, bool finishes)
{
    size_t kernel = id % CLC_COUNT(names);
    uint64_t time = start_ns + id * 100000, enqueue = call(ENQUEUE, time, 4000);
    int32_t value = (int32_t)id;
    struct clc_argument argument = {CLC_ARGUMENT_VALUE, .value = {(uint8_t *)&value, sizeof value}};
    put(CLC_RECORD_LAUNCH, time + 4000,
        &(struct clc_launch){id, enqueue, FIRST_KERNEL + kernel, QUEUE, DEVICE,
                             id / CLC_COUNT(names), .dimensions = 2, .global = {64, 32, 1},
                             .local = {8, 4, 1}, .arguments = &argument, .argument_count = 1,
                             .ranges = &names[kernel], .range_count = 1});
    for (uint64_t i = 0; i < calls; i++)
        call(FLUSH, time + 5000 + i * (70000 / calls), 1);
    if (!finishes) {
        call(FINISH, time + 80000, 0);
        return;
    }
    uint64_t begun = device_time(time + 10000);
    put(CLC_RECORD_EXECUTION, time + 80000,
        &(struct clc_command){id, enqueue, QUEUE, DEVICE, CLC_COMMAND_KERNEL, .host_ns = time,
                              .host_span_ns = 4000, .timed = true, device_time(time + 2000), begun,
                              begun, begun + (kernel + 1) * 10000});
    put(CLC_RECORD_MARKER, time + 90000,
        &(struct clc_marker){enqueue, CLC_MARKER_NESTED, 7, names[kernel], time, time + 90000});
}

static void put_overhead(void)
{
    put(CLC_RECORD_OVERHEAD, start_ns, &(struct clc_overhead){0, start_ns, 100, "save inputs"});
    put(CLC_RECORD_OVERHEAD, start_ns, &(struct clc_overhead){0, start_ns, 300, "save binaries"});
}

static uint64_t number(int argc, char **argv, int index, uint64_t usual)
{
    return index < argc ? strtoull(argv[index], NULL, 10) : usual;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    uint64_t launches = number(argc, argv, 2, 0);
    const char *scene = argc > 5 ? argv[5] : "";
    bool died = strcmp(scene, "died") == 0;
    must(clc_capture_create(
        argv[1], &(struct clc_run){names, 4, died ? "killed by SIGSEGV" : "exited with 0", died}));
    for (unsigned process = 0; process < number(argc, argv, 4, 1); process++) {
        struct clc_writer *writer;
        must(clc_writer_open(argv[1], &writer));
        must(clc_log_open(writer, 7, &stream));
        next_call = 0;
        put_objects(writer, process);
        if (strcmp(scene, "overhead") == 0)
            put_overhead();
        for (uint64_t id = 0; id < launches; id++)
            put_launch(id, number(argc, argv, 3, 0), !died || id + 1 < launches);
        if (!died)
            put(CLC_RECORD_END, start_ns + launches * 100000, &(struct clc_end){0});
        must(clc_log_close(stream));
        must(clc_writer_close(writer));
    }
    must(clc_capture_finish(argv[1], NULL));
    return 0;
}
