/* Picks the call that moves an operation's words between two kinds of memory. */
#include "tests/random_programs/play.h"

#define ORIGIN(place, unit) ((size_t[]){(place)->offset % ROW * (unit), (place)->offset / ROW, 0})
#define REGION(operation, unit) ((size_t[]){(operation)->width * (unit), (operation)->height, 1})
#define EITHER(write, writer, reader, ...)                                                         \
    CHECK((write) ? writer(__VA_ARGS__) : reader(__VA_ARGS__))

struct node enqueue_transfer(struct waits *waits, const struct operation *operation, bool write,
                             struct rows rows)
{
    const struct place *place = write ? &operation->to : &operation->from;
    uint32_t *svm = pointer_of(place);
    size_t size = operation->width * WORD;
    struct command c;
    begin_command(&c, waits, write || program.late_reads ? PERHAPS : ALWAYS);
    if (svm)
        CHECK(clEnqueueSVMMemcpy(c.node.queue, c.blocking, write ? svm : rows.start,
                                 write ? rows.start : svm, size, EVENTS(&c)));
    else if (kind_of(place) == IMAGE)
        EITHER(write, clEnqueueWriteImage, clEnqueueReadImage, c.node.queue, object_of(place),
               c.blocking, ORIGIN(place, 1), REGION(operation, 1), rows.pitch * WORD, 0, rows.start,
               EVENTS(&c));
    else if (operation->height > 1)
        EITHER(write, clEnqueueWriteBufferRect, clEnqueueReadBufferRect, c.node.queue,
               object_of(place), c.blocking, ORIGIN(place, WORD), (size_t[3]){0},
               REGION(operation, WORD), ROW * WORD, 0, rows.pitch * WORD, 0, rows.start,
               EVENTS(&c));
    else
        EITHER(write, clEnqueueWriteBuffer, clEnqueueReadBuffer, c.node.queue, object_of(place),
               c.blocking, place->offset * WORD, size, rows.start, EVENTS(&c));
    return end_command(&c);
}

struct node enqueue_copy(struct waits *waits, const struct operation *operation)
{
    const struct place *from = &operation->from, *to = &operation->to;
    bool write = kind_of(from) == FINE_SVM || kind_of(to) == COARSE_SVM;
    if (pointer_of(from) || pointer_of(to))
        return enqueue_transfer(waits, operation, write,
                                (struct rows){.start = pointer_of(write ? from : to)});
    cl_mem source = object_of(from), target = object_of(to);
    struct command c;
    begin_command(&c, waits, NEVER);
    if (kind_of(from) == IMAGE && kind_of(to) == IMAGE)
        CHECK(clEnqueueCopyImage(c.node.queue, source, target, ORIGIN(from, 1), ORIGIN(to, 1),
                                 REGION(operation, 1), EVENTS(&c)));
    else if (kind_of(from) == IMAGE)
        CHECK(clEnqueueCopyImageToBuffer(c.node.queue, source, target, ORIGIN(from, 1),
                                         REGION(operation, 1), to->offset * WORD, EVENTS(&c)));
    else if (kind_of(to) == IMAGE)
        CHECK(clEnqueueCopyBufferToImage(c.node.queue, source, target, from->offset * WORD,
                                         ORIGIN(to, 1), REGION(operation, 1), EVENTS(&c)));
    else if (operation->height > 1)
        CHECK(clEnqueueCopyBufferRect(c.node.queue, source, target, ORIGIN(from, WORD),
                                      ORIGIN(to, WORD), REGION(operation, WORD), ROW * WORD, 0,
                                      ROW * WORD, 0, EVENTS(&c)));
    else
        CHECK(clEnqueueCopyBuffer(c.node.queue, source, target, from->offset * WORD,
                                  to->offset * WORD, operation->width * WORD, EVENTS(&c)));
    return end_command(&c);
}

struct node enqueue_fill(struct waits *waits, const struct operation *operation)
{
    const struct place *to = &operation->to;
    const uint32_t value = operation->value;
    const cl_uint color[] = {value & 255, value >> 8 & 255, value >> 16 & 255, value >> 24};
    struct command c;
    begin_command(&c, waits, NEVER);
    if (pointer_of(to))
        CHECK(clEnqueueSVMMemFill(c.node.queue, pointer_of(to), &value, WORD,
                                  operation->width * WORD, EVENTS(&c)));
    else if (kind_of(to) == IMAGE)
        CHECK(clEnqueueFillImage(c.node.queue, object_of(to), color, ORIGIN(to, 1),
                                 REGION(operation, 1), EVENTS(&c)));
    else
        CHECK(clEnqueueFillBuffer(c.node.queue, object_of(to), &value, WORD, to->offset * WORD,
                                  operation->width * WORD, EVENTS(&c)));
    return end_command(&c);
}

/* PoCL drops an SVM map or unmap that has no event, and then loses track of the other. */
static void insist_on_event(struct command *command, const struct place *place)
{
    if (pointer_of(place))
        command->event = &command->node.event;
}

struct node enqueue_map(struct waits *waits, const struct operation *operation,
                        const struct place *place, cl_map_flags flags, struct rows *rows)
{
    size_t size = operation->width * WORD, pitch = size;
    void *start = pointer_of(place);
    struct command c;
    begin_command(&c, waits, PERHAPS);
    insist_on_event(&c, place);
    if (start)
        CHECK(clEnqueueSVMMap(c.node.queue, c.blocking, flags, start, size, EVENTS(&c)));
    else if (kind_of(place) == IMAGE)
        start = CREATE(clEnqueueMapImage, c.node.queue, object_of(place), c.blocking, flags,
                       ORIGIN(place, 1), REGION(operation, 1), &pitch, NULL, EVENTS(&c));
    else
        start = CREATE(clEnqueueMapBuffer, c.node.queue, object_of(place), c.blocking, flags,
                       place->offset * WORD, size, EVENTS(&c));
    *rows = (struct rows){.start = start, .pitch = pitch / WORD};
    return end_command(&c);
}

struct node enqueue_unmap(struct waits *waits, const struct place *place, struct rows rows)
{
    struct command c;
    begin_command(&c, waits, NEVER);
    insist_on_event(&c, place);
    CHECK(pointer_of(place)
              ? clEnqueueSVMUnmap(c.node.queue, rows.start, EVENTS(&c))
              : clEnqueueUnmapMemObject(c.node.queue, object_of(place), rows.start, EVENTS(&c)));
    return end_command(&c);
}
