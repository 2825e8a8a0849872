/* Runs the steps of a trace that move bytes. */
#include "replay/backends/opencl/trace/planner.h"
#include "replay/backends/opencl/trace/recall.h"
#include "replay/trace/backend.h"

#include <string.h>

static clc_status wrong_size(const struct clc_transfer *transfer)
{
    return clc_fail(CLC_DAMAGED, "the data of %s does not have the size of its region",
                    transfer->step->name);
}

/* Rows of `size` bytes, `rows` to a slice. */
struct shape {
    uint64_t size, rows, slices;
};

static cl_mem object_of(struct clc_recall *recall)
{
    const struct clc_api_enqueue *enqueue = recall->function->enqueue;
    return clc_recall_pointer(recall, enqueue->source >= 0 ? enqueue->source : enqueue->target);
}

static clc_status find_shape(const struct clc_transfer *transfer, struct clc_recall *recall,
                             struct shape *shape)
{
    const size_t *region = clc_recall_named_pointer(recall, "region");
    *shape = region ? (struct shape){region[0], region[1], region[2]}
                    : (struct shape){transfer->step->size, 1, 1};
    size_t pixel_size = 1;
    if (clc_recall_slot(recall, "image"))
        clc_cl.clGetImageInfo(object_of(recall), CL_IMAGE_ELEMENT_SIZE, sizeof pixel_size,
                              &pixel_size, NULL);
    uint64_t total = 0;
    if (__builtin_mul_overflow(shape->size, pixel_size, &shape->size) ||
        __builtin_mul_overflow(shape->size, shape->rows, &total) ||
        __builtin_mul_overflow(total, shape->slices, &total) || total != transfer->host_size)
        return wrong_size(transfer);
    return clc_ok();
}

/* The capture has the host's rows packed, wherever the app had them. */
static clc_status run_with_host(const struct clc_transfer *transfer, struct clc_recall *recall)
{
    static const char *const pitches[] = {"host_row_pitch",  "host_slice_pitch",
                                          "row_pitch",       "slice_pitch",
                                          "input_row_pitch", "input_slice_pitch"};
    static const size_t origin[3];
    struct shape shape;
    CLC_TRY(find_shape(transfer, recall, &shape));
    for (size_t i = 0; i < CLC_COUNT(pitches); i++) {
        uint64_t *slot = clc_recall_slot(recall, pitches[i]);
        if (slot)
            *slot = 0;
    }
    uint64_t *host_origin = clc_recall_slot(recall, "host_origin");
    if (host_origin)
        *host_origin = (uintptr_t)origin;
    for (size_t i = 0; i < recall->function->parameter_count; i++)
        if (recall->function->parameters[i].type->class == CLC_CLASS_HOST)
            recall->slots[i] = (uintptr_t)transfer->host;
    void *none = NULL;
    return clc_recall_invoke(recall, &none);
}

static size_t pitch_of(struct clc_recall *recall, const char *name)
{
    const size_t *pitch = clc_recall_named_pointer(recall, name);
    return pitch ? *pitch : 0;
}

/* Each mapping lasts one step: to look at the bytes, or to put in what the host wrote. */
static clc_status run_mapped(const struct clc_transfer *transfer, struct clc_recall *recall)
{
    bool write = transfer->step->kind == CLC_STEP_UPLOAD;
    struct shape shape;
    CLC_TRY(find_shape(transfer, recall, &shape));
    uint64_t *flags = clc_recall_slot(recall, "map_flags");
    if (flags)
        *flags = write ? CL_MAP_WRITE : CL_MAP_READ;
    void *mapped = NULL;
    CLC_TRY(clc_recall_invoke(recall, &mapped));
    cl_mem_object_type type = 0;
    clc_cl.clGetMemObjectInfo(object_of(recall), CL_MEM_TYPE, sizeof type, &type, NULL);
    size_t slice_pitch = pitch_of(recall, "image_slice_pitch");
    size_t row_pitch =
        type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? slice_pitch : pitch_of(recall, "image_row_pitch");
    for (uint64_t i = 0; i < shape.rows * shape.slices; i++) {
        uint8_t *row =
            (uint8_t *)mapped + i / shape.rows * slice_pitch + i % shape.rows * row_pitch;
        uint8_t *host = transfer->host + i * shape.size;
        memcpy(write ? row : host, write ? host : row, shape.size);
    }
    cl_command_queue queue = clc_recall_device(recall)->queue;
    CLC_TRY(clc_cl_status(
        clc_cl.clEnqueueUnmapMemObject(queue, object_of(recall), mapped, 0, NULL, NULL),
        "clEnqueueUnmapMemObject"));
    return clc_cl_status(clc_cl.clFinish(queue), "clFinish");
}

