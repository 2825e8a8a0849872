#include "replay/engine/contents.h"

#include "format/stream/writer.h"

#include <string.h>

#define WORD sizeof(uint64_t)

static bool translates(const struct clc_resident *resident, const struct clc_relocation *relocation)
{
    return relocation && !clc_relocation_is_empty(relocation) &&
           resident->allocation.kind != CLC_ALLOCATION_IMAGE;
}

/* `offset` is a multiple of a word. */
static clc_status read_window(struct clc_resident *resident, struct clc_relocation *relocation,
                              uint64_t offset, size_t size)
{
    uint8_t *window = resident->context->session->window;
    CLC_TRY(clc_resident_read(resident, (int64_t)offset, size, window));
    if (translates(resident, relocation))
        (void)clc_relocate_back(relocation, window, size);
    return clc_ok();
}

clc_status clc_contents_scan(struct clc_resident *resident, struct clc_relocation *relocation)
{
    bool exact = !translates(resident, relocation);
    if (resident->scanned && resident->exact == exact)
        return clc_ok();
    uint64_t size = resident->allocation.size;
    const uint8_t *window = resident->context->session->window;
    resident->scanned = false;
    for (uint64_t offset = 0; offset < size; offset += CLC_WINDOW_SIZE) {
        size_t length = clc_window_at(size, offset), first = offset / CLC_CHUNK_SIZE;
        CLC_TRY(read_window(resident, relocation, offset, length));
        for (size_t i = 0; i < clc_chunk_count(length); i++)
            resident->chunks[first + i] = (struct clc_chunk){
                .hash = clc_hash_bytes(window + i * CLC_CHUNK_SIZE, clc_chunk_size(length, i))};
    }
    resident->scanned = true;
    resident->exact = exact;
    return clc_ok();
}

clc_status clc_contents_hash(struct clc_resident *resident, struct clc_relocation *relocation,
                             struct clc_content *content)
{
    CLC_TRY(clc_contents_scan(resident, relocation));
    return clc_writer_tree(NULL, resident->chunks, resident->allocation.size, content);
}

struct upload {
    struct clc_resident *resident;
    const struct clc_content *content;
    struct clc_relocation *relocation; /* NULL where nothing is translated */
    bool known;                        /* the resident's hashes tell which chunks to skip */
    bool relocated;
};

/* Uploads a run of chunks that fits the window. */
static clc_status put_run(struct upload *upload, const struct clc_chunk *chunks, size_t first,
                          size_t count)
{
    struct clc_session *session = upload->resident->context->session;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = clc_chunk_size(upload->content->size, first + i);
        uint8_t *data = session->window + length;
        if (i > 0 && size == CLC_CHUNK_SIZE && clc_hash_equal(chunks[i].hash, chunks[i - 1].hash))
            memcpy(data, data - CLC_CHUNK_SIZE, size);
        else
            CLC_TRY(clc_reader_chunk(session->reader, &chunks[i], size, data));
        upload->resident->chunks[first + i] = (struct clc_chunk){.hash = chunks[i].hash};
        length += size;
    }
    if (upload->relocation && clc_relocate(upload->relocation, session->window, length))
        upload->relocated = true;
    return clc_resident_write(upload->resident, (int64_t)(first * CLC_CHUNK_SIZE), length,
                              session->window);
}

static clc_status put_window(struct upload *upload, size_t first, size_t count)
{
    const struct clc_resident *resident = upload->resident;
    struct clc_chunk chunks[CLC_WINDOW_CHUNKS];
    CLC_TRY(clc_reader_chunks(resident->context->session->reader, upload->content, first, count,
                              chunks));
    for (size_t start = 0, end = 0; start < count; start = ++end) {
        while (end < count &&
               !(upload->known &&
                 clc_hash_equal(chunks[end].hash, resident->chunks[first + end].hash)))
            end++;
        if (end > start)
            CLC_TRY(put_run(upload, chunks + start, first + start, end - start));
    }
    return clc_ok();
}

clc_status clc_contents_put(struct clc_resident *resident, const struct clc_content *content,
                            struct clc_relocation *relocation, bool *relocated)
{
    bool exact = !translates(resident, relocation);
    struct upload upload = {resident, content, exact ? NULL : relocation, exact && !resident->blank,
                            false};
    if (content->size != resident->allocation.size)
        return clc_fail(CLC_NOT_FOUND, "the memory that it starts from was not saved");
    /* Hashing what is there costs much less than unpacking it again. */
    if (upload.known)
        CLC_TRY(clc_contents_scan(resident, NULL));
    resident->scanned = false;
    size_t count = clc_chunk_count(content->size);
    for (size_t first = 0; first < count; first += CLC_WINDOW_CHUNKS)
        CLC_TRY(put_window(&upload, first,
                           count - first < CLC_WINDOW_CHUNKS ? count - first : CLC_WINDOW_CHUNKS));
    resident->scanned = true;
    resident->exact = exact;
    *relocated = *relocated || upload.relocated;
    return clc_ok();
}

clc_status clc_contents_read(struct clc_resident *resident, struct clc_relocation *relocation,
                             uint64_t offset, uint64_t size, void *data)
{
    uint64_t total = resident->allocation.size;
    if (offset > total || size > total - offset)
        return clc_fail(CLC_INVALID, "a read lies outside its allocation");
    if (!translates(resident, relocation))
        return clc_resident_read(resident, (int64_t)offset, size, data);
    uint64_t end = offset + size;
    uint64_t rounded = end + WORD < total ? end + WORD : total;
    for (uint64_t at = offset - offset % WORD; at < end; at += CLC_WINDOW_SIZE) {
        size_t length = clc_window_at(rounded, at);
        CLC_TRY(read_window(resident, relocation, at, length));
        uint64_t from = at > offset ? at : offset, to = at + length < end ? at + length : end;
        memcpy((uint8_t *)data + (from - offset), resident->context->session->window + (from - at),
               to - from);
    }
    return clc_ok();
}
