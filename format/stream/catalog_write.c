/* Writes what a catalog lists back to its stream. */
#include "base/file.h"
#include "format/stream/catalog.h"
#include "format/stream/layout.h"
#include "format/stream/live.h"

#include <fcntl.h>
#include <unistd.h>

clc_status catalog_pack(struct catalog *catalog, bool slots, struct clc_buffer *out)
{
    struct clc_buffer records = {0};
    clc_status status = clc_ok();
    for (size_t i = 0; i < catalog_block_count(catalog); i++) {
        const struct catalog_block *block = catalog_block(catalog, i);
        size_t start = out->size, head_size;
        if (block->in_slot != slots)
            continue;
        CLC_TRY_CLEANUP(catalog_read(catalog, i, &records));
        CLC_TRY_CLEANUP(
            block_pack(clc_buffer_bytes(&records), block->serial, block->thread, out, &head_size));
        clc_buffer_append(&catalog->heads, out->data + start, head_size);
    }
cleanup:
    clc_buffer_free(&records);
    return status;
}

static bool commit(int live, uint64_t size)
{
    uint8_t word[8];
    wire_store64(word, live_checked_word(size));
    return clc_write_at(live, word, sizeof word, LIVE_COMMITTED);
}

clc_status catalog_replace(struct catalog *catalog, struct clc_bytes blocks)
{
    int live = openat(catalog->directory, LIVE_FILE, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    int old = openat(catalog->directory, RECORDS_FILE, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    clc_status status;
    if (live < 0 || old < 0 || ftruncate(old, (off_t)catalog->records_size) != 0 ||
        !commit(live, LIVE_WHOLE_FILE))
        CLC_TRY_CLEANUP(clc_fail_errno("cannot write in %s", catalog->path));
    status = clc_file_replace(catalog->directory, RECORDS_FILE, blocks.data, blocks.size);
    if (!clc_failed(status))
        catalog->records_size = blocks.size;
    commit(live, catalog->records_size);
cleanup:
    clc_file_close(old);
    clc_file_close(live);
    return status;
}

/* The block's serial is one that no slot has. */
clc_status catalog_append(struct catalog *catalog, struct clc_bytes records)
{
    int live = openat(catalog->directory, LIVE_FILE, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    int file = openat(catalog->directory, RECORDS_FILE, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    struct clc_buffer block = {0};
    size_t head_size;
    clc_status status;
    CLC_TRY_CLEANUP(block_pack(records, INT64_MAX + catalog->records_size, 0, &block, &head_size));
    if (live < 0 || file < 0 || !commit(live, catalog->records_size) ||
        !clc_write_at(file, block.data, block.size, catalog->records_size) ||
        !commit(live, catalog->records_size + block.size))
        CLC_TRY_CLEANUP(clc_fail_errno("cannot write in %s", catalog->path));
    catalog->records_size += block.size;
cleanup:
    clc_buffer_free(&block);
    clc_file_close(file);
    clc_file_close(live);
    return status;
}
