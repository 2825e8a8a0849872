/* Copies the bytes of what an app got back into a golden. */
#include "analysis/history/results.h"
#include "analysis/compare/lines.h"
#include "analysis/share/memory.h"
#include "base/spans.h"

clc_status clc_copy_printed(struct clc_memory_copy *copy, struct clc_content *text)
{
    if (!clc_content_stored(text))
        return clc_ok();
    struct clc_buffer recorded = {0}, sorted = {0};
    clc_status status = clc_no_memory();
    if (!clc_buffer_room(&recorded, text->size))
        goto cleanup;
    CLC_TRY_CLEANUP(clc_reader_content(copy->store.reader, text, 0, text->size, recorded.data));
    CLC_TRY_CLEANUP(clc_sort_lines((struct clc_bytes){recorded.data, text->size}, &sorted));
    status = clc_writer_content(copy->store.writer, sorted.data, sorted.size, text);
cleanup:
    clc_buffer_free(&recorded);
    clc_buffer_free(&sorted);
    return status;
}

/* The host may have written to memory behind a pointer without a call. */
static bool is_of_object(const struct clc_result *result)
{
    return strstr(result->function, "Buffer") || strstr(result->function, "Image");
}

clc_status clc_junk_in_piece(struct clc_junk_finder *finder, struct clc_types *types,
                             const struct clc_result *result, const struct clc_piece *piece,
                             struct clc_launch_view *view, struct clc_buffer *junk)
{
    if (!piece->kernel && piece->by == CLC_BY_NOTHING &&
        (is_of_object(result) || result->kind == CLC_RESULT_WRITABLE_MAP))
        clc_spans_add(junk, piece->offset, piece->size);
    if (!piece->kernel || piece->by > CLC_BY_LAUNCH)
        return clc_ok();
    CLC_TRY(clc_piece_view(finder->reader, piece, view));
    const struct clc_launch_memory *memory = NULL;
    uint64_t start = (uint64_t)piece->position;
    struct clc_type type;
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &type);
    for (size_t i = 0; i < view->memory_count; i++)
        if (clc_content_equal(&view->memory[i].after, &result->content))
            memory = &view->memory[i];
    if (piece->argument >= 0) {
        const struct clc_argument *argument = &view->launch.arguments[piece->argument];
        memory = clc_launch_memory(view, argument->allocation);
        start += argument->offset;
        clc_argument_type(types, finder->reader, view, (size_t)piece->argument, &type);
    }
    struct clc_buffer left = {0};
    clc_status status =
        memory ? clc_junk_in(finder, view, memory, true, clc_junk_unit(&type), &left) : clc_ok();
    for (size_t i = 0; i < clc_span_count(&left); i++) {
        struct clc_span span = clc_spans(&left)[i];
        uint64_t from = span.offset > start ? span.offset - start : 0;
        uint64_t to = span.offset + span.size > start ? span.offset + span.size - start : 0;
        to = to < piece->size ? to : piece->size;
        clc_spans_add(junk, piece->offset + from, to > from ? to - from : 0);
    }
    clc_buffer_free(&left);
    return status;
}

static clc_status any_not_zero(struct clc_memory_copy *copy, const struct clc_content *content,
                               const struct clc_buffer *spans, bool *found)
{
    uint8_t bytes[CLC_CHUNK_SIZE];
    *found = false;
    for (size_t i = 0; i < clc_span_count(spans); i++) {
        struct clc_span span = clc_spans(spans)[i];
        for (uint64_t done = 0; !*found && done < span.size; done += sizeof bytes) {
            size_t size = clc_chunk_size(span.size, done / sizeof bytes);
            CLC_TRY(
                clc_reader_content(copy->store.reader, content, span.offset + done, size, bytes));
            *found = !clc_all_zero(bytes, size);
        }
    }
    return clc_ok();
}

/* Any kernel that can address padding may have put data there. */
static clc_status find_padding(struct clc_memory_copy *copy, const struct clc_result *result,
                               struct clc_launch_view *view, struct clc_type *type,
                               struct clc_alteration *alteration)
{
    const struct clc_piece *piece = result->pieces;
    struct clc_reader *reader = copy->store.reader;
    if (result->piece_count != 1 || !piece->kernel || piece->argument < 0 || piece->image)
        return clc_ok();
    CLC_TRY(clc_piece_view(reader, piece, view));
    clc_argument_type(&copy->types, reader, view, (size_t)piece->argument, type);
    if (!clc_padding_is_idle(&copy->types, reader, view, type) ||
        piece->position % (int64_t)type->size)
        return clc_ok();
    for (uint64_t *id = &copy->searched; clc_reader_next_id(reader, CLC_RECORD_LAUNCH, *id, id);
         ++*id) {
        CLC_TRY(clc_launch_load_brief(reader, *id, view));
        copy->habits |= clc_kernel_habits(&copy->types, reader, view);
    }
    if (!(copy->habits & (CLC_OPENS_STRUCTS | CLC_OPENS_VECTORS))) {
        alteration->padded = type;
        alteration->items = (struct clc_span){piece->offset, piece->size};
    }
    return clc_ok();
}

clc_status clc_copy_result_bytes(struct clc_memory_copy *copy, struct clc_result *result)
{
    if (clc_result_printed(result) || !clc_content_stored(&result->content))
        return clc_copy_printed(copy, &result->content);
    struct clc_launch_view view = {0};
    struct clc_buffer junk = {0}, unseen = {0};
    bool recycled =
        !is_of_object(result); /* all that looks like junk may have been written: keep the hash */
    struct clc_type type;
    struct clc_alteration alteration = clc_zeroing(copy, &unseen);
    clc_status status;
    CLC_TRY_CLEANUP(find_padding(copy, result, &view, &type, &alteration));
    for (size_t i = 0; i < result->piece_count; i++) {
        const struct clc_piece *piece = &result->pieces[i];
        uint64_t before = clc_spans_total(&junk);
        bool seen =
            piece->kernel ? result->kind != CLC_RESULT_SHARED : result->kind == CLC_RESULT_READ;
        CLC_TRY_CLEANUP(clc_junk_in_piece(&copy->finder, &copy->types, result, piece, &view,
                                          seen ? &junk : &unseen));
        recycled |= piece->by == CLC_BY_LAUNCH && clc_spans_total(&junk) - before == piece->size;
    }
    bool tainted;
    CLC_TRY_CLEANUP(any_not_zero(copy, &result->content, &junk, &tainted));
    copy->plan.report->junk_results += tainted;
    clc_spans_join(&unseen, &junk);
    if (tainted && recycled)
        result->content.root.location = 0;
    else
        status = clc_copy_altered(
            &copy->store, &(struct clc_data){copy->store.reader, .content = result->content},
            alteration, &result->content);
cleanup:
    clc_launch_free(&view);
    clc_buffer_free(&junk);
    clc_buffer_free(&unseen);
    return status;
}
