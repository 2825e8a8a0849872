/* Finds a stream's blocks: from the index where there is one, else by walking the records file. */
#include "base/file.h"
#include "base/wire.h"
#include "format/store/hash.h"
#include "format/stream/catalog.h"
#include "format/stream/layout.h"
#include "format/stream/live.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

enum {
    MAX_INDEX_SIZE = 128 << 20
};

static bool take_index(struct clc_bytes file, uint64_t *pack_size, struct clc_bytes *heads)
{
    if (file.size < INDEX_MAGIC_SIZE + 16 ||
        memcmp(file.data, INDEX_MAGIC, INDEX_MAGIC_SIZE) != 0 ||
        wire_load64(file.data + file.size - 8) != hash_checksum(file.data, file.size - 8, 0))
        return false;
    *heads =
        (struct clc_bytes){file.data + INDEX_MAGIC_SIZE + 8, file.size - INDEX_MAGIC_SIZE - 16};
    *pack_size = wire_load64(file.data + INDEX_MAGIC_SIZE);
    return true;
}

static clc_status read_index(struct catalog *catalog)
{
    struct clc_buffer file = {0};
    struct clc_bytes heads = {0};
    struct block_head head;
    clc_status status = clc_file_read(catalog->directory, INDEX_FILE,
                                      catalog_file(catalog, INDEX_FILE), MAX_INDEX_SIZE, &file);
    if (!clc_failed(status)) {
        catalog->sealed = take_index(clc_buffer_bytes(&file), &catalog->pack_size, &heads);
        if (!catalog->sealed)
            catalog_damaged(catalog, INDEX_FILE, "it fails its checksum");
    } else if (status.code != CLC_NOT_FOUND) {
        catalog_note_damage(catalog, status);
    }
    status = clc_ok();
    while (block_take_head(&heads, &head)) {
        CLC_TRY_CLEANUP(catalog_add(catalog, &head, catalog->records_size, NULL));
        catalog->records_size += (uint64_t)head.head_size + head.stored_size;
    }
    if (heads.size)
        catalog_note_loss(catalog, catalog_damaged(catalog, INDEX_FILE, "an entry is malformed"));
cleanup:
    clc_buffer_free(&file);
    return status;
}

/* Walks the heads up to `end`. After a bad one, it looks for the next magic. */
static clc_status scan_records(struct catalog *catalog, uint64_t end)
{
    uint8_t window[2 * BLOCK_MAX_HEAD];
    uint64_t offset = 0;
    while (offset < end) {
        size_t size = end - offset < sizeof window ? (size_t)(end - offset) : sizeof window;
        if (!clc_read_at(catalog->records, window, size, offset))
            return clc_fail_errno("cannot read %s/" RECORDS_FILE, catalog->path);
        size_t starts = size < sizeof window ? size : BLOCK_MAX_HEAD, skip = 0;
        struct block_head head;
        while (skip < starts &&
               !block_take_head(&(struct clc_bytes){window + skip, size - skip}, &head))
            skip++;
        if (skip)
            catalog_note_loss(catalog,
                              catalog_damaged(catalog, RECORDS_FILE, "a block's head is lost"));
        offset += skip;
        if (skip == starts)
            continue;
        CLC_TRY(catalog_add(catalog, &head, offset, NULL));
        if (catalog->exclusive)
            clc_buffer_append(&catalog->heads, window + skip, head.head_size);
        offset += (uint64_t)head.head_size + head.stored_size;
    }
    catalog->records_size = offset;
    return clc_ok();
}

/* A process that died between writing a block and emptying its slot left those records twice. */
static clc_status add_slots(struct catalog *catalog, const struct live_contents *live)
{
    const struct catalog_block *slots = (const void *)live->slots.data;
    size_t written = catalog_block_count(catalog);
    for (size_t i = 0; i < live->slots.size / sizeof *slots; i++) {
        size_t same = 0;
        while (same < written && catalog_block(catalog, same)->serial != slots[i].serial)
            same++;
        struct block_head head = {.serial = slots[i].serial, .thread = slots[i].thread};
        if (same == written &&
            block_describe((struct clc_bytes){slots[i].live, slots[i].raw_size}, &head))
            CLC_TRY(catalog_add(catalog, &head, 0, slots[i].live));
    }
    return clc_ok();
}

static int by_first_id(const void *left, const void *right)
{
    const struct catalog_range *a = left, *b = right;
    return (a->first_id > b->first_id) - (a->first_id < b->first_id);
}

static void sort_ranges(struct clc_buffer *buffer)
{
    struct catalog_range *ranges = (void *)buffer->data;
    size_t count = buffer->size / sizeof *ranges;
    if (count)
        qsort(ranges, count, sizeof *ranges, by_first_id);
    uint64_t reach = 0;
    for (size_t i = 0; i < count; i++)
        ranges[i].reach = reach = ranges[i].last_id > reach ? ranges[i].last_id : reach;
}

static clc_status find_blocks(struct catalog *catalog, struct live_contents *live)
{
    /* In this order, a stream that is being sealed or written is seen whole. */
    CLC_TRY(catalog_read_live(catalog, live));
    CLC_TRY(read_index(catalog));
    uint64_t size;
    clc_status status =
        clc_file_open(catalog->directory, RECORDS_FILE, catalog_file(catalog, RECORDS_FILE),
                      &catalog->records, &size);
    if (clc_failed(status))
        return (clc_status){status.code == CLC_NOT_FOUND ? CLC_DAMAGED : status.code,
                            status.message};
    if (catalog->sealed) {
        catalog->running = false;
        if (size != catalog->records_size)
            catalog_damaged(catalog, RECORDS_FILE, "its size is not what the index says");
        return clc_ok();
    }
    if (live->committed == LIVE_WHOLE_FILE)
        live->committed = size;
    CLC_TRY(scan_records(catalog, live->whole && live->committed < size ? live->committed : size));
    if (catalog->records_size > size || (live->whole && live->committed > size))
        catalog_note_loss(catalog, catalog_damaged(catalog, RECORDS_FILE, "it is cut short"));
    if (catalog->live < 0 && !catalog->damage && !catalog->counts[CLC_RECORD_END])
        catalog_note_loss(catalog,
                          clc_fail(CLC_DAMAGED,
                                   "%s is damaged: it has neither " INDEX_FILE " nor " LIVE_FILE
                                   ", so its last records may be missing",
                                   catalog->path));
    CLC_TRY(add_slots(catalog, live));
    return catalog->counts[CLC_RECORD_WINDOW] ? catalog_narrow(catalog) : clc_ok();
}

clc_status catalog_open(struct catalog *catalog, const char *capture, unsigned number)
{
    catalog->directory = catalog->records = catalog->live = -1;
    catalog->path = clc_arena_printf(&catalog->arena, "%s/" STREAM_DIRECTORY, capture, number);
    if (!catalog->path)
        return clc_no_memory();
    catalog->directory = open(catalog->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (catalog->directory < 0 && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP))
        return clc_fail(CLC_DAMAGED, "%s is missing, or is not a plain directory", catalog->path);
    if (catalog->directory < 0)
        return clc_fail_errno("cannot open %s", catalog->path);
    struct live_contents live = {0};
    clc_status status = find_blocks(catalog, &live);
    clc_buffer_free(&live.slots);
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++)
        sort_ranges(&catalog->ranges[kind]);
    return status;
}
