/* The input says where the pointers of some CUDA launches lie in a pool, how they are labelled and
 * what the launches write. Two such runs are read as arrays, searched for NaNs and compared. */
#include "analysis/clang/types.h"
#include "analysis/data/strided.h"
#include "analysis/diff/diff.h"
#include "analysis/nans/nans.h"
#include "base/file.h"
#include "format/record/valid.h"
#include "format/stream/writer.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <stdlib.h>

enum {
    DEVICE = 1,
    BUILD,
    KERNEL,
    POOL,
    POOL_ADDRESS = 0x70000000,
    POOL_SIZE = 256,
    LAUNCHES = 3,
    POINTERS = 3, /* the last lies inside a value */
    MOST_GATHERED = 1 << 16
};

void fuzz_start(void)
{
    /* For each pointer: its offset; its label's offset, type, flags and rank; sizes and strides. */
    static const uint8_t launch[] = {0,  0,  0,  0, 2, 4, 16,  4, 4, /* dense */
                                     64, 64, 1,  1, 2, 4, 2,   4, 8, /* transposed */
                                     99, 96, 4,  2, 1, 4, 255,       /* reversed */
                                     64, 8,  255};                   /* the bytes that it writes */
    struct clc_buffer seed = {0};
    for (int i = 0; i < LAUNCHES; i++)
        clc_buffer_append(&seed, launch, sizeof launch);
    fuzz_add_seed(clc_buffer_bytes(&seed));
    clc_buffer_free(&seed);
}

static uint8_t take(struct clc_bytes *input)
{
    return input->size ? (input->size--, *input->data++) : 0;
}

/* Mostly a small one, of either sign. */
static int64_t take_number(struct clc_bytes *input)
{
    int8_t small = (int8_t)take(input);
    return small > -96 ? small : (int64_t)(((uint64_t)1 << (small & 31) * 2 << 1) - (small & 1));
}

/* False where no reader would accept it. */
static bool take_label(struct clc_bytes *input, uint32_t argument, struct clc_label_axis *axes,
                       struct clc_label *label)
{
    static const char *const types[] = {"float32",     "bfloat16", "complex64", "int64",
                                        "float8_e5m2", "bool",     "unknown"};
    *label = (struct clc_label){argument, .allocation = POOL, .name = "x", .axes = axes};
    label->offset = take(input);
    label->type = types[take(input) % CLC_COUNT(types)];
    uint8_t flags = take(input);
    label->fresh = flags & 1;
    label->incidental = flags & 2;
    label->born = flags >> 2 & 3;
    label->rank = take(input) % (CLC_MAX_RANK + 1);
    for (size_t i = 0; i < label->rank; i++) {
        axes[i].size = (uint64_t)take_number(input);
        axes[i].stride = take_number(input);
    }
    const struct clc_label_type *type = clc_label_type(label->type);
    uint64_t before;
    return clc_axes_span(axes, label->rank, type ? type->size : 3, &label->size, &before) &&
           label_is_valid(label);
}

static void write_pool(struct clc_writer *writer, struct clc_log *log, enum clc_kind kind,
                       uint64_t id, const uint8_t *pool)
{
    struct clc_version version = {.allocation = POOL};
    must(clc_writer_content(writer, pool, POOL_SIZE, &version.content));
    must(clc_log_record(log, kind, id + 2, &(struct clc_snapshot){id, &version, 1, "", "", false}));
}

static void write_launch(struct clc_log *log, uint64_t id, struct clc_bytes *input)
{
    struct clc_argument arguments[POINTERS];
    struct clc_label labels[POINTERS];
    struct clc_label_axis axes[POINTERS][CLC_MAX_RANK];
    struct clc_launch launch = {.id = id,
                                .call = id,
                                .ordinal = id,
                                .kernel = KERNEL,
                                .device = DEVICE,
                                .domain = CLC_DOMAIN_CUDA,
                                .dimensions = 1,
                                .global = {8, 1, 1},
                                .arguments = arguments,
                                .argument_count = POINTERS,
                                .labels = labels,
                                .saved = true};
    uint64_t address = 0;
    for (uint32_t i = 0; i < POINTERS; i++) {
        uint8_t offset = take(input);
        address = POOL_ADDRESS + offset;
        arguments[i] = (struct clc_argument){CLC_ARGUMENT_POINTER, .allocation = POOL,
                                             .offset = offset, .size = POOL_SIZE - offset};
        launch.label_count += take_label(input, i, axes[i], &labels[launch.label_count]);
    }
    arguments[POINTERS - 1] = (struct clc_argument){
        CLC_ARGUMENT_VALUE, .value = {(const uint8_t *)&address, sizeof address}};
    must(clc_log_record(log, CLC_RECORD_LAUNCH, id + 2, &launch));
}

