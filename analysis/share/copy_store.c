#include "analysis/share/copy_store.h"

#include "base/spans.h"

#include <string.h>
#include <sys/param.h>

/* The store keeps a chunk once by itself, so forgetting costs only time. */
#define MAX_REMEMBERED (1u << 18)

/* Both are of a chunk or of a whole content. */
static bool recall(struct clc_store_copy *copy, struct clc_hash hash, uint64_t size,
                   struct clc_chunk *chunk)
{
    const uint64_t key[] = {hash.low, hash.high, size};
    const struct clc_chunk *found = clc_dictionary_find(&copy->copied, key, sizeof key);
    if (found)
        *chunk = *found;
    return found != NULL;
}

static void remember(struct clc_store_copy *copy, struct clc_hash hash, uint64_t size,
                     const struct clc_chunk *chunk)
{
    const uint64_t key[] = {hash.low, hash.high, size};
    if (copy->copied.count == MAX_REMEMBERED)
        clc_dictionary_free(&copy->copied);
    copy->copied.value_size = sizeof *chunk;
    struct clc_chunk *kept = clc_dictionary_add(&copy->copied, key, sizeof key);
    if (kept)
        *kept = *chunk;
}

void clc_zero_padding(const struct clc_type *type, uint64_t at, uint8_t *bytes, size_t size)
{
    bool used[CLC_MAX_ITEM_SIZE];
    memset(used, 0, type->size);
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++)
        memset(used + member->offset, 1, (size_t)member->size * member->count);
    for (size_t i = 0, within = at % type->size; i < size; i++) {
        bytes[i] = used[within] ? bytes[i] : 0;
        within = within + 1 < type->size ? within + 1 : 0;
    }
}

static clc_status mask(const struct clc_alteration *alteration, uint64_t offset, size_t size,
                       uint8_t *bytes)
{
    uint8_t *later = bytes + CLC_CHUNK_SIZE, *inside = later + CLC_CHUNK_SIZE;
    CLC_TRY(clc_data_read(alteration->later, offset, NULL, later));
    memset(inside, 0, size);
    clc_spans_fill(clc_spans(alteration->masked), clc_span_count(alteration->masked), offset, size,
                   inside, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = inside[i] && bytes[i] != later[i] ? !later[i] : bytes[i];
    return clc_ok();
}

static clc_status copy_chunk(struct clc_store_copy *copy, const struct clc_data *held,
                             const struct clc_alteration *alteration, size_t index,
                             struct clc_chunk *chunk)
{
    const struct clc_span *spans = clc_spans(alteration->zeroed);
    size_t count = clc_span_count(alteration->zeroed);
    size_t size = clc_chunk_size(held->content.size, index);
    uint64_t offset = index * CLC_CHUNK_SIZE;
    size_t zeroed = clc_spans_fill(spans, count, offset, size, NULL, 0);
    bool masks =
        zeroed < size && clc_spans_fill(clc_spans(alteration->masked),
                                        clc_span_count(alteration->masked), offset, size, NULL, 0);
    bool altered = zeroed || masks || alteration->edit || alteration->padded;
    /* Zeros are remembered under a hash of 0, so that they need no hashing either. */
    struct clc_chunk name = zeroed == size ? (struct clc_chunk){0} : *chunk;
    if ((!altered || zeroed == size) && recall(copy, name.hash, size, chunk))
        return clc_ok();
    uint8_t *bytes = copy->bytes.data;
    if (zeroed < size)
        CLC_TRY(clc_data_read(held, offset, chunk, bytes));
    if (masks)
        CLC_TRY(mask(alteration, offset, size, bytes));
    clc_spans_fill(spans, count, offset, size, bytes, 0);
    const struct clc_span *items = &alteration->items;
    uint64_t from = MAX(items->offset, offset),
             to = MIN(items->offset + items->size, offset + size);
    if (alteration->padded && from < to)
        clc_zero_padding(alteration->padded, from - items->offset, bytes + (from - offset),
                         to - from);
    if (alteration->edit)
        alteration->edit(alteration->context, bytes, size);
    if (altered)
        chunk->hash = clc_hash_bytes(bytes, size);
    CLC_TRY(clc_writer_chunk(copy->writer, bytes, size, chunk));
    if (!altered || zeroed == size)
        remember(copy, name.hash, size, chunk);
    return clc_ok();
}

clc_status clc_copy_altered(struct clc_store_copy *copy, const struct clc_data *held,
                            struct clc_alteration alteration, struct clc_content *content)
{
    static const struct clc_buffer nothing;
    alteration.zeroed = alteration.zeroed ? alteration.zeroed : &nothing;
    alteration.masked = alteration.masked ? alteration.masked : &nothing;
    CLC_TRY(clc_buffer_status(alteration.zeroed));
    uint64_t size = held->content.size;
    bool all_zero = size && clc_spans_total(alteration.zeroed) == size;
    bool memorable = all_zero || (!alteration.zeroed->size && !alteration.masked->size &&
                                  !alteration.edit && !alteration.padded);
    struct clc_hash name = all_zero ? (struct clc_hash){0} : held->content.root.hash;
    *content = held->content;
    if ((!all_zero && !clc_data_readable(held)) ||
        (memorable && recall(copy, name, size, &content->root)))
        return clc_ok();
    size_t count = clc_chunk_count(size);
    struct clc_chunk *chunks = (void *)clc_buffer_room(&copy->names, count * sizeof *chunks);
    if (!chunks || !clc_buffer_room(&copy->bytes, 3 * CLC_CHUNK_SIZE))
        return clc_no_memory();
    if (!all_zero)
        CLC_TRY(clc_data_chunks(held, 0, count, chunks));
    for (size_t i = 0; i < count; i++)
        CLC_TRY(copy_chunk(copy, held, &alteration, i, &chunks[i]));
    CLC_TRY(clc_writer_tree(copy->writer, chunks, size, content));
    if (memorable && count > 1)
        remember(copy, name, size, &content->root);
    return clc_ok();
}

clc_status clc_copy_content(struct clc_store_copy *copy, struct clc_content *content)
{
    return clc_copy_altered(copy, &(struct clc_data){copy->reader, .content = *content},
                            (struct clc_alteration){0}, content);
}

void clc_store_copy_free(struct clc_store_copy *copy)
{
    clc_dictionary_free(&copy->copied);
    clc_buffer_free(&copy->names);
    clc_buffer_free(&copy->bytes);
}
