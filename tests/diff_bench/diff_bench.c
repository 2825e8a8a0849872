/* diff_bench DIRECTORY: writes pairs of captures there, one pair at a time, and prints cldiff's
 * processor time and peak memory beside the time that it takes just to decompress both. */
#include "analysis/types/element.h"
#include "base/file.h"
#include "format/capture.h"
#include "format/launch.h"
#include "format/stream/writer.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)
#define ROUNDS 5

static const struct workload {
    const char *title, *type;
    size_t size, launches;
    size_t stride; /* every so many elements differ; 0: none */
    const char *option;
} workloads[] = {
    {"float, all differ", "float", 32 * MIB, 4, 1, "--json"},
    {"float, all within --rtol", "float", 32 * MIB, 4, 1, "--rtol=1e-3"},
    {"float, 1 in 10,000 differs", "float", 32 * MIB, 4, 10000, "--json"},
    {"double, all differ", "double", 32 * MIB, 4, 1, "--json"},
    {"half, all differ", "half", 32 * MIB, 4, 1, "--json"},
    {"int, all differ", "int", 32 * MIB, 4, 1, "--json"},
    {"uchar, all differ", "uchar", 32 * MIB, 4, 1, "--json"},
    {"float3, all differ", "float3", 32 * MIB, 4, 1, "--json"},
    {"equal", "float", 32 * MIB, 4, 0, "--json"},
    {"100,000 launches differ", "float", 16, 100000, 1, "--rtol=0"},
    {"1,000,000 launches differ", "float", 16, 1000000, 1, "--rtol=0"},
    {"1,000,000 equal launches", "float", 16, 1000000, 0, "--rtol=0"},
};

/* Smooth data with noise in its last bits, as a simulation has. */
static void fill(const struct workload *workload, size_t launch, bool changed, uint8_t *data)
{
    struct clc_type type;
    clc_type_parse(workload->type, &type);
    const struct clc_member *member = &type.members[0];
    for (size_t i = 0; i < workload->size / member->size; i++) {
        double real = (double)launch + 2 + sin((double)i * 1e-3);
        float narrow = (float)real;
        uint64_t bits = (uint64_t)(real * 1e6);
        if (member->scalar == CLC_SCALAR_FLOAT)
            memcpy(&bits, &narrow, sizeof narrow);
        else if (member->scalar == CLC_SCALAR_DOUBLE)
            memcpy(&bits, &real, sizeof real);
        else if (member->scalar == CLC_SCALAR_HALF)
            bits = clc_small_float_bits(CLC_SCALAR_HALF, real);
        bits ^= clc_hash_bytes(&i, sizeof i).low & 7;
        bits += changed && workload->stride && i % workload->stride == 0;
        memcpy(data + i * member->size, &bits, member->size);
    }
}

static clc_status write_launches(const struct workload *workload, bool changed,
                                 struct clc_writer *writer, struct clc_log *log, uint8_t *data)
{
    struct clc_kernel_parameter parameter = {.name = "data", .type = workload->type};
    struct clc_argument argument = {
        .kind = CLC_ARGUMENT_BUFFER, .allocation = 1, .size = workload->size};
    struct clc_version version = {.allocation = 1};
    CLC_TRY(
        clc_log_record(log, CLC_RECORD_PROCESS, 0, &(struct clc_process){.keeps_results = true}));
    CLC_TRY(clc_log_record(
        log, CLC_RECORD_KERNEL, 0,
        &(struct clc_kernel){
            .id = 1, .name = "step", .parameters = &parameter, .parameter_count = 1}));
    CLC_TRY(clc_log_record(log, CLC_RECORD_ALLOCATION, 0,
                           &(struct clc_allocation){.id = 1, .size = workload->size}));
    memset(data, 0, workload->size);
    CLC_TRY(clc_writer_content(writer, data, workload->size, &version.content));
    for (size_t id = 0; id < workload->launches; id++) {
        struct clc_launch launch = {.id = id,
                                    .kernel = 1,
                                    .ordinal = id,
                                    .dimensions = 1,
                                    .global = {1, 1, 1},
                                    .arguments = &argument,
                                    .argument_count = 1,
                                    .saved = true};
        struct clc_snapshot snapshot = {.id = id, .versions = &version, .version_count = 1};
        CLC_TRY(clc_log_record(log, CLC_RECORD_LAUNCH, id, &launch));
        CLC_TRY(clc_log_record(log, CLC_RECORD_INPUTS, id, &snapshot));
        fill(workload, id, changed, data);
        CLC_TRY(clc_writer_content(writer, data, workload->size, &version.content));
        CLC_TRY(clc_log_record(log, CLC_RECORD_OUTPUTS, id, &snapshot));
    }
    return clc_ok();
}

