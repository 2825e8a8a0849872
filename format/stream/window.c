#include "format/stream/window.h"

#include "format/record/profile.h"

#include <stdlib.h>
#include <sys/param.h>

/* How many bytes of records stay at most, beside those of the last launches and of live objects. */
enum {
    BUDGET = 4 << 20,
    BUDGET_PER_LAUNCH = 16 << 10
};

/* What a record goes with. Those of any other kind stay for good. */
enum scope {
    LASTING,
    OF_LAUNCH, /* its id is the launch's */
    OF_CALL,   /* its id is the call's */
    OF_MOMENT,
    OF_OBJECT, /* its id is the object's */
};

static const uint8_t scopes[CLC_KIND_LIMIT] = {
    [CLC_RECORD_LAUNCH] = OF_LAUNCH,     [CLC_RECORD_INPUTS] = OF_LAUNCH,
    [CLC_RECORD_OUTPUTS] = OF_LAUNCH,    [CLC_RECORD_EXECUTION] = OF_LAUNCH,
    [CLC_RECORD_PRINTED] = OF_LAUNCH,    [CLC_RECORD_DIGESTS] = OF_LAUNCH,
    [CLC_RECORD_ENTRY] = OF_CALL,        [CLC_RECORD_RETURN] = OF_CALL,
    [CLC_RECORD_COMMAND] = OF_CALL,      [CLC_RECORD_HOST_DATA] = OF_CALL,
    [CLC_RECORD_CALLER] = OF_CALL,       [CLC_RECORD_OVERHEAD] = OF_MOMENT,
    [CLC_RECORD_SAMPLE] = OF_MOMENT,     [CLC_RECORD_MARKER] = OF_MOMENT,
    [CLC_RECORD_TROUBLE] = OF_MOMENT,    [CLC_RECORD_QUEUE] = OF_OBJECT,
    [CLC_RECORD_BUILD] = OF_OBJECT,      [CLC_RECORD_BINARY] = OF_OBJECT,
    [CLC_RECORD_KERNEL] = OF_OBJECT,     [CLC_RECORD_NAME] = OF_OBJECT,
    [CLC_RECORD_ALLOCATION] = OF_OBJECT, [CLC_RECORD_FREE] = OF_OBJECT,
};

struct launch {
    uint64_t id, call;
    bool listed, saved;
    bool in_slot;      /* the record that lists it */
    bool began, ended; /* it has its inputs; it has outputs, or a reason in their place */
    bool counts;       /* towards the number that is kept */
    bool ran, failed;
    int troubles; /* that have not come to an end */
    bool stays;
};

struct object {
    uint64_t freed_ns;
    const struct object *build; /* of a kernel, which lives no longer than that does */
    bool needed;
};

/* If the first stays, it needs the second. */
struct link {
    struct object *from, *to;
};

struct visit {
    struct stream_window *window;
    struct object *from; /* NULL: the record is known to stay */
};

#define BIT(kind) ((uint64_t)1 << (kind))

/* NULL where it is malformed: whoever reads it later says so. */
static void *decode(struct stream_window *window, const struct frame *frame)
{
    const struct clc_schema *schema = clc_schema_of(frame->kind);
    if (!schema)
        return NULL;
    clc_arena_reset(&window->arena);
    void *record = clc_arena_array(&window->arena, 1, schema->size);
    if (record && clc_record_decode(schema, frame->body, &window->arena, record))
        return record;
    window->failed |= !record || window->catalog->keep;
    return NULL;
}

static void *note(struct stream_window *window, struct clc_dictionary *notes, uint64_t id)
{
    void *value = clc_dictionary_add(notes, &id, sizeof id);
    window->failed |= !value;
    return value;
}

static void see_terms(struct stream_window *window, const struct frame *frame, bool in_slot)
{
    (void)in_slot;
    const void *record = decode(window, frame);
    if (record && frame->kind == CLC_RECORD_WINDOW) {
        clc_window_merge(&window->bounds, record);
    } else if (record && frame->kind == CLC_RECORD_STOP) {
        window->stop = *(const struct clc_stop_point *)record;
        window->stop_ns = frame->time;
    } else if (record) {
        window->saves_memory = ((const struct clc_process *)record)->memory_mode != CLC_MEMORY_NONE;
    }
}

