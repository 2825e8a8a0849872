#include "analysis/trim/results_file.h"

#include "analysis/clang/types.h"
#include "analysis/compare/pool.h"
#include "analysis/data/figures.h"
#include "analysis/history/results.h"
#include "base/dictionary.h"
#include "base/file.h"
#include "base/text/escape.h"
#include "base/text/kernel_name.h"
#include "base/text/words.h"
#include "format/capture.h"
#include "format/members.h"

#include <CL/cl.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define READ_BACK "read-back"
#define ENDING "ending: "

/* A line has no launch id, or one more launch would change all the lines after it. */
struct listing {
    FILE *out;
    struct clc_reader *reader;
    struct clc_launch_view view;
    struct clc_types types;
    struct clc_buffer label;
    struct clc_arena arena;
};

static clc_status add_to_hash(const uint8_t *items, uint64_t first, size_t count, void *context)
{
    (void)first;
    struct clc_hash *state = context,
                    pair[] = {state[0], clc_hash_bytes(items, count * state[1].low)};
    state[0] = clc_hash_bytes(pair, sizeof pair);
    return clc_ok();
}

static void write_member(FILE *out, const struct clc_member *member, const struct clc_figures *each)
{
    char min[CLC_SCALAR_TEXT], max[CLC_SCALAR_TEXT];
    clc_member_format(member, each->min, min);
    clc_member_format(member, each->max, max);
    if (*member->name)
        fprintf(out, "  .%s", member->name);
    if (each->finite)
        fprintf(out, "  range %s to %s  mean %.9g", min, max, each->mean);
    if (member->scalar == CLC_SCALAR_BYTE)
        fprintf(out, "  NaN not checked");
    else
        fprintf(out, "  NaN %" PRIu64, each->nan);
    if (each->infinite)
        fprintf(out, "  Inf %" PRIu64, each->infinite);
}

/* Of `size` bytes at `offset`, after the label. */
static clc_status write_line(struct listing *listing, const struct clc_content *content,
                             struct clc_span span, const struct clc_type *type)
{
    FILE *out = listing->out;
    uint64_t count = span.size / type->size;
    struct clc_array array = {listing->reader, content,      span.offset,
                              span.size,       .type = type, .shape = {{count}, 1},
                              .count = count};
    struct clc_hash hash[] = {{0}, {.low = type->size}};
    struct clc_figures figures[CLC_MAX_MEMBERS];
    clc_write_escaped(out, CLC_ESCAPE_LINE, clc_buffer_text(&listing->label));
    clc_buffer_clear(&listing->label);
    fprintf(out, "  %s[%" PRIu64 "]  digest ", type->name, count);
    if (!clc_content_stored(content)) {
        fprintf(out, "%016" PRIx64 "  only the hash was saved\n", content->root.hash.low);
        return clc_ok();
    }
    CLC_TRY(clc_array_visit(&array, add_to_hash, hash));
    CLC_TRY(clc_array_figures(&array, figures));
    fprintf(out, "%016" PRIx64, hash[0].low);
    for (uint32_t i = 0; i < type->member_count; i++)
        write_member(out, &type->members[i], &figures[i]);
    fputc('\n', out);
    return clc_ok();
}

static void label_argument(struct listing *listing, const struct clc_launch_view *view,
                           size_t index)
{
    const char *name = clc_launch_parameter(view, index)->name;
    if (*name)
        clc_buffer_printf(&listing->label, "%s %s", clc_human_kernel(view->kernel.name).text, name);
    else
        clc_buffer_printf(&listing->label, "%s %zu", clc_human_kernel(view->kernel.name).text,
                          index);
}

/* In a pool, only what the launch changed is its own. */
static clc_status write_changes(struct listing *listing)
{
    const struct clc_launch_view *view = &listing->view;
    struct clc_pool *pool = clc_pool_create();
    const struct clc_pool_part *parts;
    size_t count = 0;
    clc_status status =
        pool ? clc_pool_changes(pool, listing->reader, view, &parts, &count) : clc_no_memory();
    for (size_t i = 0; i < count && !clc_failed(status); i++) {
        const struct clc_anchor *anchor = &parts[i].anchor;
        struct clc_span span = {anchor->place[0] + (uint64_t)parts[i].low,
                                (uint64_t)(parts[i].high - parts[i].low)};
        if (!span.size)
            continue;
        struct clc_type type;
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &type);
        if (anchor->operand[0] < 0) {
            clc_buffer_printf(&listing->label, "%s (through a pointer)",
                              clc_human_kernel(view->kernel.name).text);
        } else {
            label_argument(listing, view, (size_t)anchor->operand[0]);
            clc_argument_type(&listing->types, listing->reader, view, (size_t)anchor->operand[0],
                              &type);
        }
        span.size = MIN(roundup(span.size, type.size), (uint64_t)(parts[i].limit - parts[i].low));
        status = write_line(listing, &anchor->memory[0]->after, span, &type);
    }
    clc_pool_free(pool);
    return status;
}

