#include "analysis/nans/nans.h"

#include "analysis/common/mix.h"
#include "analysis/nans/acquit.h"
#include "analysis/nans/surplus.h"
#include "base/text/progress.h"

#include <stdlib.h>

static clc_status add_unchecked(struct search *search, const char *argument, const char *why)
{
    struct clc_nans *nans = search->nans;
    const struct clc_launch_view *view = search->view;
    const char *kernel = argument ? view->kernel.name : "";
    uint64_t key =
        clc_mix_text(clc_mix_text(clc_mix_text(0, kernel), argument ? argument : ""), why);
    struct clc_unchecked *entry = clc_dictionary_add(&nans->unchecked, &key, sizeof key);
    if (!entry)
        return clc_no_memory();
    if (entry->launches++)
        return clc_ok();
    *entry =
        (struct clc_unchecked){clc_arena_printf(&nans->arena, "%s", kernel),
                               argument ? clc_arena_printf(&nans->arena, "%s", argument) : NULL,
                               clc_arena_printf(&nans->arena, "%s", why),
                               search->process,
                               view->launch.id,
                               1};
    return entry->kernel && entry->why ? clc_ok() : clc_no_memory();
}

static clc_status note_unchecked(struct search *search)
{
    const struct clc_judge *judge = &search->judge;
    const struct clc_launch_view *view = search->view;
    for (size_t i = 0; i < judge->count; i++) {
        size_t operand = judge->arrays[i].operand;
        const char *name = clc_launch_parameter(view, operand)->name;
        if (judge->arrays[i].unchecked)
            CLC_TRY(add_unchecked(search, *name ? name : clc_operand(view, operand).id,
                                  judge->arrays[i].unchecked));
    }
    if (judge->wrote_elsewhere)
        CLC_TRY(add_unchecked(search, "", "it wrote through a stored pointer, which has no type"));
    return view->has_outputs ? clc_ok() : add_unchecked(search, NULL, view->unchecked);
}

/* The origin of what an array held before the launch. It counts from now on. */
static clc_status origin_of_input(struct search *search, const struct clc_judged *array,
                                  enum clc_special kind, uint64_t *tag)
{
    *tag = array->of[kind].tag;
    if (*tag)
        return clc_ok();
    return add_origin(search, array, kind,
                      (struct clc_nan_origin){CLC_NAN_JUNK, .before = true,
                                              .elements = array->census.of[kind].junk},
                      tag);
}

/* They go on among the others, so what becomes of them is not followed. */
static clc_status add_surplus(struct search *search, const struct clc_judged *array,
                              enum clc_special kind)
{
    struct clc_nan_origin origin = {CLC_NAN_MADE, .beside_others = true, .used = true};
    uint64_t tag;
    CLC_TRY(find_surplus(search, array, kind, &origin.elements));
    return origin.elements.count ? add_origin(search, array, kind, origin, &tag) : clc_ok();
}

static int64_t index_of(struct clc_judge *judge, const struct clc_judged *array, uint64_t offset)
{
    struct clc_elements elements = clc_judge_elements(judge, array->operand);
    return clc_element_at(&elements, offset).index;
}

/* Whether each output has as many as this input, from the same place on. */
static bool is_passed_on_in_place(struct clc_judge *judge, const struct clc_judged *input,
                                  enum clc_special kind)
{
    struct clc_some held = input->census.of[kind].held;
    for (const struct clc_judged *array = judge->arrays; array < judge->arrays + judge->count;
         array++) {
        struct clc_some wrote = array->of[kind].wrote;
        if (wrote.count && (wrote.count != held.count || index_of(judge, array, wrote.first) !=
                                                             index_of(judge, input, held.first)))
            return false;
    }
    return true;
}

static clc_status follow_kind(struct search *search, enum clc_special kind)
{
    struct clc_judge *judge = &search->judge;
    const struct clc_judgement *judgement = &judge->of[kind];
    struct clc_judged *end = judge->arrays + judge->count;
    uint64_t source = 0, launch = search->view->launch.id;
    bool acquitted;
    CLC_TRY(acquit_inputs(search, kind, &acquitted));
    for (const struct clc_judged *array = judge->arrays; array < end; array++) {
        uint64_t tag = array->of[kind].tag;
        if (!array->of[kind].read || !tag)
            continue;
        struct clc_nan_origin *origin = origin_at(search, tag);
        origin->used = true;
        origin->led_to_nan |=
            kind == CLC_INF && judge->of[CLC_NAN].wrote && !judge->of[CLC_NAN].source;
        if (judgement->wrote && origin->last_spread != launch + 1) {
            origin->first_spread = origin->spreads++ ? origin->first_spread : launch;
            origin->last_spread = launch + 1;
            if (!origin->doubtful_spread && !is_passed_on_in_place(judge, array, kind))
                origin->doubtful_spread = launch + 1;
        }
        source = source && source < tag ? source : tag;
    }
    if (judgement->wrote && judgement->source && !source)
        CLC_TRY(origin_of_input(search, judgement->source, kind, &source));
    if (judgement->junk) {
        origin_at(search, source)->spreads = 1;
        origin_at(search, source)->first_spread = launch;
    }
    for (struct clc_judged *array = judge->arrays; array < end; array++) {
        const struct clc_judged_special *own = &array->of[kind];
        uint64_t tag = own->wrote.count ? source : own->read ? own->tag : 0;
        if (own->wrote.count && source)
            CLC_TRY(add_surplus(search, array, kind));
        if (own->wrote.count && !source)
            CLC_TRY(add_origin(
                search, array, kind,
                (struct clc_nan_origin){own->constant ? CLC_NAN_CONSTANT : CLC_NAN_MADE,
                                        .elements = own->wrote, .over_same = own->over_same,
                                        .beside_others = acquitted},
                &tag));
        /* A new array that has them with the bits that lay there before has most likely got them
         * from the same source. */
        bool renewed = source && array->fresh && array->census.of[kind].kept.count;
        tag = renewed ? source : tag;
        if (tag && (own->wrote.count || renewed))
            CLC_TRY(note_written(search, array, kind, tag));
    }
    return clc_ok();
}

