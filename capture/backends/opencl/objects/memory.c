/* Buffers, images, pipes and samplers. The driver is asked what it made, so every way of making one
 * shares this code. */
#include "capture/backends/opencl/objects/objects.h"
#include "capture/backends/opencl/objects/query.h"
#include "capture/core/guest.h"
#include "capture/launch/order/pending.h"
#include "capture/memory/host_data.h"
#include "capture/memory/turn.h"

enum {
    MAX_HOST_ALIGNMENT = 4096
};

atomic_bool samplers_made;

/* The app has let go of it, so its destructor callbacks may come at any time. */
static void expect_destructors(struct memory *memory)
{
    int count = atomic_exchange(&memory->destructors, 0);
    if (count)
        turn_count_callbacks(count);
}

/* The region that covers a whole image. */
static void image_box(const struct clc_image *image, size_t box[3])
{
    bool rows_are_layers = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    box[0] = image->width;
    box[1] = rows_are_layers ? image->layers : image->height;
    box[2] = rows_are_layers ? 1 : image->depth * image->layers;
}

struct host_region host_region_of_image(const void *start, const struct clc_image *image,
                                        const size_t box[3], size_t row_pitch, size_t slice_pitch)
{
    bool rows_are_layers = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    size_t bytes[3] = {box[0] * image->pixel_size, rows_are_layers ? 1 : box[1],
                       rows_are_layers ? box[1] : box[2]};
    return host_region_of_box(start, bytes, row_pitch, slice_pitch);
}

static void destroy_memory(void *object)
{
    struct memory *memory = object;
    expect_destructors(memory);
    object_drop(memory->allocation);
    object_drop(memory->parent);
}

static uint64_t image_number(cl_mem handle, cl_image_info name)
{
    size_t value = 0;
    return QUERY(clGetImageInfo, &value, handle, name) && value ? value : 1;
}

static void describe_image(struct memory *memory, cl_mem_object_type type)
{
    cl_mem handle = memory->object.handle;
    cl_image_format format = {0};
    memory->is_image = QUERY(clGetImageInfo, &format, handle, CL_IMAGE_FORMAT);
    bool flat = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER ||
                type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    bool layered = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    struct clc_image *image = &memory->image;
    *image = (struct clc_image){
        .type = type,
        .channel_order = format.image_channel_order,
        .channel_type = format.image_channel_data_type,
        .pixel_size = (uint32_t)image_number(handle, CL_IMAGE_ELEMENT_SIZE),
        .width = image_number(handle, CL_IMAGE_WIDTH),
        .height = flat ? 1 : image_number(handle, CL_IMAGE_HEIGHT),
        .depth = type == CL_MEM_OBJECT_IMAGE3D ? image_number(handle, CL_IMAGE_DEPTH) : 1,
        .layers = layered ? image_number(handle, CL_IMAGE_ARRAY_SIZE) : 1,
    };
    uint64_t row = image->row_pitch = image->width * image->pixel_size;
    uint64_t pitch = image_number(handle, CL_IMAGE_ROW_PITCH);
    if (memory->parent && memory->parent->is_image)
        image->row_pitch = memory->parent->image.row_pitch;
    else if (memory->parent && pitch > row)
        image->row_pitch = pitch;
    image->slice_pitch = image->row_pitch * image->height;
    memory->size = image->slice_pitch * image->depth * image->layers;
    if (memory->parent && memory->size > memory->parent->size)
        memory->size -= image->row_pitch - row;
}

static struct host_region initial_region(struct api_call *call, const struct memory *memory)
{
    void *start = call_pointer(call, "host_ptr");
    if (!memory->is_image)
        return host_region_flat(start, memory->size);
    const cl_image_desc *shape = call_pointer(call, "image_desc");
    const struct clc_image *image = &memory->image;
    size_t box[3];
    image_box(image, box);
    return host_region_of_image(
        start, image, box, shape ? shape->image_row_pitch : call_number(call, "image_row_pitch"),
        shape ? shape->image_slice_pitch : call_number(call, "image_slice_pitch"));
}

