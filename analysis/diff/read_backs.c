/* Chooses the read-backs that were asked about, pairs them, and reports on each pair. */
#include "analysis/diff/lineup.h"
#include "analysis/diff/pairing.h"
#include "analysis/diff/pieces.h"

#include <string.h>

/* Finding the launch that changed one element may take a walk through the whole run. */
#define MAX_EXACT_WRITERS 20
/* Without a tolerance to go by, threads' results that are this close belong together. */
#define CLOSE_RTOL 1e-3

struct read_backs {
    struct diff *diff;
    struct pieces pieces;
    struct clc_buffer lists[2]; /* of struct paired */
    struct clc_comparer *trial; /* for comparisons that nobody is to hear of */
    size_t explained;
    bool recounted; /* the runs have different numbers of them */
};

static bool agree(const struct paired *expected, const struct paired *actual, void *context)
{
    struct read_backs *all = context;
    return !clc_failed(pieces_compare(&all->pieces, all->trial, expected->index, actual->index)) &&
           !all->pieces.differs;
}

/* What launches left in shared memory is compared with them, unless some are not. */
static bool is_of_kind(const struct diff *diff, const struct clc_result *result, bool shared)
{
    return !clc_result_printed(result) && (result->kind == CLC_RESULT_SHARED) == shared &&
           (*result->function || diff->options->results || is_excerpt(diff->readers[EXPECTED]) ||
            is_excerpt(diff->readers[ACTUAL]));
}

/* A mapping that holds only what the app put there, and that no launch had, is no result of the
 * device's. Libraries make one for each small operand, so their number changes with the kernels.
 * While it does not, the app may be reading its own bytes, and only one with none is left out. */
static bool is_staging(const struct clc_result *result, bool recounted)
{
    for (const struct clc_piece *piece = result->pieces;
         piece < result->pieces + result->piece_count; piece++)
        if (piece->kernel || piece->by == CLC_BY_COPY || piece->by == CLC_BY_FILL ||
            (piece->by && !recounted))
            return false;
    return true;
}

/* With `like`, takes those that have the numbers of that list's. */
static clc_status choose(struct read_backs *all, enum side side, bool shared,
                         const struct clc_buffer *like)
{
    const struct diff *diff = all->diff;
    struct clc_results *results = diff->results[side];
    const struct paired *model = like ? first_of(like) : NULL;
    clc_buffer_clear(&all->lists[side]);
    for (size_t i = 0; results && i < clc_results_count(results); i++) {
        struct paired item = {.result = clc_results_peek(results, i), .index = i};
        bool wanted = is_of_kind(diff, item.result, shared) &&
                      !(clc_results_write_only(results, i) && diff->readers[!side] &&
                        !process_of(diff->readers[!side])->keeps_results);
        if (wanted && diff->options->results && item.result->kind == CLC_RESULT_WRITABLE_MAP) {
            CLC_TRY(pieces_load(&all->pieces, side, i));
            wanted = !is_staging(&all->pieces.results[side], all->recounted);
        }
        if (wanted && like) {
            while (model != end_of(like) && model->result->id < item.result->id)
                model++;
            wanted = model != end_of(like) && model->result->id == item.result->id;
        } else if (wanted && (is_narrowed(diff) || is_partial(diff->readers[!side]))) {
            CLC_TRY(pieces_load(&all->pieces, side, i));
            CLC_TRY(pieces_wanted(&all->pieces, side, false, &wanted));
        }
        if (wanted)
            clc_buffer_append(&all->lists[side], &item, sizeof item);
    }
    return clc_buffer_status(&all->lists[side]);
}

static struct finding finding_for(const struct read_backs *all, const struct clc_result *result)
{
    return (struct finding){
        .subject = OF_READ_BACK,
        .as_launch = all->diff->options->results || strncmp(result->function, "omp_", 4) == 0,
        .result = result,
        .kernel = "",
        .cause = all->diff->diverged ? CAUSE_INHERITED : CAUSE_UNKNOWN,
    };
}

static clc_status report(struct diff *diff, struct finding *finding)
{
    const struct writer *writers = finding->writers, *own = &writers[!writers[EXPECTED].known];
    finding->kernel = own->kernel ? own->kernel : "";
    finding->id = own->id;
    finding->actual_id = writers[ACTUAL].id;
    return diff_report(diff, finding);
}

static clc_status report_single(struct read_backs *all, enum side side, const struct paired *item)
{
    struct finding finding = finding_for(all, item->result);
    bool wanted;
    CLC_TRY(pieces_load(&all->pieces, side, item->index));
    CLC_TRY(pieces_wanted(&all->pieces, side, true, &wanted));
    CLC_TRY(pieces_writer(&all->pieces, side, item->index, (struct clc_span){0},
                          &finding.writers[side]));
    finding.kind = side == EXPECTED ? FINDING_MISSING : FINDING_ADDED;
    if (!wanted) {
        finding.kind = FINDING_SKIPPED;
        finding.note = "only one run has it, and the rules ignore it";
    }
    return report(all->diff, &finding);
}

/* Captures once kept nothing of any transfer if their launches were chosen. */
static bool kept_no_transfers(struct clc_reader *reader)
{
    return !process_of(reader)->keeps_results && !clc_reader_count(reader, CLC_RECORD_HOST_DATA);
}

/* A trimmed capture has only hashes of results, which a tolerance or junk in padding defeats. Its
 * launches must then do, unless their number has changed. */
