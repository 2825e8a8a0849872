#include "analysis/diff/pieces.h"

#include "analysis/diff/suggest.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

static uint64_t piece_end(const struct clc_piece *piece)
{
    return piece->offset + piece->size;
}

const struct clc_piece *piece_at(const struct clc_result *result, uint64_t offset)
{
    size_t low = 0, high = result->piece_count - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (piece_end(&result->pieces[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &result->pieces[low];
}

clc_status pieces_load(struct pieces *pieces, enum side side, size_t index)
{
    struct clc_result *result = &pieces->results[side];
    clc_arena_reset(&pieces->arenas[side]);
    return clc_results_get(pieces->diff->results[side], index, &pieces->arenas[side], result);
}

clc_status pieces_load_view(struct pieces *pieces, enum side side, const struct clc_piece *piece)
{
    struct clc_reader *reader = pieces->diff->readers[side];
    pieces->sides[side] = (struct clc_side){.reader = reader, .view = &pieces->views[side]};
    return clc_piece_view(reader, piece, &pieces->views[side]);
}

/* Of the piece whose view is loaded. */
static bool is_asked(const struct pieces *pieces, enum side side, const struct clc_piece *piece)
{
    const struct diff *diff = pieces->diff;
    bool partial = is_partial(diff->readers[!side]);
    if (!is_narrowed(diff) && !partial)
        return true;
    if (side == EXPECTED && !partial)
        return piece->kernel && diff_selects(diff, &pieces->views[side]);
    return piece->kernel && partner_of(diff, side, piece->launch);
}

/* Compares the bytes that `pair` names, under the rules of one side's piece. */
static clc_status judge(struct pieces *pieces, enum side side, const struct clc_piece *piece)
{
    struct clc_piece_pair *pair = &pieces->pair;
    pair->writer = &pair->sides[side];
    pair->argument = piece->argument < 0 ? -1 : (int)piece->argument;
    pair->name = *piece->name ? piece->name : pieces->name;
    /* OpenMP's read-backs are counted from the launch before them. */
    pair->alias = strncmp(piece->name, "read-back", strlen("read-back")) ? pieces->name : NULL;
    pair->position = piece->position + (int64_t)(pair->offset - piece->offset);
    return clc_compare_pieces(pieces->comparer, pair, &pieces->outcome);
}

clc_status pieces_wanted(struct pieces *pieces, enum side side, bool ruled, bool *wanted)
{
    const struct clc_result *result = &pieces->results[side];
    const struct clc_data data = {pieces->diff->readers[side], .content.size = result->size};
    snprintf(pieces->name, sizeof pieces->name, "read-back-%" PRIu64, result->id);
    pieces->comparer = pieces->diff->options->comparer;
    *wanted = false;
    for (size_t i = 0; i < result->piece_count && !*wanted; i++) {
        const struct clc_piece *piece = &result->pieces[i];
        CLC_TRY(pieces_load_view(pieces, side, piece));
        *wanted = is_asked(pieces, side, piece);
        if (!*wanted || !ruled)
            continue;
        pieces->sides[!side] = pieces->sides[side];
        pieces->pair = (struct clc_piece_pair){.data = {data, data},
                                               .offset = piece->offset,
                                               .size = piece->size,
                                               .sides = pieces->sides};
        CLC_TRY(judge(pieces, side, piece));
        *wanted = !pieces->outcome.ignored;
    }
    return clc_ok();
}

static void add_difference(struct pieces *pieces, struct clc_difference added)
{
    struct clc_difference *total = &pieces->difference;
    for (size_t i = 0;
         pieces->pair.position != (int64_t)pieces->pair.offset && i < added.sample_count; i++)
        added.samples[i].index = (int64_t)(added.samples[i].offset / added.samples[i].member.size);
    if (pieces->failed_pairs++ == 0) {
        *total = added;
        if (!pieces->pair.alias)
            snprintf(pieces->name, sizeof pieces->name, "%s", pieces->pair.name);
        return;
    }
    total->count += added.count;
    total->not_finite += added.not_finite;
    total->integers += added.integers;
    total->opaque += added.opaque;
    total->padding += added.padding;
    total->strict |= added.strict;
    total->max_absolute = fmax(total->max_absolute, added.max_absolute);
    total->max_relative = fmax(total->max_relative, added.max_relative);
    total->max_ulp = total->max_ulp > added.max_ulp ? total->max_ulp : added.max_ulp;
    for (size_t i = 0; i < added.sample_count && total->sample_count < CLC_MAX_SAMPLES; i++)
        total->samples[total->sample_count++] = added.samples[i];
}

static void note_outcome(struct pieces *pieces)
{
    const struct clc_differences *outcome = &pieces->outcome;
    pieces->pairs++;
    pieces->judged |= !outcome->ignored;
    pieces->left_out |= outcome->ignored;
    pieces->identical &= outcome->identical;
    if (outcome->count)
        add_difference(pieces, outcome->items[0]);
}

/* Whether the same argument of the same kernel wrote some of the expected read-back. */
static clc_status wrote_both(struct pieces *pieces, const struct clc_piece *actual, bool *both)
{
    const struct clc_result *result = &pieces->results[EXPECTED];
    struct clc_arena arena = {0};
    clc_status status = clc_ok();
    *both = false;
    for (size_t i = 0; i < result->piece_count && !*both && !clc_failed(status); i++) {
        struct clc_kernel kernel;
        if (!result->pieces[i].kernel || result->pieces[i].argument != actual->argument)
            continue;
        clc_arena_reset(&arena);
        status = clc_reader_find(pieces->diff->readers[EXPECTED], CLC_RECORD_KERNEL,
                                 result->pieces[i].kernel, &arena, &kernel);
        *both = !clc_failed(status) && strcmp(kernel.name, pieces->views[ACTUAL].kernel.name) == 0;
    }
    clc_arena_free(&arena);
    return status;
}

static const char *type_name(const struct clc_launch_view *view, const struct clc_piece *piece)
{
    return piece->argument < 0 ? "" : clc_launch_parameter(view, (size_t)piece->argument)->type;
}

/* The rules may name the kernel that writes these bytes now. They cannot excuse any bytes at all,
 * though: the app may be reading the wrong memory, such as a scratch buffer that they ignore. */
static clc_status appeal(struct pieces *pieces, const struct clc_piece *const own[2])
{
    const struct clc_launch_view *views = pieces->views;
    struct clc_difference first = pieces->outcome.items[0];
    const struct clc_piece_pair pair = pieces->pair;
    bool both = false,
         untyped = !*type_name(&views[EXPECTED], own[EXPECTED]) || (first.strict && !first.by_hash);
    if (own[ACTUAL]->kernel &&
        (own[EXPECTED]->argument != own[ACTUAL]->argument ||
         strcmp(views[EXPECTED].kernel.name, views[ACTUAL].kernel.name) != 0 || untyped)) {
        CLC_TRY(wrote_both(pieces, own[ACTUAL], &both));
        CLC_TRY(judge(pieces, ACTUAL, own[ACTUAL]));
        first.doubtful |= pieces->outcome.count && pieces->outcome.items[0].doubtful;
        bool alike = strcmp(type_name(&views[EXPECTED], own[EXPECTED]),
                            type_name(&views[ACTUAL], own[ACTUAL])) == 0;
        if (both ? untyped || !pieces->outcome.count
                 : (alike || untyped) && !pieces->outcome.count && !pieces->outcome.ignored) {
            note_outcome(pieces);
            return clc_ok();
        }
    }
    pieces->pair = pair;
    pieces->pairs++;
    pieces->judged = true;
    add_difference(pieces, first);
    return clc_ok();
}

/* Bytes that nothing wrote do not reach an app that maps them in order to fill them. */
static bool is_blank(const struct pieces *pieces, const struct clc_piece *const own[2])
{
    return pieces->results[EXPECTED].kind == CLC_RESULT_WRITABLE_MAP && !own[EXPECTED]->by &&
           !own[ACTUAL]->by && (!own[EXPECTED]->kernel || !own[ACTUAL]->kernel);
}

static clc_status compare_piece(struct pieces *pieces, const struct clc_piece *piece, uint64_t end)
{
    struct clc_piece_pair *pair = &pieces->pair;
    const struct clc_piece *own[] = {piece, piece_at(&pieces->results[ACTUAL], piece->offset)};
    CLC_TRY(pieces_load_view(pieces, EXPECTED, piece));
    if (!is_asked(pieces, EXPECTED, piece)) {
        pieces->left_out = true;
        return clc_ok();
    }
    /* A rule for a list needs all of it, however many launches wrote it in the other run. */
    if (piece_end(own[ACTUAL]) < end && piece->by) {
        CLC_TRY(pieces_load_view(pieces, ACTUAL, own[ACTUAL]));
        pair->offset = piece->offset;
        pair->size = end - piece->offset;
        CLC_TRY(judge(pieces, EXPECTED, piece));
        if (!pieces->outcome.count) {
            note_outcome(pieces);
            return clc_ok();
        }
    }
    for (pair->offset = piece->offset; pair->offset < end; own[ACTUAL]++) {
        uint64_t next = MIN(end, piece_end(own[ACTUAL]));
        pair->size = next - pair->offset;
        pieces->left_out |= is_blank(pieces, own);
        if (!is_blank(pieces, own)) {
            CLC_TRY(pieces_load_view(pieces, ACTUAL, own[ACTUAL]));
            CLC_TRY(judge(pieces, EXPECTED, piece));
            if (pieces->outcome.count)
                CLC_TRY(appeal(pieces, own));
            else
                note_outcome(pieces);
        }
        if (next == end)
            break;
        pair->offset = next;
    }
    return clc_ok();
}

/* Nothing shows whether the app looked at shared memory that nothing wrote, or into a mapping for
 * writing. Of other results, a rule can say that it does not. */
static clc_status pass_over_unwritten(struct pieces *pieces, bool unasked, uint64_t size)
{
    const struct clc_diff_options *options = pieces->diff->options;
    const struct clc_result *result = &pieces->results[EXPECTED];
    const struct clc_launch_view *view = &pieces->views[EXPECTED];
    struct clc_data *data = pieces->pair.data;
    bool changed = false;
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        if (!clc_data_readable(&data[side])) {
            pieces->left_out |= unasked && result->pieces->by != CLC_BY_FILL;
            return clc_ok();
        }
    }
    for (size_t i = 0; i < result->piece_count && result->pieces[i].offset < size; i++) {
        const struct clc_piece *piece = &result->pieces[i];
        struct clc_policy policy;
        bool differed = false;
        CLC_TRY(pieces_load_view(pieces, EXPECTED, piece));
        int argument = piece->argument < 0 ? -1 : (int)piece->argument;
        clc_rules_policy(
            options->rules, &options->tolerance,
            &(struct clc_aim){{clc_owner_of(view, argument, piece->name)}, pieces->name}, &policy);
        bool excused = unasked || policy.ignore_unwritten;
        if ((excused || options->suggestion) &&
            !is_blank(pieces, (const struct clc_piece *[]){piece, piece}))
            CLC_TRY(pieces_pass_over_unwritten(
                pieces,
                (struct clc_span){piece->offset, MIN(size, piece_end(piece)) - piece->offset},
                &differed));
        changed |= differed;
        pieces->identical &= unasked || !differed;
        if (differed && !excused && pieces->comparer == options->comparer) {
            /* The view has been loaded again meanwhile. */
            struct clc_owner owner = clc_owner_of(view, argument, pieces->name);
            CLC_TRY(clc_suggest_unwritten(options->suggestion, &owner));
        }
    }
    if (changed)
        data[ACTUAL].content = clc_content_of(data[ACTUAL].bytes, data[ACTUAL].content.size);
    return clc_ok();
}

static bool has_addresses(const struct clc_launch_view *view)
{
    for (size_t i = 0; i < view->memory_count; i++)
        if (view->memory[i].allocation.address)
            return true;
    return false;
}

clc_status pieces_compare(struct pieces *pieces, struct clc_comparer *comparer, size_t expected,
                          size_t actual)
{
    const struct clc_result *results = pieces->results;
    struct clc_difference *difference = &pieces->difference;
    pieces->comparer = comparer;
    pieces->differs = pieces->judged = pieces->left_out = false;
    pieces->identical = true;
    pieces->pairs = pieces->failed_pairs = 0;
    pieces->pair = (struct clc_piece_pair){.sides = pieces->sides};
    *difference = (struct clc_difference){.type = "byte", .written = true};
    CLC_TRY(pieces_load(pieces, EXPECTED, expected));
    CLC_TRY(pieces_load(pieces, ACTUAL, actual));
    snprintf(pieces->name, sizeof pieces->name, "read-back-%" PRIu64, results[EXPECTED].id);
    CLC_TRY(pieces_find_bytes(pieces, EXPECTED));
    CLC_TRY(pieces_find_bytes(pieces, ACTUAL));
    uint64_t common = MIN(results[EXPECTED].size, results[ACTUAL].size);
    bool unasked = results[EXPECTED].kind == CLC_RESULT_SHARED ||
                   clc_results_write_only(pieces->diff->results[ACTUAL], actual);
    CLC_TRY(pass_over_unwritten(pieces, unasked, common));
    for (size_t i = 0; common && i < results->piece_count && results->pieces[i].offset < common;
         i++)
        CLC_TRY(compare_piece(pieces, &results->pieces[i],
                              MIN(common, piece_end(&results->pieces[i]))));

    bool resized = results[EXPECTED].size != results[ACTUAL].size;
    if (difference->by_hash && !resized &&
        (difference->strict || difference->doubtful || pieces->left_out ||
         has_addresses(&pieces->views[EXPECTED])))
        return clc_fail(CLC_NOT_FOUND,
                        "only hashes were saved, and they differ, perhaps harmlessly; capture both "
                        "runs in full, or choose launches with --kernel");
    pieces->differs = pieces->failed_pairs || (resized && (pieces->judged || !pieces->pairs));
    if (pieces->pairs > 1 && difference->count)
        difference->elements = common / difference->samples[0].member.size;
    difference->argument = -1;
    difference->expected_size = results[EXPECTED].size;
    difference->actual_size = results[ACTUAL].size;
    snprintf(difference->name, sizeof difference->name, "%s", pieces->name);
    return clc_ok();
}

clc_status pieces_writer(struct pieces *pieces, enum side side, size_t index, struct clc_span bytes,
                         struct writer *writer)
{
    struct clc_piece piece = *piece_at(&pieces->results[side], bytes.offset), exact = piece;
    struct clc_kernel kernel = {.name = ""};
    if (bytes.size && piece.by == CLC_BY_LAUNCH)
        CLC_TRY(clc_results_writer(pieces->diff->results[side], index, bytes, &pieces->arenas[side],
                                   &exact));
    /* If no launch changed them, the last may still have written what they held already. */
    piece = exact.by == CLC_BY_LAUNCH ? exact : piece;
    if (piece.kernel)
        CLC_TRY(clc_reader_find(pieces->diff->readers[side], CLC_RECORD_KERNEL, piece.kernel,
                                &pieces->arenas[side], &kernel));
    struct clc_launch *launch =
        piece.kernel ? clc_arena_array(&pieces->arenas[side], 1, sizeof *launch) : NULL;
    if (launch && clc_failed(clc_reader_find(pieces->diff->readers[side], CLC_RECORD_LAUNCH,
                                             piece.launch, &pieces->arenas[side], launch)))
        launch = NULL;
    bool named = piece.argument >= 0 && (uint64_t)piece.argument < kernel.parameter_count;
    *writer = (struct writer){.known = true,
                              .by = piece.by,
                              .kept = exact.by != piece.by,
                              .kernel = piece.kernel ? kernel.name : NULL,
                              .id = piece.launch,
                              .launch = launch,
                              .argument = piece.argument,
                              .name = named                ? kernel.parameters[piece.argument].name
                                      : piece.argument < 0 ? ""
                                                           : piece.name};
    return clc_ok();
}

void pieces_free(struct pieces *pieces)
{
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        clc_launch_free(&pieces->views[side]);
        clc_buffer_free(&pieces->rebuilt[side]);
        clc_arena_free(&pieces->arenas[side]);
    }
    clc_differences_free(&pieces->outcome);
}