static void make_allocation(struct api_call *call, struct memory *memory, struct context *context,
                            cl_mem_object_type type)
{
    const cl_image_desc *shape = call_pointer(call, "image_desc");
    const cl_mem_properties *properties = call_pointer(call, "properties");
    /* Memory of another API is made by functions that take no host pointer. */
    bool foreign = type != CL_MEM_OBJECT_PIPE && !call_slot(call, "host_ptr");
    bool from_host = memory->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    struct clc_allocation record = {
        .id = memory->object.id,
        .call = call->id,
        .kind = memory->is_image ? CLC_ALLOCATION_IMAGE : CLC_ALLOCATION_BUFFER,
        .size = memory->size,
        .flags = memory->flags,
        .image = memory->image,
    };
    if (memory->flags & CL_MEM_USE_HOST_PTR) {
        uint64_t address = call_number(call, "host_ptr") | MAX_HOST_ALIGNMENT;
        record.alignment = address & -address;
    }
    if (type == CL_MEM_OBJECT_PIPE) {
        record.kind = CLC_ALLOCATION_PIPE;
        record.packet_size = (uint32_t)call_number(call, "pipe_packet_size");
        record.packet_count = (uint32_t)call_number(call, "pipe_max_packets");
    }
    struct allocation *allocation = memory->allocation =
        allocation_new(context, memory->object.handle, &record, from_host || foreign);
    if (!allocation)
        return;
    if (memory->flags & CL_MEM_USE_HOST_PTR)
        allocation->host_pointer = call_pointer(call, "host_ptr");
    if (type == CL_MEM_OBJECT_PIPE)
        allocation_set_talks(allocation);
    image_box(&memory->image, allocation->box);
    allocation->hidden = !host_may_read(memory->flags);
    allocation->unwatched = foreign || allocation->host_pointer || (properties && properties[0]);
    if (shape && (shape->num_mip_levels > 1 || shape->num_samples > 1))
        allocation->unsupported = "it uses an image with several mipmap levels or samples";
    /* A driver need not touch such memory, so it accepts a size that the app has rounded up. */
    if (allocation->host_pointer && recorder_settings()->memory != CLC_MEMORY_NONE &&
        !guest_readable((const char *)allocation->host_pointer + memory->size - 1, 1))
        allocation->unsupported = "the host memory behind one of its buffers cannot all be read";
    else if (from_host && !foreign)
        host_data_record((struct clc_host_data){call->id, .allocation = allocation->record.id},
                         initial_region(call, memory));
}

static void find_allocation(struct api_call *call, struct memory *memory, struct context *context,
                            cl_mem_object_type type)
{
    uint64_t host = call_number(call, "host_ptr");
    if (memory->parent) {
        const cl_buffer_region *region = call_pointer(call, "buffer_create_info");
        memory->allocation = object_hold(memory->parent->allocation);
        memory->offset = memory->parent->offset + (region ? region->origin : 0);
    } else if (type == CL_MEM_OBJECT_BUFFER && memory->flags & CL_MEM_USE_HOST_PTR &&
               (memory->allocation = pointers_take(context, host))) {
        /* A buffer on SVM memory is that memory. */
        memory->offset = host - memory->allocation->record.address;
    } else {
        make_allocation(call, memory, context, type);
    }
}

void hook_create_memory(struct api_call *call)
{
    call_forward(call);
    cl_mem handle = as_pointer(call->result);
    cl_context context_handle;
    cl_mem_object_type type;
    cl_mem_flags flags;
    size_t size;
    if (!handle || !QUERY(clGetMemObjectInfo, &context_handle, handle, CL_MEM_CONTEXT) ||
        !QUERY(clGetMemObjectInfo, &type, handle, CL_MEM_TYPE) ||
        !QUERY(clGetMemObjectInfo, &flags, handle, CL_MEM_FLAGS) ||
        !QUERY(clGetMemObjectInfo, &size, handle, CL_MEM_SIZE))
        return;
    struct context *context = context_of(context_handle);
    struct memory *memory =
        context ? object_new(sizeof *memory, OBJECT_MEMORY, handle, destroy_memory) : NULL;
    if (!memory)
        return;
    const cl_image_desc *shape = call_pointer(call, "image_desc");
    void *parent = shape ? shape->buffer : call_pointer(call, "buffer");
    memory->parent = object_take(parent, OBJECT_MEMORY);
    memory->flags = flags;
    memory->size = size;
    if (type != CL_MEM_OBJECT_BUFFER && type != CL_MEM_OBJECT_PIPE)
        describe_image(memory, type);
    if (memory->parent || !parent)
        find_allocation(call, memory, context, type);
    if (memory->allocation)
        object_publish(memory);
    else
        object_drop(memory);
}

void hook_release_memory(struct api_call *call)
{
    /* On some drivers an event that we hold keeps its command's buffers alive. */
    struct memory *memory = object_find(as_pointer(call->slots[0]), OBJECT_MEMORY);
    if (memory && memory->allocation->has_destructor && memory->object.app_count == 1) {
        /* The app may wait for the callback, and make no call at which we could let go. */
        expect_destructors(memory);
        pending_hand_over_context(memory->allocation->context);
    } else if (memory) {
        pending_harvest_context(memory->allocation->context);
    }
    hook_release(call);
}

void hook_create_sampler(struct api_call *call)
{
    call_forward(call);
    cl_sampler handle = as_pointer(call->result);
    struct clc_sampler state;
    cl_bool normalized;
    if (!handle || !QUERY(clGetSamplerInfo, &normalized, handle, CL_SAMPLER_NORMALIZED_COORDS) ||
        !QUERY(clGetSamplerInfo, &state.addressing, handle, CL_SAMPLER_ADDRESSING_MODE) ||
        !QUERY(clGetSamplerInfo, &state.filter, handle, CL_SAMPLER_FILTER_MODE))
        return;
    struct sampler *sampler = object_new(sizeof *sampler, OBJECT_SAMPLER, handle, NULL);
    if (!sampler)
        return;
    state.normalized = normalized;
    sampler->state = state;
    samplers_made = true;
    object_publish(sampler);
}
