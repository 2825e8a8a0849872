#include "capture/host/markers/markers.h"

#include "capture/core/recorder.h"
#include "capture/core/stack.h"
#include "capture/memory/labels.h"
#include "capture/memory/pointers.h"
#include "format/record/label.h"

#include <errno.h>
#include <unistd.h>

static void mark(const char *name, uint64_t call)
{
    uint64_t now = recorder_now();
    backlog_marker(&(struct clc_marker){.call = call,
                                        .kind = CLC_MARKER_MARK,
                                        .thread = (uint32_t)gettid(),
                                        .name = name,
                                        .start_ns = now,
                                        .end_ns = now});
}

static void name_buffer(const void *buffer, const char *name)
{
    struct clc_name record = {recorder_started() ? allocation_id_of(buffer) : 0, name};
    if (record.id)
        recorder_write(CLC_RECORD_NAME, &record);
}

/* False: it has no known type, or no shape that a label can hold. */
static bool read_array(const struct clcapture_marker_array *given, const char *name,
                       struct array *array)
{
    const struct clc_label_type *type = given->type ? clc_label_type(given->type) : NULL;
    if (!type || given->rank > CLC_MAX_RANK || (given->rank && !given->shape))
        return false;
    *array = (struct array){given->memory, given->offset, name, type->name, .rank = given->rank};
    uint64_t packed = type->size;
    for (size_t i = given->rank; i--; packed *= array->axes[i].size) {
        if (given->shape[i] < 0)
            return false;
        array->axes[i] = (struct clc_label_axis){
            (uint64_t)given->shape[i], given->strides ? given->strides[i] : (int64_t)packed};
    }
    return true;
}

static void label(const struct clcapture_marker_array *given, const char *name, bool is_new)
{
    static atomic_bool complained;
    struct array array;
    if (read_array(given, name, &array)) {
        labels_add(&array, is_new);
        return;
    }
    labels_end(given->memory, given->offset, 1);
    if (given->type && !atomic_exchange(&complained, true))
        recorder_say("the label '%s' of type '%s' is ignored: it needs a type as NumPy names it, "
                     "such as float32, and a shape of at most %d sizes",
                     name, given->type, CLC_MAX_RANK);
}

static uint64_t perform(int operation, const char *name, uint64_t value)
{
    /* A framework makes thousands in a step, so they are not listed as calls. */
    if (operation >= CLCAPTURE_MARKER_LABEL) {
        if (value)
            label((const void *)value, name, operation == CLCAPTURE_MARKER_LABEL_NEW);
        return 0;
    }
    uint64_t call = backlog_call(operation, name, value);
    switch (operation) {
    case CLCAPTURE_MARKER_MARK:
        mark(name, call);
        break;
    case CLCAPTURE_MARKER_PUSH:
        return (uint64_t)ranges_push((const void *)value, name, call);
    case CLCAPTURE_MARKER_POP:
        return (uint64_t)ranges_pop((const void *)value);
    case CLCAPTURE_MARKER_START:
        return ranges_start(name, call);
    case CLCAPTURE_MARKER_STOP:
        ranges_stop(value);
        break;
    case CLCAPTURE_MARKER_PAUSE:
    case CLCAPTURE_MARKER_RESUME:
        recorder_set_paused(operation == CLCAPTURE_MARKER_PAUSE);
        break;
    case CLCAPTURE_MARKER_NAME_BUFFER:
        name_buffer((const void *)value, name);
        break;
    }
    return 0;
}

struct request {
    int operation;
    const char *name;
    uint64_t value; /* then the result */
};

static void serve(void *argument)
{
    struct request *request = argument;
    request->value = perform(request->operation, request->name, request->value);
}

uint64_t clcapture_marker_v1(int operation, const char *name, uint64_t value)
{
    /* A later version of the header may know more operations. */
    if (operation < 0 || operation > CLCAPTURE_MARKER_LABEL_NEW)
        return 0;
    int saved = errno;
    struct request request = {operation, name ? name : "", value};
    stack_run(serve, &request);
    errno = saved;
    return request.value;
}
