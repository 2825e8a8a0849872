/* Makes a catalog list only the records in its stream's window. */
#include "format/stream/window.h"

#define WINDOW_SERIAL (UINT64_MAX - 1)

static void show_all(struct stream_window *window, const struct window_round *round,
                     struct clc_buffer *records)
{
    struct catalog *catalog = window->catalog;
    for (size_t i = 0; i < catalog_block_count(catalog); i++) {
        const struct catalog_block *block = catalog_block(catalog, i);
        if (!(block->kinds & round->kinds))
            continue;
        window->failed |= clc_system_failed(catalog_read(catalog, i, records));
        struct frame_walk walk = {.rest = clc_buffer_bytes(records)};
        for (struct frame frame; frame_next(&walk, &frame);)
            if (round->kinds >> frame.kind & 1)
                round->see(window, &frame, block->in_slot);
    }
    round->end(window);
}

/* `records` are those of `block`, or if `changed` those that stay of them. */
static clc_status add(struct catalog *catalog, struct catalog *narrow, struct catalog_block block,
                      const struct clc_buffer *records, bool changed)
{
    struct block_head head = {block.serial,   block.thread,      block.head_size,
                              block.raw_size, block.stored_size, .checksum = block.checksum};
    CLC_TRY(clc_buffer_status(records));
    if (!records->size)
        return clc_ok();
    if (changed && !(block.live = clc_arena_copy(&catalog->arena, records->data, records->size)))
        return clc_no_memory();
    block_describe(clc_buffer_bytes(records), &head);
    CLC_TRY(catalog_add(narrow, &head, block.offset, block.live));
    ((struct catalog_block *)(void *)(narrow->blocks.data + narrow->blocks.size))[-1].in_slot =
        block.in_slot;
    return clc_ok();
}

static clc_status sift(struct stream_window *window, struct catalog *narrow,
                       struct clc_buffer *records)
{
    struct catalog *catalog = window->catalog;
    struct clc_buffer kept = {0};
    clc_status status;
    frame_put_record(&kept, CLC_RECORD_WINDOW, catalog->first_ns, &window->bounds);
    CLC_TRY_CLEANUP(
        add(catalog, narrow, (struct catalog_block){.serial = WINDOW_SERIAL}, &kept, true));
    for (size_t i = 0; i < catalog_block_count(catalog); i++) {
        clc_status read = catalog_read(catalog, i, records);
        if (clc_failed(read))
            catalog_note_loss(catalog, read);
        struct frame_walk walk = {.rest = clc_buffer_bytes(records)}, end = {0};
        bool changed = false;
        clc_buffer_clear(&kept);
        for (struct frame frame; frame_next(&walk, &frame);) {
            if (stream_window_holds(window, &frame))
                frame_put(&kept, &end, &frame);
            else
                changed = true;
        }
        CLC_TRY_CLEANUP(
            add(catalog, narrow, *catalog_block(catalog, i), changed ? &kept : records, changed));
    }
cleanup:
    clc_buffer_free(&kept);
    return status;
}

static void swap(struct clc_buffer *one, struct clc_buffer *other)
{
    struct clc_buffer first = *one;
    *one = *other;
    *other = first;
}

clc_status catalog_narrow(struct catalog *catalog)
{
    struct stream_window window = {.catalog = catalog};
    struct catalog narrow = {.path = catalog->path, .directory = -1, .records = -1, .live = -1};
    struct clc_buffer records = {0};
    for (size_t i = 0; i < CLC_COUNT(stream_window_rounds); i++)
        show_all(&window, &stream_window_rounds[i], &records);
    clc_status status;
    CLC_TRY_CLEANUP(sift(&window, &narrow, &records));
    CLC_TRY_CLEANUP(window.failed ? clc_no_memory() : clc_ok());
    swap(&catalog->blocks, &narrow.blocks);
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++) {
        swap(&catalog->ranges[kind], &narrow.ranges[kind]);
        catalog->counts[kind] = narrow.counts[kind];
    }
    catalog->last_ns = narrow.last_ns;
cleanup:
    catalog_close(&narrow);
    clc_buffer_free(&records);
    stream_window_free(&window);
    return status;
}
