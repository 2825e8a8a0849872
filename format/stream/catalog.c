#include "format/stream/catalog.h"

#include "base/file.h"
#include "base/wire.h"
#include "format/stream/layout.h"

const char *catalog_file(struct catalog *catalog, const char *name)
{
    const char *path = clc_arena_printf(&catalog->arena, "%s/%s", catalog->path, name);
    return path ? path : name;
}

static const char *keep(struct catalog *catalog, const char *message)
{
    const char *copy = clc_arena_copy(&catalog->arena, message, strlen(message));
    return copy ? copy : "the capture is damaged";
}

clc_status catalog_note_damage(struct catalog *catalog, clc_status damage)
{
    if (!catalog->damage)
        catalog->damage = keep(catalog, damage.message);
    return (clc_status){CLC_DAMAGED, damage.message};
}

clc_status catalog_damaged(struct catalog *catalog, const char *name, const char *what)
{
    return catalog_note_damage(
        catalog, clc_fail(CLC_DAMAGED, "%s/%s is damaged: %s", catalog->path, name, what));
}

void catalog_note_loss(struct catalog *catalog, clc_status damage)
{
    catalog_note_damage(catalog, damage);
    if (!catalog->lost)
        catalog->lost = keep(catalog, damage.message);
}

clc_status catalog_add(struct catalog *catalog, const struct block_head *head, uint64_t offset,
                       const uint8_t *live)
{
    size_t index = catalog_block_count(catalog);
    if (index == CATALOG_MAX_BLOCKS)
        return clc_fail(CLC_UNSUPPORTED, "%s/" RECORDS_FILE " has more than the limit of %d blocks",
                        catalog->path, CATALOG_MAX_BLOCKS);
    struct catalog_block block = {
        offset,       head->serial,    head->checksum, head->first_ns,    head->kinds,
        head->thread, head->head_size, head->raw_size, head->stored_size, live,
        live != NULL};
    clc_buffer_append(&catalog->blocks, &block, sizeof block);
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++) {
        if (!(head->kinds >> kind & 1))
            continue;
        struct catalog_range range = {head->of[kind].first_id, head->of[kind].last_id, 0, index};
        clc_buffer_append(&catalog->ranges[kind], &range, sizeof range);
        CLC_TRY(clc_buffer_status(&catalog->ranges[kind]));
        catalog->counts[kind] += head->of[kind].count;
    }
    if (!index || head->first_ns < catalog->first_ns)
        catalog->first_ns = head->first_ns;
    if (head->last_ns > catalog->last_ns)
        catalog->last_ns = head->last_ns;
    return clc_buffer_status(&catalog->blocks);
}

clc_status catalog_read(struct catalog *catalog, size_t index, struct clc_buffer *records)
{
    const struct catalog_block *block = catalog_block(catalog, index);
    size_t size = (size_t)block->head_size + block->stored_size;
    clc_buffer_clear(records);
    if (block->live) {
        clc_buffer_append(records, block->live, block->raw_size);
        return clc_buffer_status(records);
    }
    struct clc_buffer packed = {0};
    clc_status status = clc_no_memory();
    if (!clc_buffer_room(&packed, size) || !clc_buffer_room(records, block->raw_size))
        goto cleanup;
    bool read = clc_read_at(catalog->records, packed.data, size, block->offset);
    struct clc_bytes head_bytes = {packed.data, size};
    struct block_head head;
    bool whole =
        read && block_unpack((struct clc_bytes){packed.data + block->head_size, block->stored_size},
                             block->checksum, records->data, block->raw_size);
    /* With the index's copy of the head, the records are good even if this one is not. */
    if (!whole || !block_take_head(&head_bytes, &head))
        status = catalog_damaged(catalog, RECORDS_FILE,
                                 clc_message("the block at byte %" PRIu64 " %s", block->offset,
                                             read ? "fails its checksum" : "is cut short"));
    if (whole) {
        records->size = block->raw_size;
        status = clc_ok();
    }
cleanup:
    clc_buffer_free(&packed);
    return status;
}

void catalog_close(struct catalog *catalog)
{
    clc_file_close(catalog->directory);
    clc_file_close(catalog->records);
    clc_file_close(catalog->live);
    clc_buffer_free(&catalog->blocks);
    clc_buffer_free(&catalog->heads);
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++)
        clc_buffer_free(&catalog->ranges[kind]);
    clc_arena_free(&catalog->arena);
}
