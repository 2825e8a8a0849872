/* Keeps a stream that has a window from growing. The records go first, in one step, and only then
 * is the space of their chunks used again, so the stream is whole at every moment. */
#include "format/stream/catalog.h"
#include "format/stream/layout.h"
#include "format/stream/writer_state.h"

#include <sys/param.h>
#include <unistd.h>

/* A drop takes time in proportion to the weight that stays, so the next waits for half as much. */
enum {
    RECORD_WEIGHT = 4,
    LEAST_GROWTH = 1 << 20
};

/* What the pack's stock knows of a chunk. */
struct text_use {
    struct clc_text text;
    int64_t holds;
    uint64_t touched;
};

struct holding {
    struct clc_writer *writer;
    int step;
};

static uint64_t weight(const struct clc_writer *writer)
{
    return writer->pack.put + RECORD_WEIGHT * writer->records_size;
}

static bool is_due(const struct clc_writer *writer)
{
    return writer->pack.reuses && weight(writer) >= writer->drop_at;
}

void clc_writer_keep_window(struct clc_writer *writer)
{
    writer->pack.reuses = true;
    writer->drop_at = LEAST_GROWTH;
    writer->text_uses.value_size = sizeof(struct text_use);
}

static void hold(struct clc_writer *writer, const struct clc_chunk *chunk, int step)
{
    pthread_mutex_lock(&writer->pack.lock);
    stock_hold(&writer->pack.stock, chunk, step);
    pthread_mutex_unlock(&writer->pack.lock);
}

void clc_writer_hold(struct clc_writer *writer, struct clc_chunk *place, struct clc_chunk chunk)
{
    if (writer && writer->pack.reuses) {
        hold(writer, &chunk, 1);
        hold(writer, place, -1);
    }
    *place = chunk;
}

void clc_writer_lease(struct clc_writer *writer, struct clc_lease *lease)
{
    if (!writer->pack.reuses || lease->since)
        return;
    pthread_mutex_lock(&writer->pack.lock);
    stock_lease(&writer->pack.stock, lease);
    pthread_mutex_unlock(&writer->pack.lock);
}

clc_status clc_writer_end_lease(struct clc_writer *writer, struct clc_lease *lease)
{
    if (!lease->since)
        return clc_ok();
    pthread_mutex_lock(&writer->pack.lock);
    stock_end_lease(&writer->pack.stock, lease);
    pthread_mutex_unlock(&writer->pack.lock);
    if (!is_due(writer))
        return clc_ok();
    int cancel_state = lock_writer(writer);
    clc_status status = writer_drop_if_due(writer);
    unlock_writer(writer, cancel_state);
    return status;
}

static clc_status hold_text(struct clc_writer *writer, const struct clc_text *text, int step)
{
    pthread_mutex_lock(&writer->pack.lock);
    struct text_use *use = clc_dictionary_add(&writer->text_uses, text, sizeof *text);
    if (use) {
        writer->pack.put += use->text.size ? 0 : text->size;
        *use = (struct text_use){*text, use->holds + step, writer->pack.stock.clock};
    }
    pthread_mutex_unlock(&writer->pack.lock);
    return use ? clc_ok() : clc_no_memory();
}

clc_status writer_hold_text(struct clc_writer *writer, const struct clc_text *text)
{
    return writer->pack.reuses ? hold_text(writer, text, 1) : clc_ok();
}

static clc_status hold_field(const struct clc_field *field, void *value, void *context)
{
    const struct holding *holding = context;
    if (field->type == CLC_FIELD_CONTENT)
        hold(holding->writer, &((const struct clc_content *)value)->root, holding->step);
    if (field->type == CLC_FIELD_TEXT && ((const struct clc_text *)value)->size)
        return hold_text(holding->writer, value, holding->step);
    return clc_ok();
}

void clc_writer_let_go(struct clc_writer *writer, struct clc_build *build)
{
    if (writer && writer->pack.reuses)
        clc_ignore(clc_record_visit(clc_schema_of(CLC_RECORD_BUILD), build, hold_field,
                                    &(struct holding){writer, -1}));
}

/* With the pack's lock. Like stock_sweep(). */
static uint64_t sweep_texts(struct clc_writer *writer, uint64_t horizon)
{
    struct clc_dictionary rest = {.value_size = sizeof(struct text_use)};
    uint64_t kept = 0;
    for (size_t i = 0; i < writer->text_uses.count; i++) {
        const struct text_use *use = clc_dictionary_at(&writer->text_uses, i);
        struct text_use *copy;
        char name[TEXT_NAME_SIZE];
        if (use->holds <= 0 && use->touched < horizon) {
            layout_text_name(&use->text, name);
            unlinkat(guarded_descriptor(&writer->texts), name, 0);
        } else if ((copy = clc_dictionary_add(&rest, &use->text, sizeof use->text))) {
            *copy = *use;
            kept += use->text.size;
        }
    }
    clc_dictionary_free(rest.failed ? &rest : &writer->text_uses);
    if (rest.count)
        writer->text_uses = rest;
    return kept;
}

static clc_status replace_records(struct clc_writer *writer, struct catalog *catalog)
{
    struct clc_buffer blocks = {0};
    clc_status status;
    CLC_TRY_CLEANUP(catalog->damage ? clc_fail(CLC_DAMAGED, "%s", catalog->damage) : clc_ok());
    CLC_TRY_CLEANUP(catalog_pack(catalog, false, &blocks));
    CLC_TRY_CLEANUP(catalog_replace(catalog, clc_buffer_bytes(&blocks)));
    writer->records_size = blocks.size;
    status = guarded_follow(&writer->records);
cleanup:
    clc_buffer_free(&blocks);
    return status;
}

clc_status writer_drop_if_due(struct clc_writer *writer)
{
    if (!is_due(writer))
        return clc_ok();
    struct pack_writer *pack = &writer->pack;
    struct catalog catalog = {.keep = hold_field, .context = &(struct holding){writer, 0}};
    pthread_mutex_lock(&pack->lock);
    uint64_t horizon = stock_begin_sweep(&pack->stock), kept = 0;
    pthread_mutex_unlock(&pack->lock);
    clc_status status = catalog_open(&catalog, writer->capture, writer->number);
    if (!clc_failed(status) && !catalog.missed_slot &&
        !clc_failed(status = replace_records(writer, &catalog))) {
        kept = pack_sweep(pack, horizon);
        pthread_mutex_lock(&pack->lock);
        kept += sweep_texts(writer, horizon);
        pthread_mutex_unlock(&pack->lock);
    }
    catalog_close(&catalog);
    writer->drop_at =
        weight(writer) + MAX(LEAST_GROWTH, (kept + RECORD_WEIGHT * writer->records_size) / 2);
    return status;
}
