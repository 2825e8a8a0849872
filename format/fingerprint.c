#include "format/fingerprint.h"

#include "base/source/replacement.h"

#include <inttypes.h>
#include <string.h>

uint32_t clc_build_fingerprint(const struct clc_build *build)
{
    bool has_binary = build->result_count && build->results[0].binary.size;
    uint64_t hash = has_binary           ? build->results[0].binary.root.hash.low
                    : build->source.size ? build->source.hash.low
                    : build->il.size     ? build->il.root.hash.low
                                         : build->id << 1;
    return (uint32_t)hash | 1;
}

static clc_status find_fingerprint(struct clc_reader *reader, const struct clc_kernel *kernel,
                                   uint32_t *fingerprint)
{
    struct clc_arena arena = {0};
    struct clc_build build;
    clc_status status = clc_reader_find(reader, CLC_RECORD_BUILD, kernel->build, &arena, &build);
    *fingerprint = clc_failed(status) ? 0 : clc_build_fingerprint(&build);
    clc_arena_free(&arena);
    return status;
}

/* Then the other program is the one that was replaced. */
static clc_status find_replacement(struct clc_reader *reader, bool *found)
{
    struct clc_cursor *cursor;
    *found = false;
    CLC_TRY(clc_cursor_open(reader, CLC_KIND_BIT(CLC_RECORD_NOTE), &cursor));
    for (struct clc_record record; clc_cursor_next(cursor, &record);)
        *found |= ((const struct clc_note *)record.data)->kind == CLC_NOTE_REPLACED;
    clc_cursor_close(cursor);
    return clc_ok();
}

clc_status clc_print_program_line(struct clc_reader *reader, const struct clc_launch_view *view,
                                  struct clc_buffer *text)
{
    uint32_t own;
    CLC_TRY(find_fingerprint(reader, &view->kernel, &own));
    uint32_t other = own;
    for (uint64_t id = 0; other == own && clc_reader_next_id(reader, CLC_RECORD_KERNEL, id, &id);
         id++) {
        struct clc_arena arena = {0};
        struct clc_kernel kernel;
        clc_status status = clc_reader_find(reader, CLC_RECORD_KERNEL, id, &arena, &kernel);
        if (!clc_failed(status) && kernel.build && strcmp(kernel.name, view->kernel.name) == 0)
            status = find_fingerprint(reader, &kernel, &other);
        clc_arena_free(&arena);
        CLC_TRY(status);
    }
    bool is_replaced = false;
    if (other != own)
        CLC_TRY(find_replacement(reader, &is_replaced));
    if (other != own && !is_replaced)
        clc_buffer_printf(text, "\n" CLC_DIRECTIVE " program %08" PRIx32 "\n", own);
    return clc_buffer_status(text);
}