static bool outwits_hash(const struct diff *diff, const struct pieces *pieces)
{
    const struct clc_result *result = &pieces->results[EXPECTED];
    bool own = true, lenient = diff->options->tolerance.numeric || diff->options->rules ||
                               diff->options->suggestion;
    for (size_t i = 0; i < result->piece_count; i++)
        own &= result->pieces[i].kernel != 0;
    return is_plain_trim(diff->readers[EXPECTED]) && !diff->options->results && !diff->recounted &&
           pieces->difference.by_hash && (pieces->difference.doubtful || (lenient && !own));
}

static clc_status report_pair(struct read_backs *all, const struct paired *expected)
{
    struct diff *diff = all->diff;
    struct pieces *pieces = &all->pieces;
    const size_t indices[] = {expected->index, expected->partner->index};
    const struct clc_content *content = &expected->result->content;
    struct finding finding = finding_for(all, expected->result);
    bool moved = !laid_alike(expected->result, expected->partner->result);
    /* Where no launch is compared, only this can show which rules are of use. */
    if (!moved && content->size &&
        clc_content_equal(content, &expected->partner->result->content) &&
        !(finding.as_launch && diff->options->rules)) {
        diff->results_judged++;
        return diff_report(diff, &finding);
    }
    clc_status status =
        pieces_compare(pieces, diff->options->comparer, indices[EXPECTED], indices[ACTUAL]);
    if (status.code == CLC_NOT_FOUND && !content->size && !diff->options->results &&
        (kept_no_transfers(diff->readers[EXPECTED]) ||
         (!*finding.result->function && finding.result->size))) {
        finding.kind = FINDING_SKIPPED;
        finding.note = "the expected capture saved only some launches, and no read-back";
        return diff_report(diff, &finding);
    }
    if (outwits_hash(diff, pieces)) {
        finding.kind = FINDING_SKIPPED;
        finding.note = "the trimmed capture has only its hash, which may differ harmlessly";
        return diff_report(diff, &finding);
    }
    diff->summary->doubts += status.code == CLC_NOT_FOUND && pieces->difference.by_hash;
    if (clc_failed(status))
        return diff_give_up(diff, &finding, status);
    diff->results_judged += pieces->judged;
    diff->summary->tolerated |= !pieces->identical;
    if (!pieces->differs && !(moved && pieces->judged))
        return diff_report(diff, &finding);

    const struct clc_mismatch *first = &pieces->difference.samples[0];
    struct clc_span element = {0};
    if (pieces->difference.sample_count)
        element = (struct clc_span){first->offset,
                                    all->explained++ < MAX_EXACT_WRITERS ? first->member.size : 0};
    bool unwritten = false;
    if (element.size)
        CLC_TRY(pieces_unwritten(pieces, first, &unwritten));
    if (moved)
        finding.note = "the rows go to another origin in the app's memory, or with other pitches";
    else if (unwritten)
        finding.note = "nothing wrote the first of them in either run; if the app does not use "
                       "such bytes, give 'ignore_unwritten: true' in --rules";
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        CLC_TRY(pieces_writer(pieces, side, indices[side], element, &finding.writers[side]));
    finding.kind = FINDING_DIFFERS;
    const struct clc_differences outputs = {.items = &pieces->difference, .count = 1};
    finding.outputs = pieces->differs ? &outputs : NULL;
    finding.results = pieces->results;
    finding.readers = diff->readers;
    finding.pair = pieces->pairs == 1 && pieces->failed_pairs ? &pieces->pair : NULL;
    return report(diff, &finding);
}

static clc_status compare_kind(struct read_backs *all, bool shared)
{
    const struct diff *diff = all->diff;
    struct clc_buffer *lists = all->lists;
    for (int round = 0; round < 2; round++) {
        all->recounted = round;
        CLC_TRY(choose(all, EXPECTED, shared, NULL));
        CLC_TRY(choose(all, ACTUAL, shared, NULL));
        if (!diff->options->results || lists[EXPECTED].size == lists[ACTUAL].size)
            break;
    }
    /* Some launches were chosen, and others wrote their read-backs in the other run. */
    enum side model = is_partial(diff->readers[ACTUAL]) ? ACTUAL : EXPECTED;
    if (lists[EXPECTED].size != lists[ACTUAL].size &&
        (is_narrowed(diff) || is_partial(diff->readers[model])))
        CLC_TRY(choose(all, !model, shared, &lists[model]));
    CLC_TRY(pair_read_backs(lists, agree, all));
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        for (struct paired *item = first_of(&lists[side]); item != end_of(&lists[side]); item++) {
            if (!item->partner)
                CLC_TRY(report_single(all, side, item));
            else if (side == EXPECTED)
                CLC_TRY(report_pair(all, item));
        }
    }
    return clc_ok();
}

clc_status diff_read_backs(struct diff *diff)
{
    const struct clc_diff_options *options = diff->options;
    struct read_backs all = {.diff = diff, .pieces.diff = diff};
    struct clc_tolerance tolerance = options->tolerance;
    if (!tolerance.numeric)
        tolerance =
            (struct clc_tolerance){.numeric = true, .rtol = options->suggestion ? CLOSE_RTOL : 0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_comparer_create(&tolerance, diff->options->rules, &all.trial));
    CLC_TRY_CLEANUP(compare_kind(&all, false));
    if (!is_partial(diff->readers[EXPECTED]) && !is_partial(diff->readers[ACTUAL]))
        status = compare_kind(&all, true);
cleanup:
    clc_comparer_free(all.trial);
    pieces_free(&all.pieces);
    clc_buffer_free(&all.lists[EXPECTED]);
    clc_buffer_free(&all.lists[ACTUAL]);
    return status;
}