static void write_run(const char *path, struct clc_bytes input, uint8_t flipped)
{
    struct clc_writer *writer;
    struct clc_log *log;
    uint8_t pool[POOL_SIZE] = {0};
    (void)clc_remove_tree(AT_FDCWD, path);
    must(clc_capture_create(path, &(struct clc_run){.ending = "exited with 0"}));
    must(clc_writer_open(path, &writer));
    must(clc_log_open(writer, 1, &log));
    must(clc_log_record(log, CLC_RECORD_PROCESS, 1, &(struct clc_process){.pid = 7}));
    must(clc_log_record(log, CLC_RECORD_DEVICE, 1, &(struct clc_device){.id = DEVICE}));
    must(clc_log_record(log, CLC_RECORD_BUILD, 1,
                        &(struct clc_build){.id = BUILD, .origin = CLC_ORIGIN_BINARY}));
    must(clc_log_record(log, CLC_RECORD_KERNEL, 1,
                        &(struct clc_kernel){KERNEL, BUILD, .name = "k"}));
    must(clc_log_record(log, CLC_RECORD_ALLOCATION, 1,
                        &(struct clc_allocation){POOL, .kind = CLC_ALLOCATION_USM_DEVICE,
                                                 .size = POOL_SIZE, .address = POOL_ADDRESS}));
    for (uint64_t id = 0; id < LAUNCHES; id++) {
        write_launch(log, id, &input);
        write_pool(writer, log, CLC_RECORD_INPUTS, id, pool);
        uint8_t at = take(&input), size = take(&input), value = take(&input) ^ flipped;
        while (size--)
            pool[at++] = value;
        write_pool(writer, log, CLC_RECORD_OUTPUTS, id, pool);
    }
    must(clc_log_record(log, CLC_RECORD_END, 100, &(struct clc_end){0}));
    must(clc_log_close(log));
    must(clc_writer_close(writer));
}

static void read_operand(struct clc_reader *reader, struct clc_launch_view *view, size_t index)
{
    static struct clc_type type;
    static uint8_t items[MOST_GATHERED];
    struct clc_types types = {0};
    struct clc_launch_operand operand = clc_operand(view, index);
    clc_argument_type(&types, reader, view, index, &type);
    clc_types_free(&types);
    uint64_t at[CLC_MAX_RANK];
    for (uint64_t offset = 0; operand.label && offset < POOL_SIZE; offset += 5)
        if (clc_label_coordinates(operand.label, offset, at))
            for (size_t i = 0; i < operand.label->rank; i++)
                if (at[i] >= operand.label->axes[i].size)
                    abort();
    struct clc_strided strided = clc_strided_whole(&operand, &type);
    if (!strided.label || strided.size > sizeof items)
        return;
    /* What was gathered can be put back. */
    struct clc_bytes bytes = {items, strided.size};
    must(clc_strided_gather(&strided, reader, &operand.memory->before.content, items));
    must(clc_strided_scatter(&strided, reader, &operand, &view->arena, &bytes));
}

static void read_run(struct clc_capture *capture)
{
    struct clc_reader *reader;
    struct clc_launch_view view = {0};
    must(clc_capture_process(capture, 0, &reader));
    for (uint64_t id = 0; id < LAUNCHES; id++) {
        must(clc_launch_load(reader, id, &view));
        for (size_t i = 0; i < view.operand_count; i++)
            read_operand(reader, &view, i);
    }
    clc_launch_free(&view);
    struct clc_nans nans = {.capture = capture};
    must(clc_nans_find(&nans, &(struct clc_selection){0}));
    clc_nans_free(&nans);
}

static clc_status pass_over(const struct finding *finding, void *context)
{
    (void)finding, (void)context;
    return clc_ok();
}

void fuzz_one(struct clc_bytes input)
{
    struct clc_diff_options options = {.tolerance = {.numeric = input.size % 2, .ulp = 1},
                                       .report = pass_over};
    struct summary summary = {0};
    /* The second run may have other labels, too. */
    size_t skipped = input.size > 128 ? input.size / 2 : 0;
    write_run("first", input, 0);
    write_run("second", (struct clc_bytes){input.data + skipped, input.size - skipped}, 0x40);
    must(clc_capture_open("first", &options.captures[0]));
    must(clc_capture_open("second", &options.captures[1]));
    read_run(options.captures[0]);
    must(clc_comparer_create(&options.tolerance, NULL, &options.comparer));
    clc_ignore(clc_diff(&options, &summary));
    clc_comparer_free(options.comparer);
    clc_capture_close(options.captures[0]);
    clc_capture_close(options.captures[1]);
}
