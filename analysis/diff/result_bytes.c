/* Finds the bytes of two results, and those among them that nothing wrote. */
#include "analysis/diff/pieces.h"
#include "base/spans.h"

#include <sys/param.h>

/* Takes them from the outputs of the launches that wrote them. `bytes` is left empty unless they
 * have the result's hash, or it has none and launches wrote them all. */
static clc_status rebuild(struct pieces *pieces, enum side side, struct clc_buffer *bytes)
{
    const struct clc_result *result = &pieces->results[side];
    bool sure = true;
    for (size_t i = 0; i < result->piece_count; i++) {
        const struct clc_piece *piece = &result->pieces[i];
        uint64_t offset;
        CLC_TRY(pieces_load_view(pieces, side, piece));
        const struct clc_launch_memory *memory =
            clc_piece_memory(piece, &pieces->views[side], &offset);
        if (!memory || !clc_content_stored(&memory->after))
            return clc_ok();
        if (!clc_buffer_room(bytes, piece->offset + piece->size))
            return clc_no_memory();
        CLC_TRY(clc_reader_content(pieces->diff->readers[side], &memory->after, offset, piece->size,
                                   bytes->data + piece->offset));
        sure &= piece->by == CLC_BY_LAUNCH;
    }
    struct clc_content content = clc_content_of(bytes->data, result->size);
    if (result->content.size ? clc_content_equal(&content, &result->content) : sure)
        pieces->pair.data[side] =
            (struct clc_data){pieces->diff->readers[side], content, .bytes = bytes->data};
    return clc_ok();
}

clc_status pieces_find_bytes(struct pieces *pieces, enum side side)
{
    const struct clc_result *result = &pieces->results[side];
    struct clc_data *data = &pieces->pair.data[side];
    *data = (struct clc_data){pieces->diff->readers[side], .content = result->content};
    /* Where a capture meant to keep the bytes and could not, nobody knows what the app saw. */
    if (!clc_content_stored(&result->content) &&
        (result->content.size || result->kind == CLC_RESULT_SHARED ||
         !process_of(data->reader)->keeps_results))
        CLC_TRY(rebuild(pieces, side, &pieces->rebuilt[side]));
    return data->content.size ? clc_ok()
                              : clc_fail(CLC_NOT_FOUND, "in %s, %s",
                                         pieces->diff->summary->names[side], result->reason);
}

/* Sets a mark to 1 for each of these bytes of a result that nothing may have written, else to 0. */
static clc_status mark(struct pieces *pieces, enum side side, struct clc_span span,
                       const uint8_t *bytes, uint8_t *marks)
{
    struct clc_reader *reader = pieces->diff->readers[side];
    uint8_t first[CLC_CHUNK_SIZE];
    for (uint64_t at = 0, size, offset; at < span.size; at += size) {
        const struct clc_piece *piece = piece_at(&pieces->results[side], span.offset + at);
        uint64_t skipped = span.offset + at - piece->offset;
        size = MIN(MIN(piece->size - skipped, span.size - at), sizeof first);
        if (!size)
            return clc_fail(CLC_DAMAGED, CLC_RECORDS_DAMAGED "a result lacks a piece");
        memset(marks + at, !piece->by && !piece->kernel, size);
        CLC_TRY(pieces_load_view(pieces, side, piece));
        const struct clc_launch_memory *memory =
            clc_piece_memory(piece, &pieces->views[side], &offset);
        const struct clc_version *version = memory ? &memory->before : NULL;
        bool known = version && clc_content_stored(&version->first);
        if (known) {
            clc_spans_fill(version->unwritten, version->unwritten_count, offset + skipped, size,
                           marks + at, 1);
            CLC_TRY(clc_reader_content(reader, &version->first, offset + skipped, size, first));
        }
        /* A golden has zeros in their place. */
        bool zeroed = *process_of(reader)->derived;
        for (size_t i = 0; i < size; i++)
            marks[at + i] = (marks[at + i] && (!known || bytes[at + i] == first[i])) ||
                            (zeroed && !bytes[at + i]);
    }
    return clc_ok();
}

clc_status pieces_unwritten(struct pieces *pieces, const struct clc_mismatch *element,
                            bool *unwritten)
{
    uint8_t marks[sizeof element->actual];
    struct clc_span span = {element->offset, element->member.size};
    *unwritten = span.offset + span.size <=
                 MIN(pieces->results[EXPECTED].size, pieces->results[ACTUAL].size);
    for (enum side side = EXPECTED; *unwritten && side <= ACTUAL; side++) {
        CLC_TRY(mark(pieces, side, span,
                     (const void *)(side ? &element->actual : &element->expected), marks));
        *unwritten = !memchr(marks, 0, span.size);
    }
    return clc_ok();
}

/* Puts a side's bytes in memory, with room for their marks after them. */
static clc_status hold(struct pieces *pieces, enum side side)
{
    struct clc_data *data = &pieces->pair.data[side];
    struct clc_buffer *held = &pieces->rebuilt[side];
    if (!clc_buffer_room(held, 2 * data->content.size))
        return clc_no_memory();
    if (!data->bytes)
        CLC_TRY(
            clc_reader_content(data->reader, &data->content, 0, data->content.size, held->data));
    data->bytes = held->data;
    return clc_ok();
}

clc_status pieces_pass_over_unwritten(struct pieces *pieces, struct clc_span span, bool *differed)
{
    struct clc_data *data = pieces->pair.data;
    uint8_t *bytes[2], *marks[2];
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        CLC_TRY(hold(pieces, side));
        bytes[side] = pieces->rebuilt[side].data + span.offset;
        marks[side] = bytes[side] + data[side].content.size;
        CLC_TRY(mark(pieces, side, span, bytes[side], marks[side]));
    }
    for (uint64_t at = 0, count; at < span.size; at += count) {
        uint8_t word[sizeof(uint64_t)] = {0};
        count = MIN(sizeof word - (span.offset + at) % sizeof word, span.size - at);
        for (size_t i = at; i < at + count; i++)
            word[i - at] = bytes[marks[EXPECTED][i] && marks[ACTUAL][i] ? EXPECTED : ACTUAL][i];
        /* A pointer shares its upper bytes with the junk that it replaced, and must stay whole. */
        bool pointer = count == sizeof word && word[5] && !word[6] && !word[7];
        if (pointer && memcmp(word, bytes[EXPECTED] + at, count) != 0)
            continue;
        *differed |= memcmp(word, bytes[ACTUAL] + at, count) != 0;
        memcpy(bytes[ACTUAL] + at, word, count);
    }
    return clc_ok();
}
