#include "analysis/diff/lineup.h"

#include "base/sort.h"

#include <string.h>
#include <sys/param.h>

/* How many launches before and after its place are looked at, for one of an excerpt. */
#define MAX_SHIFT 256

struct numbered {
    uint64_t ordinal, id;
};

/* The launches of one kernel, in the stream that is searched. */
struct namesakes {
    struct clc_buffer list; /* of struct numbered */
    int64_t shift;          /* of the last partner that was found */
    bool told;
};

bool is_excerpt(const struct clc_reader *reader)
{
    const struct clc_stream_info *info = reader ? clc_reader_info(reader) : NULL;
    return info &&
           (*info->process->derived ? !info->process->all_launches : clc_stream_is_cut(info));
}

static const char *name_of(const struct lineup *lineup, enum side side)
{
    return clc_rules_kernel_name(lineup->rules, lineup->views[side].kernel.name);
}

static clc_status load(struct lineup *lineup, enum side side, uint64_t id)
{
    if (lineup->loaded[side] && lineup->views[side].launch.id == id)
        return clc_ok();
    lineup->loaded[side] = false;
    CLC_TRY(clc_launch_load(lineup->readers[side], id, &lineup->views[side]));
    lineup->loaded[side] = true;
    return clc_ok();
}

/* Loads the next launch that has not been seen, if there is one. */
static clc_status advance(struct lineup *lineup, enum side side, bool *found)
{
    uint64_t id;
    *found = lineup->readers[side] && lineup->next[side] != UINT64_MAX &&
             clc_reader_next_id(lineup->readers[side], CLC_RECORD_LAUNCH, lineup->next[side], &id);
    lineup->next[side] = *found && id != UINT64_MAX ? id + 1 : UINT64_MAX;
    lineup->read[side] += *found;
    return *found ? load(lineup, side, id) : clc_ok();
}

/* Makes the launch that is loaded wait for a partner. */
static clc_status hold(struct lineup *lineup, enum side side, struct signature *signature)
{
    const struct clc_launch_view *view = &lineup->views[side];
    sign_samples(lineup->readers[side], view, signature);
    return window_add(&lineup->window, side, view->launch.id, signature);
}

/* While the runs agree, nothing has to wait. */
static clc_status try_in_step(struct lineup *lineup, bool *paired)
{
    struct signature signatures[2];
    struct match match = {0};
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        CLC_TRY(advance(lineup, side, &match.has[side]));
        match.ids[side] = lineup->views[side].launch.id;
        if (match.has[side])
            sign_launch(&lineup->views[side], name_of(lineup, side), &signatures[side]);
    }
    *paired = !match.has[EXPECTED] || !match.has[ACTUAL];
    if (!*paired) {
        enum likeness best = MAX(signatures[0].best, signatures[1].best);
        *paired = signatures[0].hashes[best] == signatures[1].hashes[best];
    }
    lineup->match = match;
    for (enum side side = EXPECTED; !*paired && side <= ACTUAL; side++)
        CLC_TRY(hold(lineup, side, &signatures[side]));
    return clc_ok();
}

static clc_status next_of_runs(struct lineup *lineup)
{
    struct window *window = &lineup->window;
    if (window->counts[EXPECTED] + window->counts[ACTUAL] == 0) {
        bool paired;
        CLC_TRY(try_in_step(lineup, &paired));
        if (paired)
            return clc_ok();
    }
    uint64_t left[2];
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        for (bool found = true; found && window->counts[side] < WINDOW_SIZE;) {
            struct signature signature;
            CLC_TRY(advance(lineup, side, &found));
            if (!found)
                break;
            sign_launch(&lineup->views[side], name_of(lineup, side), &signature);
            CLC_TRY(hold(lineup, side, &signature));
        }
        left[side] = clc_reader_info(lineup->readers[side])->launches - lineup->read[side] +
                     window->counts[side];
    }
    lineup->match = window_take(window, left[ACTUAL] > left[EXPECTED] ? ACTUAL : EXPECTED);
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        if (lineup->match.has[side])
            CLC_TRY(load(lineup, side, lineup->match.ids[side]));
    return clc_ok();
}

/* Lists a side's launches by kernel name. */
static clc_status number_launches(struct lineup *lineup, enum side side)
{
    struct clc_reader *reader = lineup->readers[side];
    struct clc_launch_view *view = &lineup->views[side];
    lineup->ordinals.value_size = sizeof(struct namesakes);
    lineup->loaded[side] = false;
    for (uint64_t id = 0;
         clc_reader_next_id(reader, CLC_RECORD_LAUNCH, id, &id) && id != UINT64_MAX; id++) {
        CLC_TRY(clc_launch_load_brief(reader, id, view));
        const char *name = name_of(lineup, side);
        struct namesakes *namesakes = clc_dictionary_add(&lineup->ordinals, name, strlen(name));
        if (!namesakes)
            return clc_no_memory();
        struct clc_buffer *list = &namesakes->list;
        clc_buffer_append(list, &(struct numbered){view->launch.ordinal, id},
                          sizeof(struct numbered));
        CLC_TRY(clc_buffer_status(list));
    }
    return clc_ok();
}

