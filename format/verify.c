#include "format/verify.h"

#include "format/launch.h"
#include "format/record/schema.h"
#include "format/store/pack.h"

#include <stdlib.h>
#include <string.h>

enum {
    REMEMBERED = 1 << 20
};

/* Something that was checked: a chunk, a content's root, a text or a reference. */
struct checked {
    struct clc_hash hash;
    uint64_t detail;
};

struct verifier {
    struct clc_reader *reader;
    struct clc_verification *result;
    const char *record_name;
    /* One slot for each hash value. What is pushed out is checked again, so memory is bounded. */
    struct checked *checked;
    uint8_t *chunk;
    uint64_t furthest[PACK_FILES];
    struct clc_arena arena;
    struct clc_launch_view view;
};

static bool is_new(struct verifier *verifier, struct clc_hash hash, uint64_t detail)
{
    uint64_t mixed = (hash.low ^ hash.high ^ detail << 32) * 0x9e3779b97f4a7c15U;
    struct checked *slot = &verifier->checked[(mixed >> 32) % REMEMBERED];
    if (clc_hash_equal(slot->hash, hash) && slot->detail == detail)
        return false;
    *slot = (struct checked){hash, detail};
    return true;
}

/* Turns damage into a report. Other failures go to the caller. */
static clc_status report(struct verifier *verifier, clc_status status)
{
    if (!clc_failed(status) || clc_system_failed(status))
        return status;
    if (!is_new(verifier, clc_hash_bytes(status.message, strlen(status.message)), 0))
        return clc_ok();
    verifier->result->problems++;
    if (verifier->result->problem)
        verifier->result->problem(status.message, verifier->result->context);
    return clc_ok();
}

static clc_status check_chunk(struct verifier *verifier, const struct clc_chunk *chunk, size_t size)
{
    if (!is_new(verifier, chunk->hash, chunk->location + size * 0x9e3779b97f4a7c15U))
        return clc_ok();
    verifier->result->chunks++;
    verifier->result->bytes += size;
    uint64_t *furthest = &verifier->furthest[pack_file_of(chunk->location) % PACK_FILES];
    uint64_t offset = pack_offset_of(chunk->location);
    if (verifier->result->progress && offset > *furthest) {
        verifier->result->progress(offset - *furthest, verifier->result->context);
        *furthest = offset;
    }
    return report(verifier, clc_reader_chunk(verifier->reader, chunk, size, verifier->chunk));
}

static clc_status check_content(struct verifier *verifier, const struct clc_content *content)
{
    size_t total = clc_chunk_count(content->size);
    if (!clc_content_stored(content) ||
        (total > 1 &&
         !is_new(verifier, content->root.hash, content->root.location + content->size)))
        return clc_ok();
    for (size_t first = 0; first < total; first += CLC_NODE_FANOUT) {
        struct clc_chunk chunks[CLC_NODE_FANOUT];
        size_t count = total - first < CLC_NODE_FANOUT ? total - first : CLC_NODE_FANOUT;
        clc_status status = clc_reader_chunks(verifier->reader, content, first, count, chunks);
        if (clc_failed(status))
            return report(verifier, status);
        for (size_t i = 0; i < count; i++)
            CLC_TRY(check_chunk(verifier, &chunks[i], clc_chunk_size(content->size, first + i)));
    }
    return clc_ok();
}

static clc_status check_text(struct verifier *verifier, const struct clc_text *text)
{
    if (!text->size || !is_new(verifier, text->hash, ~text->size))
        return clc_ok();
    const char *data;
    verifier->result->texts++;
    clc_arena_reset(&verifier->arena);
    return report(verifier, clc_reader_text(verifier->reader, text, &verifier->arena, &data));
}

static clc_status check_reference(struct verifier *verifier, enum clc_kind kind, uint64_t id)
{
    const struct clc_schema *schema = clc_schema_of(kind);
    if (!schema || !is_new(verifier, (struct clc_hash){id, 0}, kind))
        return clc_ok();
    clc_arena_reset(&verifier->arena);
    void *record = clc_arena_array(&verifier->arena, 1, schema->size);
    if (!record)
        return clc_no_memory();
    clc_status status = clc_reader_find(verifier->reader, kind, id, &verifier->arena, record);
    if (status.code == CLC_NOT_FOUND)
        status = clc_fail(CLC_DAMAGED, "%s, which a %s record names", status.message,
                          verifier->record_name);
    return report(verifier, status);
}

static clc_status check_field(const struct clc_field *field, void *value, void *context)
{
    if (field->type == CLC_FIELD_CONTENT)
        return check_content(context, value);
    if (field->type == CLC_FIELD_TEXT)
        return check_text(context, value);
    if (field->refers_to && *(const uint64_t *)value)
        return check_reference(context, field->refers_to, *(const uint64_t *)value);
    return clc_ok();
}

static clc_status check_values(struct verifier *verifier, const struct clc_value *values,
                               size_t count)
{
    for (const struct clc_value *value = values; count--; value++) {
        if (value->kind == CLC_VALUE_CONTENT)
            CLC_TRY(check_content(verifier, &value->content));
        else if (value->kind == CLC_VALUE_TEXT)
            CLC_TRY(check_text(verifier, &value->text));
        else if (value->kind == CLC_VALUE_LIST)
            CLC_TRY(check_values(verifier, value->items, value->item_count));
    }
    return clc_ok();
}

static clc_status check_record(struct verifier *verifier, const struct clc_record *record)
{
    verifier->result->records++;
    if (record->kind == CLC_RECORD_ENTRY) {
        const struct clc_call *call = record->data;
        CLC_TRY(check_values(verifier, &call->result, 1));
        return check_values(verifier, call->arguments, call->function->parameter_count);
    }
    const struct clc_schema *schema = clc_schema_of(record->kind);
    verifier->record_name = schema->name;
    CLC_TRY(clc_record_visit(schema, record->data, check_field, verifier));
    if (record->kind != CLC_RECORD_LAUNCH)
        return clc_ok();
    /* Loading a launch checks its records against each other. A missing one was reported above. */
    const struct clc_launch *launch = record->data;
    clc_status status = clc_launch_load(verifier->reader, launch->id, &verifier->view);
    return status.code == CLC_NOT_FOUND ? clc_ok() : report(verifier, status);
}

clc_status clc_verify(struct clc_reader *reader, struct clc_verification *verification)
{
    struct verifier verifier = {.reader = reader,
                                .result = verification,
                                .checked = calloc(REMEMBERED, sizeof *verifier.checked),
                                .chunk = malloc(CLC_CHUNK_SIZE)};
    struct clc_cursor *cursor = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(verifier.checked && verifier.chunk ? clc_ok() : clc_no_memory());
    CLC_TRY_CLEANUP(clc_cursor_open(reader, CLC_ALL_KINDS, &cursor));
    for (struct clc_record record; clc_cursor_next(cursor, &record);)
        CLC_TRY_CLEANUP(check_record(&verifier, &record));
    status = report(&verifier, clc_reader_damage(reader));
cleanup:
    clc_cursor_close(cursor);
    clc_launch_free(&verifier.view);
    clc_arena_free(&verifier.arena);
    free(verifier.chunk);
    free(verifier.checked);
    return status;
}
