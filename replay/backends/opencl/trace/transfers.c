/* Runs the steps of a trace that move bytes. */
#include "replay/backends/opencl/trace/planner.h"
#include "replay/trace/plan.h"

#include <stdio.h>
#include <string.h>

static clc_status wrong_size(const struct clc_transfer *transfer)
{
    return clc_fail(CLC_DAMAGED, "the data of %s does not have the size of its region",
                    transfer->step->name);
}

/* The slot of a parameter such as "dst_" "origin", or 0. */
static uint64_t slot_of(struct clc_recall *recall, const char *prefix, const char *name)
{
    char whole[32];
    snprintf(whole, sizeof whole, "%s%s", prefix, name);
    const uint64_t *slot = clc_recall_slot(recall, whole);
    return slot ? *slot : 0;
}

static size_t image_fact(uint64_t image, cl_image_info query)
{
    size_t fact = 0;
    clc_cl.clGetImageInfo(clc_as_pointer(image), query, sizeof fact, &fact, NULL);
    return fact;
}

static struct clc_rect box_of(const struct clc_step *step, struct clc_recall *recall, bool target)
{
    const struct clc_step_side *side = target ? &step->target : &step->source;
    const struct clc_allocation *allocation = &side->memory->allocation;
    const size_t *region = clc_recall_named_pointer(recall, "region");
    bool on_host = target && step->kind == CLC_STEP_READ_BACK;
    bool is_rectangle = clc_recall_slot(recall, "host_origin");
    const char *own = step->kind == CLC_STEP_COPY ? (target ? "dst_" : "src_")
                      : is_rectangle              ? (on_host ? "host_" : "buffer_")
                                                  : "";
    uint64_t start = side->offset + (side->is_pointer ? 0 : slot_of(recall, own, "offset"));
    if (!region)
        return (struct clc_rect){start, step->size, 1, 1, 0, 0};
    uint64_t image = slot_of(recall, own, "image");
    uint64_t any = image ? image : slot_of(recall, target ? "src_" : "dst_", "image");
    uint64_t pixel = any ? image_fact(any, CL_IMAGE_ELEMENT_SIZE) : 1;
    struct clc_rect box = {start,
                           region[0] * pixel,
                           region[1],
                           region[2],
                           slot_of(recall, own, "row_pitch"),
                           slot_of(recall, own, "slice_pitch")};
    if (image && !on_host) {
        box.row_pitch = allocation->kind == CLC_ALLOCATION_IMAGE
                            ? allocation->image.width * pixel
                            : image_fact(image, CL_IMAGE_ROW_PITCH);
        box.slice_pitch = box.row_pitch * allocation->image.height;
    } else if (image && box.slice_pitch &&
               step->source.memory->allocation.image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        box.row_pitch = box.slice_pitch;
    }
    box.row_pitch = box.row_pitch ? box.row_pitch : box.size;
    box.slice_pitch = box.slice_pitch ? box.slice_pitch : box.row_pitch * box.rows;
    const size_t *origin = clc_as_pointer(slot_of(recall, own, "origin"));
    if (origin && !(image && on_host))
        box.offset += origin[0] * pixel + origin[1] * box.row_pitch + origin[2] * box.slice_pitch;
    return box;
}

static bool lies_inside(const struct clc_rect *box, uint64_t size)
{
    double end = (double)box->offset + (double)box->size +
                 (double)(box->rows - 1) * (double)box->row_pitch +
                 (double)(box->slices - 1) * (double)box->slice_pitch;
    double total = (double)box->size * (double)box->rows * (double)box->slices;
    return total > 0 && total <= (double)size && end <= (double)size;
}

static cl_mem object_of(struct clc_recall *recall)
{
    const struct clc_api_enqueue *enqueue = recall->function->enqueue;
    return clc_recall_pointer(recall, enqueue->source >= 0 ? enqueue->source : enqueue->target);
}

/* The device's side of a transfer to or from the host. */
static clc_status find_shape(const struct clc_transfer *transfer, struct clc_recall *recall,
                             struct clc_rect *box)
{
    bool target = transfer->step->kind != CLC_STEP_READ_BACK;
    *box = box_of(transfer->step, recall, target);
    bool fits = lies_inside(box, (target ? transfer->target : transfer->source)->allocation.size) &&
                clc_rect_volume(box) == transfer->host_size;
    return fits ? clc_ok() : wrong_size(transfer);
}