static clc_status load_numbered(struct lineup *lineup, enum side side,
                                const struct namesakes *namesakes, uint64_t ordinal, bool *found)
{
    const struct numbered key = {ordinal, 0};
    const struct numbered *entry =
        bsearch(&key, namesakes->list.data, namesakes->list.size / sizeof key, sizeof key,
                clc_by_first_number);
    *found = entry != NULL;
    return entry ? load(lineup, side, entry->id) : clc_ok();
}

/* The most telling way in which the two launches that are loaded are alike. */
static enum likeness likeness_of(struct lineup *lineup)
{
    struct signature signatures[2];
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        sign_launch(&lineup->views[side], "", &signatures[side]);
        sign_samples(lineup->readers[side], &lineup->views[side], &signatures[side]);
    }
    enum likeness likeness = MAX(signatures[0].best, signatures[1].best);
    while (likeness < BY_NAME && signatures[0].hashes[likeness] != signatures[1].hashes[likeness])
        likeness++;
    return likeness;
}

/* A launch can have moved only as far as its kernel gained or lost launches. Otherwise one that
 * went wrong could be paired with a later, correct repeat of itself. */
static clc_status find_partner(struct lineup *lineup, enum side side,
                               const struct clc_launch *wanted, bool *found)
{
    const char *name = name_of(lineup, !side);
    if (!lineup->ordinals.value_size)
        CLC_TRY(number_launches(lineup, side));
    struct namesakes *namesakes = clc_dictionary_find(&lineup->ordinals, name, strlen(name));
    if (!(*found = namesakes != NULL))
        return clc_ok();
    int64_t gained = (int64_t)(namesakes->list.size / sizeof(struct numbered) - wanted->namesakes);
    if (!wanted->namesakes || is_excerpt(lineup->readers[side]))
        gained = namesakes->shift;
    else if (gained && !namesakes->told)
        lineup->recounted = namesakes->told = true;
    enum likeness best = LIKENESS_COUNT;
    for (int64_t shift = namesakes->shift, tried = 0;
         gained && best > BY_INPUTS && tried <= MAX_SHIFT; shift += gained > 0 ? 1 : -1, tried++) {
        CLC_TRY(load_numbered(lineup, side, namesakes, wanted->ordinal + (uint64_t)shift, found));
        enum likeness likeness = *found ? likeness_of(lineup) : BY_SHAPE;
        if (likeness < best) {
            best = likeness;
            namesakes->shift = likeness < BY_NAME ? shift : namesakes->shift;
        }
        if (shift == gained)
            break;
    }
    return load_numbered(lineup, side, namesakes, wanted->ordinal + (uint64_t)namesakes->shift,
                         found);
}

static clc_status next_of_excerpt(struct lineup *lineup, enum side side)
{
    struct match *match = &lineup->match;
    const uint64_t *expected = &lineup->views[EXPECTED].launch.id;
    *match = (struct match){0};
    lineup->recounted = false;
    CLC_TRY(advance(lineup, side, &match->has[side]));
    if (match->has[side])
        CLC_TRY(find_partner(lineup, !side, &lineup->views[side].launch, &match->has[!side]));
    if (side == ACTUAL && match->has[EXPECTED] &&
        !clc_dictionary_add(&lineup->partnered, expected, sizeof *expected))
        return clc_no_memory();
    /* The expected launches that the excerpt lacks come last. */
    for (bool seeking = side == ACTUAL && !match->has[ACTUAL]; seeking;) {
        CLC_TRY(advance(lineup, EXPECTED, &match->has[EXPECTED]));
        seeking = match->has[EXPECTED] &&
                  clc_dictionary_find(&lineup->partnered, expected, sizeof *expected);
    }
    match->ids[EXPECTED] = lineup->views[EXPECTED].launch.id;
    match->ids[ACTUAL] = lineup->views[ACTUAL].launch.id;
    return clc_ok();
}

clc_status lineup_next(struct lineup *lineup)
{
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        if (is_excerpt(lineup->readers[side]) && lineup->readers[!side])
            return next_of_excerpt(lineup, side);
    return next_of_runs(lineup);
}

void lineup_free(struct lineup *lineup)
{
    for (size_t i = 0; i < lineup->ordinals.count; i++)
        clc_buffer_free(&((struct namesakes *)clc_dictionary_at(&lineup->ordinals, i))->list);
    clc_dictionary_free(&lineup->ordinals);
    clc_dictionary_free(&lineup->partnered);
    window_free(&lineup->window);
    clc_launch_free(&lineup->views[EXPECTED]);
    clc_launch_free(&lineup->views[ACTUAL]);
}
