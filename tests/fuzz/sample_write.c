#include "tests/fuzz/sample.h"

#include "base/file.h"
#include "format/stream/writer_state.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DEVICE = 1,
    BUILD,
    KERNEL,
    LARGE,
    SMALL,
    FUNCTION
};

void must(clc_status status)
{
    if (clc_failed(status)) {
        (void)fprintf(stderr, "%s\n", status.message);
        abort();
    }
}

void sample_load(const char *path, const char *name, struct clc_buffer *data)
{
    char file[PATH_MAX];
    (void)snprintf(file, sizeof(file), "%s/%s", path, name);
    must(clc_file_read(AT_FDCWD, file, file, UINT32_MAX, data));
}

/* In place: some file systems flush a file that was emptied or replaced. */
void sample_store(const char *path, const char *name, struct clc_bytes data)
{
    char file[PATH_MAX];
    (void)snprintf(file, sizeof(file), "%s/%s", path, name);
    int fd = open(file, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (!clc_write_at(fd, data.data, data.size, 0) || ftruncate(fd, (off_t)data.size) != 0)
        must(clc_fail_errno("cannot write %s", file));
    close(fd);
}

/* LARGE needs a tree of two chunks, and SMALL does not compress. */
static uint8_t large[CLC_CHUNK_SIZE + 256], small[40];

static void write_objects(struct clc_writer *writer, struct clc_log *log)
{
    static const char source[] = "kernel void k(global int *a,\n global int *b, int n) {}\n";
    struct clc_build build = {.id = BUILD, .options = "-DX"};
    struct clc_kernel_parameter parameters[] = {{.name = "a", .type = "int*"}, {.name = "b"}};
    struct clc_parameter call_parameters[] = {{"sizes", "size_t", false},
                                              {"event", "cl_event", true}};
    must(clc_writer_text(writer, source, strlen(source), &build.source));
    must(clc_log_record(log, CLC_RECORD_PROCESS, 1, &(struct clc_process){.pid = 7, .host = "h"}));
    must(clc_log_record(
        log, CLC_RECORD_FUNCTION, 1,
        &(struct clc_function){FUNCTION, "enqueue", "cl_int", "", call_parameters, 2}));
    must(
        clc_log_record(log, CLC_RECORD_DEVICE, 1, &(struct clc_device){.id = DEVICE, .name = "d"}));
    must(clc_log_record(log, CLC_RECORD_BUILD, 1, &build));
    must(clc_log_record(
        log, CLC_RECORD_KERNEL, 1,
        &(struct clc_kernel){KERNEL, BUILD, "k", "", parameters, .parameter_count = 2}));
    must(clc_log_record(log, CLC_RECORD_ALLOCATION, 1,
                        &(struct clc_allocation){.id = LARGE, .size = sizeof(large)}));
    must(clc_log_record(log, CLC_RECORD_ALLOCATION, 1,
                        &(struct clc_allocation){.id = SMALL, .size = sizeof(small)}));
}

static void write_call(struct clc_log *log, uint64_t time, uint64_t id)
{
    struct clc_buffer values = {0};
    clc_put_list(&values, 2);
    clc_put_unsigned(&values, id);
    clc_put_string(&values, "text", 4);
    must(clc_log_entry(log, time, id, FUNCTION, clc_buffer_bytes(&values)));
    clc_buffer_clear(&values);
    clc_put_object(&values, 100 + id);
    must(clc_log_return(log, time, id, 0, clc_buffer_bytes(&values)));
    clc_buffer_free(&values);
}

/* Only launch 0 reaches LARGE, which keeps a walk over the capture quick. */
static void write_launch(struct clc_writer *writer, struct clc_log *log, uint64_t id)
{
    uint64_t time = 10 * (id + 1);
    struct clc_argument arguments[] = {
        {.kind = CLC_ARGUMENT_BUFFER, .allocation = SMALL, .size = sizeof(small)},
        {.kind = CLC_ARGUMENT_BUFFER, .allocation = id ? SMALL : LARGE, .offset = 8, .size = 16},
        {.kind = CLC_ARGUMENT_VALUE, .value = {small, 4}},
    };
    struct clc_launch launch = {.id = id,
                                .call = id,
                                .kernel = KERNEL,
                                .device = DEVICE,
                                .dimensions = 1,
                                .global = {8, 1, 1},
                                .arguments = arguments,
                                .argument_count = 3,
                                .saved = true};
    write_call(log, time, id);
    must(clc_log_record(log, CLC_RECORD_LAUNCH, time, &launch));
    for (enum clc_kind kind = CLC_RECORD_INPUTS; kind <= CLC_RECORD_OUTPUTS; kind++) {
        struct clc_version versions[] = {{.allocation = SMALL}, {.allocation = LARGE}};
        for (size_t i = 0; i < sizeof(small); i++)
            small[i] = (uint8_t)(i * 37 + id * 2 + kind);
        must(clc_writer_content(writer, small, sizeof(small), &versions[0].content));
        must(clc_writer_content(writer, large, sizeof(large), &versions[1].content));
        must(clc_log_record(log, kind, time,
                            &(struct clc_snapshot){id, versions, id ? 1 : 2, "", "", false}));
    }
    must(
        clc_log_record(log, CLC_RECORD_EXECUTION, time,
                       &(struct clc_command){.id = id, .timed = true, .start_ns = 5, .end_ns = 9}));
}

static void write_stream(const char *path, bool sealed)
{
    struct clc_writer *writer;
    struct clc_log *log;
    for (size_t i = CLC_CHUNK_SIZE; i < sizeof(large); i += 4)
        large[i] = (uint8_t)(i / 4);
    must(clc_writer_open(path, &writer));
    must(clc_log_open(writer, 1, &log));
    write_objects(writer, log);
    for (uint32_t id = 0; id < SAMPLE_LAUNCHES; id++) {
        must(clc_log_close(log));
        must(clc_log_open(writer, 1 + id % 2, &log));
        if (id == SAMPLE_LAUNCHES - 1) {
            must(clc_log_spread(log, 10 * (uint64_t)id, 2));
            writer->pack.desks[0].is_taken = true;
        }
        write_launch(writer, log, id);
    }
    if (!sealed)
        _exit(0);
    must(clc_log_record(log, CLC_RECORD_END, 100, &(struct clc_end){0}));
    must(clc_log_close(log));
    must(clc_writer_close(writer));
}

void sample_write(const char *path, bool sealed)
{
    const char *command[] = {"app", "--flag"};
    struct clc_run run = {command, CLC_COUNT(command), "exited with 0", false};
    must(clc_capture_create(path, &run));
    if (sealed) {
        write_stream(path, true);
        must(clc_capture_finish(path, NULL));
        return;
    }
    int status;
    pid_t child = fork();
    if (child == 0)
        write_stream(path, false);
    if (waitpid(child, &status, 0) != child || status != 0)
        abort();
}