static int by_later_start(const void *left, const void *right)
{
    const struct catalog_block *a = left, *b = right;
    return (a->first_ns < b->first_ns) - (a->first_ns > b->first_ns);
}

static bool is_after_stop(const struct stream_window *window, uint64_t time)
{
    return window->stop_ns && time > window->stop_ns;
}

static void apply_budget(struct stream_window *window)
{
    window->launches.value_size = sizeof(struct launch);
    window->objects.value_size = sizeof(struct object);
    window->first_entry_ns = UINT64_MAX;
    const struct clc_buffer *listed = &window->catalog->blocks;
    struct catalog_block *blocks = clc_arena_copy(&window->arena, listed->data, listed->size);
    size_t count = blocks ? listed->size / sizeof *blocks : 0;
    window->failed |= !blocks;
    if (blocks)
        qsort(blocks, count, sizeof *blocks, by_later_start);
    uint64_t budget = BUDGET + BUDGET_PER_LAUNCH * MIN(window->bounds.launches, UINT32_MAX);
    for (size_t i = 0, size = 0; i < count; i++) {
        size += is_after_stop(window, blocks[i].first_ns) ? 0 : blocks[i].raw_size;
        if (size > budget) {
            window->bounds.first_ns = MAX(window->bounds.first_ns, blocks[i].first_ns);
            return;
        }
    }
}

static clc_status see_field(const struct clc_field *field, void *value, void *context)
{
    const struct visit *visit = context;
    struct stream_window *window = visit->window;
    if (!visit->from && window->catalog->keep)
        clc_ignore(window->catalog->keep(field, value, window->catalog->context));
    if (scopes[field->refers_to] != OF_OBJECT || !*(const uint64_t *)value)
        return clc_ok();
    struct object *to = note(window, &window->objects, *(const uint64_t *)value);
    if (to && visit->from)
        clc_buffer_append(&window->links, &(struct link){visit->from, to}, sizeof(struct link));
    else if (to)
        to->needed = true;
    return clc_ok();
}

static void see_fields(struct stream_window *window, const struct frame *frame, void *record,
                       struct object *from)
{
    if (record)
        clc_ignore(clc_record_visit(clc_schema_of(frame->kind), record, see_field,
                                    &(struct visit){window, from}));
}

static void see_object(struct stream_window *window, const struct frame *frame, bool in_slot)
{
    struct object *object = note(window, &window->objects, frame->id);
    if (!object)
        return;
    /* A writer cannot take a record out of a slot, so what belongs with it stays too. */
    object->needed |= in_slot && window->catalog->keep;
    if (frame->kind == CLC_RECORD_FREE)
        object->freed_ns = frame->time;
    if (frame->kind != CLC_RECORD_KERNEL && frame->kind != CLC_RECORD_BUILD)
        return;
    void *record = decode(window, frame);
    see_fields(window, frame, record, object);
    if (record && frame->kind == CLC_RECORD_KERNEL)
        object->build = note(window, &window->objects, ((struct clc_kernel *)record)->build);
}

static void see_launch(struct stream_window *window, const struct frame *frame, bool in_slot)
{
    const void *record = decode(window, frame);
    const struct clc_trouble *trouble = frame->kind == CLC_RECORD_TROUBLE ? record : NULL;
    if (!record || (trouble && !trouble->launch))
        return;
    uint64_t id = trouble ? trouble->launch - 1 : frame->id;
    struct launch *launch = note(window, &window->launches, id);
    if (!launch)
        return;
    launch->id = id;
    if (trouble) {
        launch->troubles += trouble->kind == CLC_TROUBLE_OVER ? -1 : 1;
        window->has_fault |= trouble->kind == CLC_TROUBLE_FAULT;
    } else if (frame->kind == CLC_RECORD_LAUNCH) {
        launch->listed = true;
        launch->in_slot = in_slot;
        window->could_save |=
            clc_api_facts(((const struct clc_launch *)record)->domain)->saves_memory;
        launch->call = ((const struct clc_launch *)record)->call;
        launch->saved = ((const struct clc_launch *)record)->saved;
    } else if (frame->kind == CLC_RECORD_INPUTS) {
        launch->began = !*((const struct clc_snapshot *)record)->reason;
    } else if (frame->kind == CLC_RECORD_OUTPUTS) {
        launch->ended = true;
        launch->counts = !*((const struct clc_snapshot *)record)->reason;
    } else {
        launch->failed = ((const struct clc_command *)record)->status < 0;
        launch->ran = !launch->failed;
    }
}

