#include "tools/common/report/arrays.h"

#include "analysis/data/render.h"
#include "base/text/escape.h"
#include "base/text/terminal.h"
#include "tools/common/report/overview.h"

#include <stdlib.h>
#include <sys/param.h>
#include <zlib.h>

enum {
    BLOB_SIZE = 64 << 10,
    LARGEST_WHOLE = 4 << 20,
    LARGEST_WHOLE_ALONE = 64 << 20, /* in the page of one launch */
    /* Of compressed bytes: arrays are whole up to the first, and overviews up to the second. */
    WHOLE_ROOM = 8 << 20,
    OVERVIEW_ROOM = 12 << 20,
    MOST_READ_BYTES = 1 << 30,
    MOST_ARRAYS = 20000,
    MOST_UNWRITTEN_RUNS = 256,
};

struct reading {
    const struct clc_array *array;
    struct clc_buffer unwritten; /* spans of items */
    struct clc_overview *overview;
    bool whole;
    struct clc_buffer items; /* all of them if `whole`, and else the latest */
};

void clc_page_guess_shape(struct clc_array *array, const struct clc_launch *launch)
{
    struct clc_shape range = {0};
    for (size_t i = launch->dimensions; i-- > 0;)
        if (range.count || launch->global[i] > 1)
            range.sizes[range.count++] = launch->global[i];
    if (array->shape.count == 1 && range.count && clc_shape_elements(&range) == array->count)
        array->shape = range;
}

static bool within(uint64_t used, uint64_t limit, bool important)
{
    return used <= limit * (important ? 2 : 1);
}

bool clc_page_has_room(const struct clc_page *page, uint64_t size, bool important)
{
    return within(page->keys[CLC_PAGE_ARRAYS].count, MOST_ARRAYS, important) &&
           within(page->read_bytes + size, MOST_READ_BYTES, important);
}

bool clc_page_can_draw(const struct clc_page *page, uint64_t size, bool important)
{
    return clc_page_has_room(page, size, important) &&
           within(page->blob_bytes, OVERVIEW_ROOM, important);
}

static void add_blob(struct clc_page *page, const uint8_t *bytes, size_t size)
{
    struct clc_hash hash = clc_hash_bytes(bytes, size);
    struct clc_json *json = &page->lists[CLC_PAGE_BLOBS];
    size_t number;
    if (clc_page_enter(page, CLC_PAGE_BLOBS, &hash, sizeof hash, &number)) {
        uint8_t packed[BLOB_SIZE + BLOB_SIZE / 64];
        uLongf packed_size = sizeof packed;
        page->keys[CLC_PAGE_BLOBS].failed |=
            compress2(packed, &packed_size, bytes, size, Z_BEST_SPEED) != Z_OK;
        /* Base64 needs no escapes, so it can go straight between the quotes. */
        clc_json_raw(json, NULL, "\"");
        clc_write_base64(json->out, packed, packed_size);
        fputc('"', json->out);
        page->blob_bytes += packed_size;
    }
    clc_json_unsigned(&page->lists[CLC_PAGE_ARRAYS], NULL, number);
}

/* In pieces, which the versions of one array mostly share. */
static void write_bytes(struct clc_page *page, const char *key, const void *bytes, size_t size)
{
    clc_json_begin_array(&page->lists[CLC_PAGE_ARRAYS], key);
    for (size_t at = 0; at < size; at += BLOB_SIZE)
        add_blob(page, (const uint8_t *)bytes + at, MIN(size - at, BLOB_SIZE));
    clc_json_end_array(&page->lists[CLC_PAGE_ARRAYS]);
}

static void write_type(struct clc_json *json, const struct clc_type *type)
{
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "name", type->name);
    clc_json_unsigned(json, "size", type->size);
    clc_json_unsigned(json, "scalars", type->scalars);
    clc_json_begin_array(json, "members");
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "name", member->name);
        clc_json_string(json, "scalar", clc_scalar_info(member->scalar)->name);
        clc_json_unsigned(json, "offset", member->offset);
        clc_json_unsigned(json, "count", member->count);
        clc_json_unsigned(json, "first", member->first);
        clc_json_unsigned(json, "size", member->size);
        clc_json_unsigned(json, "shift", member->shift);
        clc_json_unsigned(json, "bits", member->bits);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
    clc_json_end_object(json);
}

