/* What a resident holds, in terms of a capture's contents. */
#include "replay/engine/resident.h"

#include "format/stream/writer.h"

#include <string.h>

#define WORD sizeof(uint64_t)

static bool translates(const struct clc_resident *resident, const struct clc_relocation *relocation)
{
    return relocation && !clc_relocation_is_empty(relocation) &&
           resident->allocation.kind != CLC_ALLOCATION_IMAGE;
}

static struct clc_hash hash_chunk(const struct clc_relocation *relocation, uint8_t *data,
                                  size_t size, uint8_t *pointers)
{
    struct clc_hash raw = clc_hash_bytes(data, size);
    bool moved = relocation && clc_relocate_back(relocation, data, size);
    struct clc_hash hash = moved ? clc_hash_bytes(data, size) : raw;
    *pointers = CLC_POINTERS_NONE;
    if ((relocation && clc_relocate(relocation, data, size)) || moved)
        *pointers = clc_hash_equal(clc_hash_bytes(data, size), raw) ? CLC_POINTERS_MOVED
                                                                    : CLC_POINTERS_STRAY;
    return hash;
}

clc_status clc_contents_scan(struct clc_resident *resident, struct clc_relocation *relocation)
{
    relocation = translates(resident, relocation) ? relocation : NULL;
    uint64_t table = relocation ? relocation->identity : 0, size = resident->allocation.size;
    if (resident->scanned && resident->table == table)
        return clc_ok();
    uint8_t *window = resident->context->session->window;
    resident->scanned = false;
    for (uint64_t offset = 0; offset < size; offset += CLC_WINDOW_SIZE) {
        size_t length = clc_window_at(size, offset), first = offset / CLC_CHUNK_SIZE;
        CLC_TRY(clc_resident_read(resident, (int64_t)offset, length, window));
        for (size_t i = 0; i < clc_chunk_count(length); i++)
            resident->chunks[first + i] = (struct clc_chunk){
                .hash = hash_chunk(relocation, window + i * CLC_CHUNK_SIZE,
                                   clc_chunk_size(length, i), &resident->pointers[first + i])};
    }
    resident->scanned = true;
    resident->table = table;
    return clc_ok();
}

clc_status clc_contents_hash(struct clc_resident *resident, struct clc_relocation *relocation,
                             struct clc_content *content)
{
    CLC_TRY(clc_contents_scan(resident, relocation));
    return clc_writer_tree(NULL, resident->chunks, resident->allocation.size, content);
}

clc_status clc_contents_hold(struct clc_resident *resident, const struct clc_content *content,
                             struct clc_relocation *relocation, bool *holds, bool *relocated)
{
    struct clc_content actual = {0};
    size_t count = clc_chunk_count(resident->allocation.size);
    if (!resident->blank)
        CLC_TRY(clc_contents_hash(resident, relocation, &actual));
    *holds = clc_content_equal(&actual, content) &&
             !memchr(resident->pointers, CLC_POINTERS_STRAY, count);
    *relocated = *relocated || (*holds && memchr(resident->pointers, CLC_POINTERS_MOVED, count));
    return clc_ok();
}

struct upload {
    struct clc_resident *resident;
    const struct clc_content *content;
    struct clc_relocation *relocation; /* NULL where nothing is translated */
    bool known;                        /* the resident's hashes tell which chunks to skip */
};

/* Uploads a run of chunks that fits the window. */
static clc_status put_run(struct upload *upload, const struct clc_chunk *chunks, size_t first,
                          size_t count)
{
    struct clc_session *session = upload->resident->context->session;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        upload->resident->chunks[first + i] = (struct clc_chunk){.hash = chunks[i].hash};
        length += clc_chunk_size(upload->content->size, first + i);
    }
    CLC_TRY(clc_unpack_chunks(session->reader, chunks, length, session->window));
    for (size_t i = 0; i < count; i++)
        upload->resident->pointers[first + i] =
            upload->relocation &&
                    clc_relocate(upload->relocation, session->window + i * CLC_CHUNK_SIZE,
                                 clc_chunk_size(length, i))
                ? CLC_POINTERS_MOVED
                : CLC_POINTERS_NONE;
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
               !(upload->known && resident->pointers[first + end] != CLC_POINTERS_STRAY &&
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
    relocation = translates(resident, relocation) ? relocation : NULL;
    struct upload upload = {resident, content, relocation, !resident->blank};
    if (content->size != resident->allocation.size)
        return clc_fail(CLC_NOT_FOUND, "the memory that it starts from was not saved");
    /* Hashing what is there costs much less than unpacking it again. */
    if (upload.known)
        CLC_TRY(clc_contents_scan(resident, relocation));
    resident->scanned = false;
    size_t count = clc_chunk_count(content->size);
    for (size_t first = 0; first < count; first += CLC_WINDOW_CHUNKS)
        CLC_TRY(put_window(&upload, first,
                           count - first < CLC_WINDOW_CHUNKS ? count - first : CLC_WINDOW_CHUNKS));
    resident->scanned = true;
    resident->table = relocation ? relocation->identity : 0;
    *relocated = *relocated || memchr(resident->pointers, CLC_POINTERS_MOVED, count);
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
    uint8_t *window = resident->context->session->window;
    uint64_t end = offset + size;
    uint64_t rounded = end + WORD < total ? end + WORD : total;
    for (uint64_t at = offset - offset % WORD; at < end; at += CLC_WINDOW_SIZE) {
        size_t length = clc_window_at(rounded, at);
        CLC_TRY(clc_resident_read(resident, (int64_t)at, length, window));
        (void)clc_relocate_back(relocation, window, length);
        uint64_t from = at > offset ? at : offset, to = at + length < end ? at + length : end;
        memcpy((uint8_t *)data + (from - offset), window + (from - at), to - from);
    }
    return clc_ok();
}