static void see_all(struct stream_window *window, const struct frame *frame, bool in_slot)
{
    if (frame->kind == CLC_RECORD_ENTRY && frame->time < window->bounds.first_ns)
        window->bounds.first_call = MAX(window->bounds.first_call, frame->id + 1);
    else if (scopes[frame->kind] == OF_OBJECT)
        see_object(window, frame, in_slot);
    else if (frame->kind == CLC_RECORD_LAUNCH || frame->kind == CLC_RECORD_TROUBLE ||
             frame->kind == CLC_RECORD_INPUTS || frame->kind == CLC_RECORD_OUTPUTS ||
             frame->kind == CLC_RECORD_EXECUTION)
        see_launch(window, frame, in_slot);
}

static int by_later_id(const void *left, const void *right)
{
    const struct launch *a = left, *b = right;
    return (a->id < b->id) - (a->id > b->id);
}

static bool is_within(const struct stream_window *window, uint64_t launch)
{
    return launch >= window->bounds.first_launch &&
           (!window->stop_ns || launch <= window->stop.launch);
}

/* An app may have queued thousands behind a fault, so those after the last that has finished count
 * as one. */
static void move_up(struct stream_window *window)
{
    struct clc_window *bounds = &window->bounds;
    uint64_t counted = 0, first_launch = 0, first_call = UINT64_MAX;
    bool has_unfinished = false;
    for (size_t i = 0; i < window->launches.count; i++) {
        const struct launch *launch = clc_dictionary_at(&window->launches, i);
        if (!launch->listed || !is_within(window, launch->id))
            continue;
        has_unfinished |= !counted && launch->began && !launch->counts;
        if (counted + has_unfinished < bounds->launches || (!counted && !launch->counts)) {
            counted += launch->counts;
            first_launch = launch->id;
            first_call = MIN(first_call, launch->call);
        } else if (launch->counts) {
            bounds->first_launch = first_launch;
            bounds->first_call = MAX(bounds->first_call, MIN(first_call, launch->call + 1));
            return;
        }
    }
}

/* Launches on other queues may have gone on since. */
static bool is_of_note(const struct stream_window *window, const struct launch *launch)
{
    if (window->stop_ns && launch->id >= window->stop.launch)
        return launch->id == window->stop.launch;
    return launch->troubles > 0 || (launch->began && !launch->ended);
}

static bool never_ran(const struct stream_window *window, const struct launch *launch)
{
    bool is_behind = window->stuck && launch->id >= window->stuck && !launch->ended;
    return launch->saved && !launch->began && (is_behind || (window->has_fault && launch->failed));
}

static void choose_launches(struct stream_window *window)
{
    clc_dictionary_sort(&window->launches, by_later_id);
    for (size_t i = 0; i < window->launches.count; i++) {
        struct launch *launch = clc_dictionary_at(&window->launches, i);
        launch->counts |= launch->ran && !(window->saves_memory && window->could_save);
        if (!window->catalog->running && launch->began && !launch->ended)
            window->stuck = launch->id + 1;
    }
    move_up(window);
    for (size_t i = 0, later = 0; i < window->launches.count; i++) {
        struct launch *launch = clc_dictionary_at(&window->launches, i);
        launch->stays =
            is_of_note(window, launch) ||
            (is_within(window, launch->id) && !never_ran(window, launch) &&
             (later++ < window->bounds.launches || launch->counts ||
              (launch->saved && !launch->ended) || launch->call >= window->bounds.first_call));
    }
}

static bool holds_launch(const struct stream_window *window, uint64_t id, uint64_t time)
{
    const struct launch *launch = clc_dictionary_find(&window->launches, &id, sizeof id);
    if (launch && launch->listed)
        return launch->stays;
    /* Another thread may be about to list it. */
    return is_within(window, id) && window->catalog->keep && time >= window->bounds.first_ns;
}