/* The capture has the host's rows packed, wherever the app had them. */
static clc_status run_with_host(const struct clc_transfer *transfer, struct clc_recall *recall)
{
    static const char *const pitches[] = {"host_row_pitch",  "host_slice_pitch",
                                          "row_pitch",       "slice_pitch",
                                          "input_row_pitch", "input_slice_pitch"};
    static const size_t origin[3];
    struct clc_rect shape;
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

/* Each mapping lasts one step: to look at the bytes, or to put in what the host wrote. */
static clc_status run_mapped(const struct clc_transfer *transfer, struct clc_recall *recall)
{
    bool write = transfer->step->kind == CLC_STEP_UPLOAD;
    struct clc_rect shape;
    CLC_TRY(find_shape(transfer, recall, &shape));
    uint64_t *flags = clc_recall_slot(recall, "map_flags");
    if (flags)
        *flags = write ? CL_MAP_WRITE : CL_MAP_READ;
    void *mapped = NULL;
    CLC_TRY(clc_recall_invoke(recall, &mapped));
    cl_mem_object_type type = 0;
    clc_cl.clGetMemObjectInfo(object_of(recall), CL_MEM_TYPE, sizeof type, &type, NULL);
    const size_t *row_pitch = clc_recall_named_pointer(recall, "image_row_pitch");
    const size_t *slice_pitch = clc_recall_named_pointer(recall, "image_slice_pitch");
    shape.offset = (uintptr_t)mapped;
    shape.slice_pitch = slice_pitch ? *slice_pitch : 0;
    shape.row_pitch = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? shape.slice_pitch
                      : row_pitch                         ? *row_pitch
                                                          : 0;
    for (uint64_t i = 0; i < shape.rows * shape.slices; i++) {
        uint8_t *row = clc_as_pointer(clc_rect_row(&shape, i)),
                *host = transfer->host + i * shape.size;
        memcpy(write ? row : host, write ? host : row, shape.size);
    }
    cl_command_queue queue = clc_recall_device(recall)->queue;
    CLC_TRY(CLC_CL(clEnqueueUnmapMemObject, queue, object_of(recall), mapped, 0, NULL, NULL));
    return CLC_CL(clFinish, queue);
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

static bool is_on_pointers(const struct clc_step *step)
{
    return step->kind == CLC_STEP_READ_BACK ? step->source.is_pointer : step->target.is_pointer;
}

/* Where a side of a transfer is, and what kind of memory that is unless it is the host's. */
static uint8_t *address_of(const struct clc_resident *resident, uint64_t offset,
                           enum clc_storage *storage)
{
    const struct clc_opencl_memory *own = clc_opencl_memory(&resident->memory);
    *storage = *storage == CLC_STORAGE_OBJECT || *storage == own->storage ? own->storage
                                                                          : CLC_STORAGE_PAGES;
    return own->pointer ? own->pointer + offset : NULL;
}

/* For a step whose own call is of no use on a lane. `*started` stays false if no other is either.
 */
static clc_status start_plainly(const struct clc_transfer *transfer, struct clc_recall *recall,
                                bool *started)
{
    const struct clc_step *step = transfer->step;
    bool reads = step->kind == CLC_STEP_READ_BACK;
    if (!step->size || step->kind == CLC_STEP_FILL)
        return clc_ok();
    if (!is_on_pointers(step)) {
        size_t offset = slot_of(recall, "", "offset");
        *started = true;
        return reads ? CLC_CL(clEnqueueReadBuffer, recall->lane, object_of(recall), CL_FALSE,
                              offset, step->size, transfer->host, 0, NULL, NULL)
                     : CLC_CL(clEnqueueWriteBuffer, recall->lane, object_of(recall), CL_FALSE,
                              offset, step->size, transfer->host, 0, NULL, NULL);
    }
    enum clc_storage storage = CLC_STORAGE_OBJECT;
    uint8_t *to =
        reads ? transfer->host : address_of(transfer->target, step->target.offset, &storage);
    const uint8_t *from = !reads && transfer->host
                              ? transfer->host
                              : address_of(transfer->source, step->source.offset, &storage);
    *started = to && from && (storage == CLC_STORAGE_SVM || storage == CLC_STORAGE_USM);
    if (!*started)
        return clc_ok();
    if (storage == CLC_STORAGE_SVM)
        return CLC_CL(clEnqueueSVMMemcpy, recall->lane, CL_FALSE, to, from, step->size, 0, NULL,
                      NULL);
    return clc_cl_status(clc_recall_device(recall)->usm.copy(recall->lane, CL_FALSE, to, from,
                                                             step->size, 0, NULL, NULL),
                         "clEnqueueMemcpyINTEL");
}

static struct clc_recall recall_for(const struct clc_transfer *transfer)
{
    return (struct clc_recall){
        .lane = transfer->lane,
        .plan = transfer->plan,
        .residents = {transfer->target ? transfer->target : transfer->source, transfer->source}};
}

static clc_status run(const struct clc_transfer *transfer);

/* What needs the host's hand runs once its lane is idle. The other lanes go on meanwhile. */
static clc_status run_on_lane(const struct clc_transfer *transfer, struct clc_recall *recall)
{
    bool started = false;
    CLC_TRY(start_plainly(transfer, recall, &started));
    if (started)
        return CLC_CL(clFlush, recall->lane);
    CLC_TRY(CLC_CL(clFinish, recall->lane));
    struct clc_transfer alone = *transfer;
    alone.lane = NULL;
    return run(&alone);
}

static clc_status run(const struct clc_transfer *transfer)
{
    const struct clc_step *step = transfer->step;
    if (!transfer->target && !transfer->source)
        return clc_ok();
    struct clc_recall recall = recall_for(transfer);
    if (transfer->target)
        transfer->target->scanned = transfer->target->blank = false;
    void *none = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_recall_decode(&recall, &step->command));
    bool maps = recall.function->enqueue->kind == CLC_COMMAND_MAP;
    if (recall.lane && (maps || is_on_pointers(step)))
        status = run_on_lane(transfer, &recall);
    else if (is_on_pointers(step))
        status = run_on_pointers(transfer, &recall);
    else if (maps)
        status = run_mapped(transfer, &recall);
    else if (transfer->host)
        status = run_with_host(transfer, &recall);
    else
        status = clc_recall_invoke(&recall, &none);
cleanup:
    clc_recall_end(&recall);
    return status;
}

static clc_status locate(const struct clc_transfer *transfer, bool target, struct clc_rect *box)
{
    struct clc_recall recall = recall_for(transfer);
    clc_status status = clc_recall_decode(&recall, &transfer->step->command);
    if (!clc_failed(status)) {
        *box = box_of(transfer->step, &recall, target);
        if (!lies_inside(box, (target ? transfer->target : transfer->source)->allocation.size))
            status = wrong_size(transfer);
    }
    clc_recall_end(&recall);
    return status;
}

const struct clc_trace_backend clc_opencl_trace = {clc_opencl_plan, run, locate, &clc_opencl_lanes};