static size_t type_number(struct clc_page *page, const struct clc_type *type)
{
    struct clc_buffer key = {0};
    size_t number;
    clc_buffer_append(&key, type->name, strlen(type->name));
    clc_buffer_append(&key, &type->size, sizeof type->size);
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        uint32_t layout[] = {member->scalar, member->offset, member->count, member->bits};
        clc_buffer_append(&key, member->name, strlen(member->name));
        clc_buffer_append(&key, layout, sizeof layout);
    }
    if (clc_page_enter(page, CLC_PAGE_TYPES, key.data, key.size, &number))
        write_type(&page->lists[CLC_PAGE_TYPES], type);
    clc_buffer_free(&key);
    return number;
}

/* Padding may hold anything, so only the members are copied. */
static void copy_members(const struct clc_type *type, const uint8_t *items, size_t count,
                         uint8_t *to)
{
    if (!clc_type_has_padding(type)) {
        memcpy(to, items, count * type->size);
        return;
    }
    memset(to, 0, count * type->size);
    for (size_t at = 0; at < count * type->size; at += type->size)
        for (const struct clc_member *member = type->members;
             member < type->members + type->member_count; member++)
            memcpy(to + at + member->offset, items + at + member->offset,
                   (size_t)member->count * member->size);
}

static clc_status take_items(const uint8_t *items, uint64_t first, size_t count, void *context)
{
    struct reading *reading = context;
    const struct clc_type *type = reading->array->type;
    uint8_t *own = clc_buffer_room(&reading->items, count * type->size);
    if (!own)
        return clc_no_memory();
    copy_members(type, items, count, own);
    uint64_t next = first, end = first + count;
    for (size_t i = 0; i < clc_span_count(&reading->unwritten); i++) {
        struct clc_span run = clc_spans(&reading->unwritten)[i];
        uint64_t from = MAX(run.offset, next), to = MIN(run.offset + run.size, end);
        if (from >= to)
            continue;
        clc_overview_add(reading->overview, own + (next - first) * type->size, next, from - next);
        memset(own + (from - first) * type->size, 0, (to - from) * type->size);
        next = to;
    }
    clc_overview_add(reading->overview, own + (next - first) * type->size, next, end - next);
    reading->items.size += reading->whole ? count * type->size : 0;
    return clc_ok();
}

static bool is_padding(const struct clc_type *type, uint64_t from, uint64_t to)
{
    if (to - from >= type->size)
        return false;
    for (uint64_t at = from; at < to; at++)
        for (const struct clc_member *member = type->members;
             member < type->members + type->member_count; member++)
            if (at % type->size - member->offset < (uint64_t)member->count * member->size)
                return false;
    return true;
}

/* Finds the items that hold bytes which nothing wrote. */
static clc_status find_unwritten(const struct clc_page_array *given, struct clc_buffer *runs)
{
    const struct clc_array *array = &given->array;
    const struct clc_type *type = array->type;
    struct clc_buffer found = {0};
    const struct clc_buffer *junk = given->junk ? given->junk : &found;
    clc_status status = given->junk ? clc_ok()
                                    : clc_junk_in(given->finder, given->view,
                                                  clc_operand(given->view, given->index).memory,
                                                  given->after, clc_junk_unit(type), &found);
    for (size_t i = 0; i < clc_span_count(junk); i++) {
        struct clc_span span = clc_spans(junk)[i];
        uint64_t from = MAX(span.offset, array->offset) - array->offset;
        uint64_t end = MIN(span.offset + span.size, array->offset + array->size);
        if (array->offset + from < end && !is_padding(type, from, end - array->offset))
            clc_spans_add(runs, from / type->size,
                          howmany(end - array->offset, type->size) - from / type->size);
    }
    clc_buffer_free(&found);
    return clc_failed(status) ? status : clc_buffer_status(runs);
}

static void write_array(struct clc_page *page, const struct reading *reading, bool important)
{
    struct clc_json *json = &page->lists[CLC_PAGE_ARRAYS];
    const struct clc_array *array = reading->array;
    const struct clc_overview *overview = reading->overview;
    clc_json_begin_object(json, NULL);
    clc_json_unsigned(json, "type", type_number(page, array->type));
    clc_json_numbers(json, "shape", array->shape.sizes, array->shape.count);
    clc_json_unsigned(json, "width", overview->width);
    if (array->image)
        clc_json_string(json, "channels", clc_render_channels(array));
    clc_json_unsigned(json, "nan", overview->nan);
    clc_json_unsigned(json, "inf", overview->infinite);
    clc_json_double(json, "low", overview->low);
    clc_json_double(json, "high", overview->high);
    clc_json_numbers(json, "unwritten", (const uint64_t *)clc_spans(&reading->unwritten),
                     2 * clc_span_count(&reading->unwritten));
    if (reading->whole) {
        write_bytes(page, "items", reading->items.data, reading->items.size);
    } else if (within(page->blob_bytes, OVERVIEW_ROOM, important)) {
        write_bytes(page, "items", overview->items, overview->cells * array->type->size);
        if (overview->block_width * overview->block_height > 1) {
            clc_json_numbers(json, "block",
                             (uint64_t[]){overview->block_width, overview->block_height}, 2);
            write_bytes(page, "picks", overview->picks, overview->cells * sizeof(double));
        }
    }
    clc_json_end_object(json);
}