static void need(clc_status status)
{
    if (!clc_failed(status))
        return;
    fprintf(stderr, "diff_bench: %s\n", status.message);
    exit(2);
}

/* In a child, so that its memory does not count toward cldiff's peak. */
static void write_capture(const struct workload *workload, const char *path, bool changed)
{
    int status = 0;
    pid_t child = fork();
    if (child != 0) {
        bool good = child > 0 && waitpid(child, &status, 0) == child && status == 0;
        need(good ? clc_ok() : clc_fail(CLC_SYSTEM, "cannot write %s", path));
        return;
    }
    struct clc_writer *writer;
    struct clc_log *log;
    uint8_t *data = malloc(workload->size);
    need(data ? clc_capture_create(path, &(struct clc_run){.ending = ""}) : clc_no_memory());
    need(clc_writer_open(path, &writer));
    need(clc_log_open(writer, 0, &log));
    need(write_launches(workload, changed, writer, log, data));
    need(clc_log_record(log, CLC_RECORD_END, workload->launches, &(struct clc_end){0}));
    need(clc_log_close(log));
    need(clc_writer_close(writer));
    _exit(0);
}

static double decompress(const char *path, size_t launches)
{
    static uint8_t chunk[CLC_CHUNK_SIZE];
    clock_t start = clock();
    struct clc_reader *reader;
    struct clc_launch_view view = {0};
    need(clc_reader_open(path, 0, &reader));
    for (size_t id = 0; id < launches; id++) {
        need(clc_launch_load(reader, id, &view));
        const struct clc_content *content = &view.memory[0].after;
        for (size_t i = 0; i < clc_chunk_count(content->size); i++)
            need(clc_reader_content(reader, content, i * CLC_CHUNK_SIZE,
                                    clc_chunk_size(content->size, i), chunk));
    }
    clc_launch_free(&view);
    clc_reader_close(reader);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static double run_cldiff(const char *option, long *peak_kib)
{
    int status = 0;
    struct rusage usage = {0};
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execl(CLDIFF, CLDIFF, "expected", "actual", option, (char *)NULL);
        _exit(2);
    }
    bool good = child > 0 && wait4(child, &status, 0, &usage) == child && WIFEXITED(status) &&
                WEXITSTATUS(status) < 2;
    need(good ? clc_ok() : clc_fail(CLC_SYSTEM, "cldiff failed"));
    *peak_kib = usage.ru_maxrss;
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void measure(const struct workload *workload)
{
    write_capture(workload, "expected", false);
    write_capture(workload, "actual", true);
    double reading = INFINITY, comparing = INFINITY;
    long peak_kib = 0;
    for (int round = 0; round < (workload->size < MIB ? 1 : ROUNDS); round++) {
        reading = fmin(reading, decompress("expected", workload->launches) +
                                    decompress("actual", workload->launches));
        comparing = fmin(comparing, run_cldiff(workload->option, &peak_kib));
    }
    printf("%-28s %10.3f %8.3f %7.2f %9ld\n", workload->title, reading, comparing,
           reading / comparing, peak_kib >> 10);
    fflush(stdout);
    clc_remove_tree(AT_FDCWD, "expected");
    clc_remove_tree(AT_FDCWD, "actual");
}

int main(int argc, char **argv)
{
    if (argc < 2 || chdir(argv[1]) != 0) {
        fprintf(stderr, "usage: diff_bench EMPTY_DIRECTORY [PART_OF_A_TITLE]\n");
        return 2;
    }
    printf("%-28s %10s %8s %7s %9s\n", "", "reading s", "cldiff s", "speed", "peak MiB");
    fflush(stdout);
    for (size_t i = 0; i < CLC_COUNT(workloads); i++)
        if (argc < 3 || strstr(workloads[i].title, argv[2]))
            measure(&workloads[i]);
    return 0;
}
