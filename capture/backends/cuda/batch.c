/* A batch of copies runs as the app made it. Each copy is then recorded as a call of its own inside
 * the batch's, which does nothing, so that it is saved and read like any other. */
#include "capture/backends/cuda/state.h"
#include "capture/memory/turn.h"
#include "format/api/cuda/array.h"

CUresult cuda_did_already(void)
{
    return CUDA_SUCCESS;
}

CUresult cuda_nested_call(struct api_call *call, hook *handle)
{
    const struct api_call given = *call;
    struct call_frame frame = {.backend = &cuda_backend, .slots = given.slots};
    call_enter(call, &frame);
    handle(call);
    call_return(call, &frame);
    return (CUresult)call->status;
}

static void record_done(unsigned number, struct api_call call)
{
    call.function = &clc_cuda_functions[number];
    call.real = (any_function)cuda_did_already;
    cuda_nested_call(&call, cuda_hook_transfer);
}

static size_t or_else(size_t given, size_t usual)
{
    return given ? given : usual;
}

/* Where an end is an array, a copy counts its pixels, and else bytes. 0: they are not plain. */
static size_t unit_of(const CUDA_MEMCPY3D_BATCH_OP *copy)
{
    const CUmemcpy3DOperand *end =
        copy->src.type == CU_MEMCPY_OPERAND_TYPE_ARRAY ? &copy->src : &copy->dst;
    CUDA_ARRAY3D_DESCRIPTOR layout;
    struct clc_image image = {.pixel_size = end->type != CU_MEMCPY_OPERAND_TYPE_ARRAY};
    if (!image.pixel_size && cu.cuArray3DGetDescriptor_v2(&layout, end->op.array.array) == 0)
        clc_cuda_image_of(&layout, &image);
    return image.pixel_size;
}

#define SET_END(box, side, copy, unit)                                                             \
    if ((copy)->side.type == CU_MEMCPY_OPERAND_TYPE_ARRAY) {                                       \
        (box).side##MemoryType = CU_MEMORYTYPE_ARRAY;                                              \
        (box).side##Array = (copy)->side.op.array.array;                                           \
        (box).side##XInBytes = (copy)->side.op.array.offset.x * (unit);                            \
        (box).side##Y = (copy)->side.op.array.offset.y;                                            \
        (box).side##Z = (copy)->side.op.array.offset.z;                                            \
    } else {                                                                                       \
        (box).side##MemoryType = CU_MEMORYTYPE_UNIFIED;                                            \
        (box).side##Device = (copy)->side.op.ptr.ptr;                                              \
        (box).side##Pitch = or_else((copy)->side.op.ptr.rowLength, (copy)->extent.width) * (unit); \
        (box).side##Height = or_else((copy)->side.op.ptr.layerHeight, (copy)->extent.height);      \
    }

static void record_box(const CUDA_MEMCPY3D_BATCH_OP *copy, CUstream stream)
{
    size_t unit = unit_of(copy);
    CUDA_MEMCPY3D box = {.WidthInBytes = copy->extent.width * unit,
                         .Height = copy->extent.height,
                         .Depth = copy->extent.depth};
    SET_END(box, src, copy, unit)
    SET_END(box, dst, copy, unit)
    if (unit) {
        record_done(CLC_API_cuMemcpy3DAsync_v2,
                    (struct api_call){.slots = {as_slot(&box), as_slot(stream)}});
        return;
    }
    cuda_space()->strays++;
    recorder_note(CLC_NOTE_INCOMPLETE,
                  "batched copies of compressed or planar arrays are not saved");
}

void cuda_hook_batch(struct api_call *call)
{
    const struct stream *stream = cuda_stream_of(call, call_pointer(call, "hStream"));
    if (!stream) {
        call_forward(call);
        return;
    }
    const CUDA_MEMCPY3D_BATCH_OP *boxes = call_pointer(call, "copies");
    const CUdeviceptr *to = call_pointer(call, "dsts"), *from = call_pointer(call, "srcs");
    const size_t *sizes = call_pointer(call, "sizes");
    size_t count = call_slot(call, "count") ? call_number(call, "count") : 1;
    turn_begin_write(cuda_space());
    cuda_hook_transfer(call);
    for (size_t i = 0; call->status == CUDA_SUCCESS && i < count; i++) {
        if (boxes)
            record_box(&boxes[i], stream->handle);
        else
            record_done(
                CLC_API_cuMemcpyAsync,
                (struct api_call){.slots = {to[i], from[i], sizes[i], as_slot(stream->handle)}});
    }
    turn_end_write(cuda_space());
}