static clc_status write_launch(struct listing *listing, uint64_t id)
{
    struct clc_launch_view *view = &listing->view;
    struct clc_type type;
    CLC_TRY(clc_launch_load(listing->reader, id, view));
    if (view->has_outputs && clc_launch_uses_pools(&view->launch))
        return write_changes(listing);
    for (size_t m = 0; view->has_outputs && m < view->memory_count; m++) {
        const struct clc_launch_memory *memory = &view->memory[m];
        bool changed = clc_memory_changed(memory), named = false;
        for (size_t i = 0; memory->after.size && i < view->launch.argument_count; i++) {
            const struct clc_argument *argument = &view->launch.arguments[i];
            /* New memory may have held the results already. */
            bool fresh = memory->before.unwritten_count &&
                         !(clc_launch_parameter(view, i)->qualifiers & CL_KERNEL_ARG_TYPE_CONST);
            if (argument->allocation != memory->allocation.id ||
                !(changed || fresh || argument->flags & CL_MEM_WRITE_ONLY))
                continue;
            named = true;
            label_argument(listing, view, i);
            clc_argument_type(&listing->types, listing->reader, view, i, &type);
            CLC_TRY(write_line(listing, &memory->after,
                               (struct clc_span){argument->offset, argument->size}, &type));
        }
        if (!changed || named)
            continue;
        clc_buffer_printf(&listing->label, "%s (through a pointer)",
                          clc_human_kernel(view->kernel.name).text);
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &type);
        CLC_TRY(
            write_line(listing, &memory->after, (struct clc_span){0, memory->after.size}, &type));
    }
    return clc_ok();
}

static clc_status write_result(struct listing *listing, const struct clc_result *result)
{
    static const char *const kinds[] = {READ_BACK, "mapping", "shared memory"};
    for (size_t i = 0; i < result->piece_count && result->content.size; i++) {
        const struct clc_piece *piece = &result->pieces[i];
        struct clc_type type;
        CLC_TRY(clc_piece_view(listing->reader, piece, &listing->view));
        clc_buffer_printf(&listing->label, "%s%s",
                          result->kind < CLC_COUNT(kinds) ? kinds[result->kind] : "printed text",
                          piece->kernel ? " of " : "");
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &type);
        if (piece->kernel && piece->argument >= 0) {
            label_argument(listing, &listing->view, (size_t)piece->argument);
            clc_argument_type(&listing->types, listing->reader, &listing->view,
                              (size_t)piece->argument, &type);
        } else {
            clc_buffer_printf(&listing->label, "%s",
                              clc_human_kernel(listing->view.kernel.name).text);
        }
        if (piece->size % type.size || piece->position % (int64_t)type.size)
            clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &type);
        CLC_TRY(write_line(listing, &result->content, (struct clc_span){piece->offset, piece->size},
                           &type));
    }
    return clc_ok();
}

static clc_status write_process(struct listing *listing)
{
    for (uint64_t id = 0; clc_reader_next_id(listing->reader, CLC_RECORD_LAUNCH, id, &id); id++)
        CLC_TRY(write_launch(listing, id));
    for (uint64_t id = 0; clc_reader_next_id(listing->reader, CLC_RECORD_RESULT, id, &id); id++) {
        struct clc_result result;
        clc_arena_reset(&listing->arena);
        CLC_TRY(clc_reader_find(listing->reader, CLC_RECORD_RESULT, id, &listing->arena, &result));
        CLC_TRY(write_result(listing, &result));
    }
    return clc_ok();
}

clc_status clc_golden_write_results(const char *golden)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" CLC_RESULTS_FILE, golden);
    struct listing listing = {.out = fopen(path, "we")};
    if (!listing.out)
        return clc_fail_errno("cannot write " CLC_RESULTS_FILE);
    struct clc_capture *capture = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_capture_open(golden, &capture));
    fputs(CLC_RESULTS_HEADING ": what each launch wrote, then what the app got back\n",
          listing.out);
    for (unsigned i = 0; i < clc_capture_process_count(capture); i++) {
        if (clc_capture_process_count(capture) > 1)
            fprintf(listing.out, "process %u\n", i);
        CLC_TRY_CLEANUP(clc_capture_process(capture, i, &listing.reader));
        CLC_TRY_CLEANUP(write_process(&listing));
        clc_types_free(&listing.types);
        listing.types = (struct clc_types){0};
        clc_capture_release(capture, i);
    }
    if (*clc_capture_run(capture)->ending)
        fprintf(listing.out, ENDING "%s\n", clc_capture_run(capture)->ending);
cleanup:
    if ((ferror(listing.out) | fclose(listing.out)) && !clc_failed(status))
        status = clc_fail_errno("cannot write " CLC_RESULTS_FILE);
    clc_types_free(&listing.types);
    clc_launch_free(&listing.view);
    clc_buffer_free(&listing.label);
    clc_arena_free(&listing.arena);
    clc_capture_close(capture);
    return status;
}

void clc_golden_count_results(const char *golden, int step, struct clc_dictionary *lines)
{
    char path[PATH_MAX];
    struct clc_buffer text = {0};
    snprintf(path, sizeof path, "%s/" CLC_RESULTS_FILE, golden);
    clc_ignore(clc_file_read(AT_FDCWD, path, path, UINT32_MAX, &text));
    for (const char *at = clc_buffer_text(&text); *at; at += strspn(at, "\r\n")) {
        size_t length = strcspn(at, "\r\n");
        int64_t *count = *at == '#' ? NULL : clc_dictionary_add(lines, at, length);
        if (count)
            *count += step;
        at += length;
    }
    clc_buffer_free(&text);
}

bool clc_golden_result_is_apps(const char *line)
{
    return clc_starts_with(line, READ_BACK) || clc_starts_with(line, ENDING);
}