/* Fills the window with whole repeats of the pattern. Returns how many bytes that is, or 0. */
static size_t repeat_pattern(struct clc_recall *recall, uint8_t *window, uint64_t wanted)
{
    const uint64_t *byte = clc_recall_slot(recall, "value");
    const uint64_t *given_size = clc_recall_slot(recall, "pattern_size");
    const void *pattern = byte ? byte : clc_recall_named_pointer(recall, "pattern");
    size_t size = given_size ? *given_size : 1, filled = 0;
    for (; pattern && size && filled < wanted && size <= CLC_WINDOW_SIZE - filled; filled += size)
        memcpy(window + filled, pattern, size);
    return filled;
}

/* SVM and USM may have become the other kind here, or plain pages, so the call itself is no use. */
static clc_status run_on_pointers(const struct clc_transfer *transfer, struct clc_recall *recall)
{
    const struct clc_step *step = transfer->step;
    int64_t from = (int64_t)step->source.offset, to = (int64_t)step->target.offset;
    if (transfer->host && transfer->host_size != step->size)
        return wrong_size(transfer);
    if (step->kind == CLC_STEP_READ_BACK)
        return clc_resident_read(transfer->source, from, step->size, transfer->host);
    if (transfer->host)
        return clc_resident_write(transfer->target, to, step->size, transfer->host);
    uint8_t *window = recall->residents[0]->context->session->window;
    size_t piece =
        step->kind == CLC_STEP_FILL ? repeat_pattern(recall, window, step->size) : CLC_WINDOW_SIZE;
    if (piece == 0 && step->size)
        return wrong_size(transfer);
    for (uint64_t done = 0; done < step->size; done += piece) {
        size_t size = step->size - done < piece ? (size_t)(step->size - done) : piece;
        if (step->kind == CLC_STEP_COPY)
            CLC_TRY(clc_resident_read(transfer->source, from + (int64_t)done, size, window));
        CLC_TRY(clc_resident_write(transfer->target, to + (int64_t)done, size, window));
    }
    return clc_ok();
}

static clc_status run(const struct clc_transfer *transfer)
{
    const struct clc_step *step = transfer->step;
    if (!transfer->target && !transfer->source)
        return clc_ok();
    struct clc_recall recall = {
        .plan = transfer->plan,
        .residents = {transfer->target ? transfer->target : transfer->source, transfer->source}};
    if (transfer->target)
        transfer->target->scanned = transfer->target->blank = false;
    void *none = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_recall_decode(&recall, &step->command));
    if (step->kind == CLC_STEP_READ_BACK ? step->source.is_pointer : step->target.is_pointer)
        status = run_on_pointers(transfer, &recall);
    else if (recall.function->enqueue->kind == CLC_COMMAND_MAP)
        status = run_mapped(transfer, &recall);
    else if (transfer->host)
        status = run_with_host(transfer, &recall);
    else
        status = clc_recall_invoke(&recall, &none);
cleanup:
    clc_recall_end(&recall);
    return status;
}

static uint64_t number_of(struct clc_recall *recall, const char *name, uint64_t otherwise)
{
    const uint64_t *slot = clc_recall_slot(recall, name);
    return slot && *slot ? *slot : otherwise;
}

static clc_status deliver_rows(const struct clc_transfer *transfer, struct clc_recall *recall)
{
    struct shape shape;
    CLC_TRY(find_shape(transfer, recall, &shape));
    uint64_t row = number_of(recall, "host_row_pitch", number_of(recall, "row_pitch", shape.size));
    if (transfer->source->allocation.image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        row = number_of(recall, "slice_pitch", row);
    uint64_t slice =
        number_of(recall, "host_slice_pitch", number_of(recall, "slice_pitch", row * shape.rows));
    const size_t *origin = clc_recall_named_pointer(recall, "host_origin");
    uint64_t start = transfer->step->target.offset +
                     (origin ? origin[0] + origin[1] * row + origin[2] * slice : 0);
    for (uint64_t i = 0; i < shape.rows * shape.slices; i++)
        CLC_TRY(clc_resident_write(transfer->target,
                                   (int64_t)(start + i / shape.rows * slice + i % shape.rows * row),
                                   shape.size, transfer->host + i * shape.size));
    return clc_ok();
}

static clc_status deliver(const struct clc_transfer *transfer)
{
    struct clc_recall recall = {.plan = transfer->plan, .residents = {transfer->source}};
    clc_status status = clc_recall_decode(&recall, &transfer->step->command);
    if (!clc_failed(status))
        status = deliver_rows(transfer, &recall);
    clc_recall_end(&recall);
    return status;
}

const struct clc_trace_backend clc_opencl_trace = {clc_opencl_plan, run, deliver};