static clc_status check_launch(struct search *search, struct clc_launch_view *view)
{
    struct clc_judge *judge = &search->judge;
    search->view = view;
    CLC_TRY(clc_launch_load(judge->reader, view->launch.id, view));
    if (!view->has_inputs)
        return add_unchecked(search, NULL, view->reason);
    CLC_TRY(clc_judge_launch(judge, view));
    CLC_TRY(note_unchecked(search));
    bool junk = false;
    for (size_t i = 0; i < judge->count; i++)
        junk |= judge->arrays[i].census.of[CLC_NAN].junk.count ||
                judge->arrays[i].census.of[CLC_INF].junk.count;
    search->nans->launches++;
    search->nans->junk_launches += junk;
    for (int kind = 0; judge->count && kind < CLC_SPECIALS; kind++)
        CLC_TRY(follow_kind(search, kind));
    return clc_ok();
}

bool clc_nan_origin_idle(const struct clc_nan_origin *origin)
{
    if (origin->how == CLC_NAN_MADE)
        return origin->dropped && !origin->used && (origin->kind == CLC_INF || !origin->read_back);
    /* Apps pass infinities around on purpose, as masks and as limits. */
    if (origin->kind == CLC_INF && origin->how != CLC_NAN_UNTYPED)
        return origin->how != CLC_NAN_GIVEN || !origin->led_to_nan;
    return !origin->spreads;
}

static int rank_of(const struct clc_nan_origin *origin)
{
    if (clc_nan_origin_idle(origin))
        return origin->how == CLC_NAN_MADE ? 2 : 3;
    /* A framework also computes its masks, as the logarithm of 0. */
    return origin->kind == CLC_INF && origin->dropped && !origin->led_to_nan;
}

static clc_status end_process(struct search *search)
{
    struct clc_reader *reader = search->judge.reader;
    clc_status status = clc_ok();
    if (reader && !search->nans->cut)
        status = find_fates(search);
    if (reader && !clc_failed(status) && *clc_reader_info(reader)->incomplete)
        status = add_unchecked(search, NULL, clc_reader_info(reader)->incomplete);
    if (reader && !clc_failed(status) && search->wants_all &&
        clc_stream_is_cut(clc_reader_info(reader)))
        status = add_unchecked(search, NULL, "--keep-last dropped the other launches");
    forget_sources(search);
    if (reader)
        clc_capture_release(search->nans->capture, search->process);
    search->judge.reader = NULL;
    return status;
}

/* In bytes that take as long to read. It is not time, so that an answer can be had again. */
static uint64_t work_done(const struct clc_judge *judge, uint64_t launches)
{
    return (judge->counter ? clc_counter_bytes(judge->counter) : 0) + launches * (32 << 10) +
           judge->types.programs.count * (64 << 20);
}

clc_status clc_nans_find(struct clc_nans *nans, const struct clc_selection *selection)
{
    struct search search = {.judge.witness = trace_sources,
                            .nans = nans,
                            .wants_all = !selection->kernel && !selection->range};
    struct clc_walk walk = {.capture = nans->capture, .selection = selection};
    struct clc_progress progress = {.what = "Looking for NaN", .unit = "launches"};
    clc_status status = clc_ok();
    nans->unchecked.value_size = sizeof(struct clc_unchecked);
    while (!clc_failed(status) && !nans->cut && clc_walk_next(&walk)) {
        search.view = &walk.view;
        if (walk.reader != search.judge.reader)
            status = end_process(&search);
        search.judge.reader = walk.reader;
        search.process = walk.process;
        if (!clc_failed(status))
            status = check_launch(&search, &walk.view);
        nans->cut = nans->budget && work_done(&search.judge, walk.count) > nans->budget;
        clc_progress_add(&progress, 1);
    }
    if (!clc_failed(status))
        status = end_process(&search);
    clc_progress_end(&progress);
    forget_sources(&search);
    clc_judge_free(&search.judge);
    const char *message = clc_arena_printf(&nans->arena, "%s", status.message);
    clc_status ended = clc_walk_end(&walk);

    nans->origins = (struct clc_nan_origin *)nans->storage.data;
    /* Integers that an output held before a launch overwrote them were no numbers. */
    for (size_t i = 0; i < nans->storage.size / sizeof *nans->origins; i++)
        if (nans->origins[i].how != CLC_NAN_UNTYPED || nans->origins[i].used)
            nans->origins[nans->count++] = nans->origins[i];
    for (size_t i = 0; i < nans->count; i++) {
        const struct clc_nan_origin *origin = &nans->origins[i], *first = nans->first;
        if (!first || rank_of(origin) < rank_of(first) ||
            (rank_of(origin) == rank_of(first) && origin->process != first->process &&
             origin->time < first->time))
            nans->first = origin;
    }
    return clc_failed(status) ? clc_fail(status.code, "%s", message ? message : "") : ended;
}

void clc_nans_free(struct clc_nans *nans)
{
    clc_dictionary_free(&nans->unchecked);
    clc_buffer_free(&nans->storage);
    clc_arena_free(&nans->arena);
}
