#include "replay/workbench/tune/plan.h"

#include "format/store/content.h"
#include "replay/workbench/tune/point.h"

#include <stdlib.h>
#include <string.h>

#define UNPROMISING ((uint64_t)1 << 63)
#define SMALLEST_PROMISING_GROUP 16

static clc_status add(struct clc_plan *plan, struct clc_candidate candidate, bool promising)
{
    if (plan->count++ == CLC_MAX_CANDIDATES)
        return clc_fail(CLC_UNSUPPORTED,
                        "the space passes the limit of %d candidates; give it more constraints%s",
                        CLC_MAX_CANDIDATES, plan->point->space->local ? "" : ", or 'local'");
    uint64_t key[] = {candidate.combination, candidate.local[0], candidate.local[1],
                      candidate.local[2]};
    candidate.rank = clc_hash_bytes(key, sizeof key).low >> 1 | (promising ? 0 : UNPROMISING);
    /* The size that is known to be right comes first, so that a short search has a result. */
    if (memcmp(candidate.local, plan->point->start.local, sizeof candidate.local) == 0 &&
        !plan->point->space->local)
        candidate.rank = (candidate.rank & ~UNPROMISING) >> 32;
    clc_buffer_append(&plan->storage, &candidate, sizeof candidate);
    return clc_buffer_status(&plan->storage);
}

/* Steps to the next legal work-group size, as an odometer does. False: back at the first. */
static bool next_size(const struct clc_ranges *ranges, const struct clc_resources *limits,
                      uint64_t local[3])
{
    for (uint32_t i = 0; i < ranges->dimensions; i++) {
        while (++local[i] <= limits->limits.max_item_sizes[i] && local[i] <= ranges->global[i] &&
               clc_volume(local) <= limits->limits.max_group_size) {
            if (ranges->global[i] % local[i] == 0)
                return true;
        }
        local[i] = 1;
    }
    return false;
}

static clc_status add_sizes(struct clc_plan *plan, uint32_t combination,
                            const struct clc_resources *limits)
{
    struct clc_candidate candidate = {.combination = combination, .sets_local = true};
    /* Local memory is sized for a known work-group, so the runtime may choose only without it.
     * CUDA's never does. */
    if (!limits->ranges.local[0] ||
        (!limits->limits.local_memory && plan->point->view->launch.domain != CLC_DOMAIN_CUDA))
        CLC_TRY(add(plan, candidate, true));
    candidate.local[0] = candidate.local[1] = candidate.local[2] = 1;
    do {
        uint64_t size = clc_volume(candidate.local);
        CLC_TRY(add(plan, candidate,
                    size >= SMALLEST_PROMISING_GROUP &&
                        (!limits->limits.preferred_multiple ||
                         size % limits->limits.preferred_multiple == 0)));
    } while (next_size(&plan->point->ranges, limits, candidate.local));
    return clc_ok();
}

static int by_rank(const void *left, const void *right)
{
    const struct clc_candidate *a = left;
    const struct clc_candidate *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static clc_status add_combination(void *context, const uint32_t *picks)
{
    struct clc_plan *plan = context;
    const struct clc_point *point = plan->point;
    const uint64_t *local = point->ranges.local;
    uint32_t number = plan->combination_count++;
    clc_buffer_append(&plan->combinations, picks, point->space->axis_count * sizeof *picks);
    CLC_TRY(clc_buffer_status(&plan->combinations));
    if (!point->space->local && !point->base->local && !plan->limits->limits.required_size[0])
        return add_sizes(plan, number, plan->limits);
    return add(plan,
               (struct clc_candidate){.local = {local[0], local[1], local[2]},
                                      .combination = number,
                                      .sets_local = point->space->local != NULL},
               true);
}

static const uint32_t *picks_of(const struct clc_plan *plan, const struct clc_candidate *candidate)
{
    size_t first = candidate->combination * plan->point->space->axis_count;
    const uint32_t *picks = (const void *)plan->combinations.data;
    return first ? picks + first : picks;
}

clc_status clc_plan_create(struct clc_plan *plan, struct clc_point *point,
                           const struct clc_resources *limits)
{
    plan->point = point;
    plan->limits = limits;
    CLC_TRY(clc_combine(point, add_combination, plan));
    if (plan->count == 0)
        return clc_fail(CLC_INVALID, "no combination of the space meets its constraints and gives "
                                     "positive sizes");
    plan->candidates = (void *)plan->storage.data;
    qsort(plan->candidates, plan->count, sizeof *plan->candidates, by_rank);
    return clc_ok();
}

void clc_plan_free(struct clc_plan *plan)
{
    clc_buffer_free(&plan->storage);
    clc_buffer_free(&plan->combinations);
    *plan = (struct clc_plan){0};
}

/* In how many choices two candidates differ. A size that follows from the choices is not one. */
static unsigned distance(const struct clc_plan *plan, const struct clc_candidate *a,
                         const struct clc_candidate *b)
{
    unsigned count = 0;
    const struct clc_space *space = plan->point->space;
    for (size_t i = 0; i < space->axis_count; i++)
        count += picks_of(plan, a)[i] != picks_of(plan, b)[i];
    for (size_t i = 0; !space->local && i < 3; i++)
        count += a->local[i] != b->local[i];
    return count;
}

struct clc_candidate *clc_plan_next(struct clc_plan *plan, const struct clc_candidate *best)
{
    while (plan->position < plan->count && plan->candidates[plan->position].tried)
        plan->position++;
    if (plan->position == plan->count)
        return NULL;
    bool nearby = best && plan->picks++ % 2 == 0;
    for (size_t i = plan->position; nearby && i < plan->count; i++) {
        struct clc_candidate *candidate = &plan->candidates[i];
        if (!candidate->tried && distance(plan, candidate, best) == 1)
            return candidate;
    }
    return &plan->candidates[plan->position];
}

clc_status clc_plan_edits(struct clc_plan *plan, const struct clc_candidate *candidate,
                          struct clc_arena *arena, struct clc_edits *edits)
{
    CLC_TRY(clc_point_move(plan->point, picks_of(plan, candidate)));
    return clc_point_edits(plan->point, candidate->sets_local ? candidate->local : NULL, arena,
                           edits);
}