static bool holds_moment(const struct stream_window *window, uint64_t time)
{
    return time >= window->bounds.first_ns && !is_after_stop(window, time);
}

static bool holds_object(const struct stream_window *window, const struct object *object)
{
    uint64_t freed_ns = (object->build && !object->freed_ns ? object->build : object)->freed_ns;
    return object->needed || !freed_ns || holds_moment(window, freed_ns);
}

static bool holds_call(const struct stream_window *window, uint64_t call)
{
    return call >= window->bounds.first_call && (!window->stop_ns || call <= window->stop.call);
}

static bool holds(struct stream_window *window, const struct frame *frame)
{
    const struct clc_trouble *trouble;
    const struct object *object;
    switch (scopes[frame->kind]) {
    case OF_LAUNCH:
        return holds_launch(window, frame->id, frame->time);
    case OF_CALL:
        return holds_call(window, frame->id);
    case OF_MOMENT:
        if (frame->kind != CLC_RECORD_TROUBLE || !(trouble = decode(window, frame)))
            return holds_moment(window, frame->time);
        return trouble->launch ? holds_launch(window, trouble->launch - 1, frame->time)
                               : holds_call(window, trouble->call);
    case OF_OBJECT:
        object = clc_dictionary_find(&window->objects, &frame->id, sizeof frame->id);
        return !object || holds_object(window, object);
    default:
        return frame->kind != CLC_RECORD_WINDOW;
    }
}

static void see_needs(struct stream_window *window, const struct frame *frame, bool in_slot)
{
    (void)in_slot;
    if (scopes[frame->kind] == OF_OBJECT || !holds(window, frame))
        return;
    if (frame->kind == CLC_RECORD_ENTRY)
        window->first_entry_ns = MIN(window->first_entry_ns, frame->time);
    see_fields(window, frame, decode(window, frame), NULL);
}

static void follow_links(struct stream_window *window)
{
    if (window->bounds.first_call && window->first_entry_ns != UINT64_MAX)
        window->bounds.first_ns = MAX(window->bounds.first_ns, window->first_entry_ns);
    window->failed |= window->links.failed;
    const struct link *links = (const void *)window->links.data;
    for (bool more = true; more;) {
        more = false;
        for (size_t i = window->links.size / sizeof *links; i-- > 0;)
            if (!links[i].to->needed && holds_object(window, links[i].from))
                more = links[i].to->needed = true;
    }
}

const struct window_round stream_window_rounds[3] = {
    {BIT(CLC_RECORD_WINDOW) | BIT(CLC_RECORD_STOP) | BIT(CLC_RECORD_PROCESS), see_terms,
     apply_budget},
    {UINT64_MAX, see_all, choose_launches},
    {~BIT(CLC_RECORD_RETURN), see_needs, follow_links},
};

/* A writer cannot take a launch out of a slot, and without the records of its end that would seem
 * to be stuck. They stay for as long, but hold no memory, and no reader shows them. */
static bool is_of_launch_in_slot(struct stream_window *window, const struct frame *frame)
{
    const struct clc_trouble *trouble =
        frame->kind == CLC_RECORD_TROUBLE ? decode(window, frame) : NULL;
    if (!trouble && scopes[frame->kind] != OF_LAUNCH)
        return false;
    uint64_t id = trouble ? trouble->launch - 1 : frame->id;
    const struct launch *launch = clc_dictionary_find(&window->launches, &id, sizeof id);
    return launch && launch->in_slot;
}

bool stream_window_holds(struct stream_window *window, const struct frame *frame)
{
    bool held = holds(window, frame);
    if (held && (frame->kind == CLC_RECORD_BUILD || frame->kind == CLC_RECORD_BINARY))
        see_fields(window, frame, decode(window, frame), NULL);
    return held || (window->catalog->keep && is_of_launch_in_slot(window, frame));
}

void stream_window_free(struct stream_window *window)
{
    clc_dictionary_free(&window->launches);
    clc_dictionary_free(&window->objects);
    clc_buffer_free(&window->links);
    clc_arena_free(&window->arena);
}
