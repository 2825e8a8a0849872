#include "format/stream/seal.h"

#include "base/file.h"
#include "base/text/words.h"
#include "base/wire.h"
#include "format/record/schema.h"
#include "format/store/hash.h"
#include "format/store/pack.h"
#include "format/stream/catalog.h"
#include "format/stream/frame.h"
#include "format/stream/layout.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The live log is about to go, so what it says of a failure becomes a note. */
static clc_status add_failure(struct catalog *catalog, struct clc_buffer *blocks)
{
    struct clc_buffer frame = {0};
    size_t start = blocks->size, head_size;
    frame_put_record(&frame, CLC_RECORD_NOTE, catalog->last_ns,
                     &(struct clc_note){CLC_NOTE_INCOMPLETE, catalog->failure});
    clc_status status =
        frame.failed ? clc_no_memory()
                     : block_pack(clc_buffer_bytes(&frame), UINT64_MAX, 0, blocks, &head_size);
    if (!clc_failed(status))
        clc_buffer_append(&catalog->heads, blocks->data + start, head_size);
    clc_buffer_free(&frame);
    return status;
}

static clc_status append_slots(struct catalog *catalog)
{
    struct clc_buffer blocks = {0};
    clc_status status;
    int file = -1;
    bool narrowed = catalog->counts[CLC_RECORD_WINDOW];
    if (narrowed) {
        clc_buffer_clear(&catalog->heads);
        CLC_TRY_CLEANUP(catalog_pack(catalog, false, &blocks));
    }
    CLC_TRY_CLEANUP(catalog_pack(catalog, true, &blocks));
    if (catalog->failure)
        CLC_TRY_CLEANUP(add_failure(catalog, &blocks));
    if (narrowed) {
        status = catalog_replace(catalog, clc_buffer_bytes(&blocks));
        goto cleanup;
    }
    file = openat(catalog->directory, RECORDS_FILE, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)catalog->records_size) != 0 ||
        !clc_write_at(file, blocks.data, blocks.size, catalog->records_size))
        status = clc_fail_errno("cannot write %s/" RECORDS_FILE, catalog->path);
cleanup:
    clc_file_close(file);
    clc_buffer_free(&blocks);
    return status;
}

static clc_status write_index(struct catalog *catalog)
{
    struct stat pack;
    if (fstatat(catalog->directory, PACK_FILE, &pack, 0) != 0)
        return clc_fail_errno("cannot read %s/" PACK_FILE, catalog->path);
    struct clc_buffer index = {0};
    clc_buffer_append(&index, INDEX_MAGIC, INDEX_MAGIC_SIZE);
    wire_put64(&index, (uint64_t)pack.st_size + pack_later_size(catalog->directory, PACK_FILE));
    clc_buffer_append(&index, catalog->heads.data, catalog->heads.size);
    wire_put64(&index, hash_checksum(index.data, index.size, 0));
    clc_status status =
        index.failed || catalog->heads.failed
            ? clc_no_memory()
            : clc_file_replace(catalog->directory, INDEX_FILE, index.data, index.size);
    clc_buffer_free(&index);
    return status;
}

/* Until the index is there, readers go by the live log, so a seal may die at any point. */
clc_status clc_seal(const char *capture, unsigned number)
{
    struct catalog catalog = {.exclusive = true};
    clc_status status;
    CLC_TRY_CLEANUP(catalog_open(&catalog, capture, number));
    if (catalog.running || catalog.live < 0)
        goto cleanup;
    if (catalog.damage)
        CLC_TRY_CLEANUP(clc_fail(CLC_DAMAGED, "%s", catalog.damage));
    if (!catalog.sealed) {
        CLC_TRY_CLEANUP(append_slots(&catalog));
        CLC_TRY_CLEANUP(write_index(&catalog));
    }
    unlinkat(catalog.directory, LIVE_FILE, 0);
cleanup:
    catalog_close(&catalog);
    return status;
}

clc_status clc_count_streams(const char *capture, unsigned *count)
{
    DIR *directory = opendir(capture);
    if (!directory)
        return clc_fail_errno("cannot read %s", capture);
    *count = 0;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (!clc_starts_with(entry->d_name, STREAM_PREFIX))
            continue;
        const char *digits = entry->d_name + strlen(STREAM_PREFIX);
        char *end;
        unsigned long number = strtoul(digits, &end, 10);
        if (end > digits && !*end && number < MAX_STREAMS && number >= *count)
            *count = (unsigned)number + 1;
    }
    closedir(directory);
    return clc_ok();
}