static bool fits_whole(const struct clc_page *page, uint64_t size, bool important)
{
    if (page->one_launch)
        return size <= LARGEST_WHOLE_ALONE && within(page->blob_bytes, LARGEST_WHOLE_ALONE, false);
    return size <= LARGEST_WHOLE && within(page->blob_bytes, WHOLE_ROOM, important);
}

/* Writes exactly one entry of the list. */
static int64_t add_array(struct clc_page *page, const struct clc_page_array *given, size_t number)
{
    struct clc_array array = given->array;
    struct reading reading = {.array = &array};
    struct clc_arena arena = {0};
    int64_t outcome = CLC_PAGE_UNREADABLE;
    clc_status status = clc_ok();
    if (given->finder || given->junk)
        CLC_TRY_CLEANUP(find_unwritten(given, &reading.unwritten));
    if (given->gather) {
        struct clc_launch_operand operand = clc_operand(given->view, given->index);
        CLC_TRY_CLEANUP(clc_array_gather(&array, &operand, &arena));
    }
    uint64_t size = array.count * array.type->size;
    bool in_order = (given->junk || !array.gathered) && array.size - size < array.type->size;
    if (clc_span_count(&reading.unwritten) > (in_order ? MOST_UNWRITTEN_RUNS : 0) ||
        clc_spans_total(&reading.unwritten) >= array.count) {
        outcome = CLC_PAGE_UNWRITTEN;
        goto cleanup;
    }
    reading.whole = fits_whole(page, size, given->important);
    reading.overview = clc_overview_create(&array, given->errors);
    CLC_TRY_CLEANUP(reading.overview ? clc_array_visit(&array, take_items, &reading)
                                     : clc_no_memory());
    write_array(page, &reading, given->important);
    outcome = (int64_t)number;
cleanup:
    if (outcome < 0)
        clc_json_null(&page->lists[CLC_PAGE_ARRAYS], NULL);
    if (status.code == CLC_DAMAGED && !page->damaged)
        clc_print_warning("%s", status.message);
    page->damaged |= status.code == CLC_DAMAGED;
    free(reading.overview);
    clc_buffer_free(&reading.unwritten);
    clc_buffer_free(&reading.items);
    clc_arena_free(&arena);
    return outcome;
}

/* All that an array's entry depends on. Bytes that lie in memory have no name, so they are new. */
static struct clc_hash identify(struct clc_page *page, const struct clc_page_array *given)
{
    const struct clc_array *array = &given->array;
    const struct clc_label *label =
        given->gather ? clc_operand(given->view, given->index).label : NULL;
    bool unique = array->gathered || given->errors;
    uint64_t numbers[] = {unique ? page->keys[CLC_PAGE_ARRAYS].count + 1 : 0, array->offset,
                          array->size, type_number(page, array->type),
                          array->image ? array->image->channel_order : 0};
    struct clc_buffer key = {0};
    clc_buffer_append(&key, numbers, sizeof numbers);
    clc_buffer_append(&key, array->shape.sizes, array->shape.count * sizeof(uint64_t));
    if (!unique)
        clc_buffer_append(&key, &array->content->root.hash, sizeof(struct clc_hash));
    if (label)
        clc_buffer_append(&key, label->axes, label->rank * sizeof *label->axes);
    page->keys[CLC_PAGE_ARRAYS].failed |= key.failed;
    struct clc_hash hash = clc_hash_bytes(key.data, key.size);
    clc_buffer_free(&key);
    return hash;
}

int64_t clc_page_array(struct clc_page *page, const struct clc_page_array *given)
{
    if (!given->array.count)
        return CLC_PAGE_NO_MEMORY;
    struct clc_dictionary *known = &page->keys[CLC_PAGE_ARRAYS];
    struct clc_hash key = identify(page, given);
    known->value_size = sizeof(int64_t);
    int64_t *outcome = clc_dictionary_find(known, &key, sizeof key);
    if (outcome)
        return *outcome;
    if (!clc_page_has_room(page, given->array.size, given->important) ||
        !(outcome = clc_dictionary_add(known, &key, sizeof key)))
        return CLC_PAGE_NO_ROOM;
    page->read_bytes += given->array.size;
    return *outcome = add_array(page, given, clc_dictionary_index(outcome));
}
