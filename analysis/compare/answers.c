/* Remembers what has been compared. One launch's output is the next one's input, so the same
 * question comes up again and again. */
#include "analysis/compare/comparer.h"
#include "base/dictionary.h"

#include <stdlib.h>

#define ANSWER_COUNT 256
#define MAX_ACCEPTED 65536

struct clc_answers {
    struct answer {
        struct clc_hash question;
        struct clc_difference difference;
        bool tolerated;
        uint64_t skipped;
    } recent[ANSWER_COUNT];
    struct clc_dictionary accepted[2]; /* the newer and the older */
};

struct clc_answers *clc_answers_create(void)
{
    return calloc(1, sizeof(struct clc_answers));
}

void clc_answers_free(struct clc_answers *answers)
{
    for (size_t i = 0; answers && i < 2; i++)
        clc_dictionary_free(&answers->accepted[i]);
    free(answers);
}

bool clc_answers_accepted(struct clc_answers *answers, const struct clc_region *region, bool accept)
{
    const struct clc_region_side *sides = region->sides;
    struct clc_dictionary *accepted = answers->accepted;
    struct clc_hash key[] = {sides[0].data.content.root.hash,
                             sides[1].data.content.root.hash,
                             {sides[0].data.allocation, 0}};
    if (clc_hash_equal(key[0], key[1]))
        return false;
    if (accepted[0].count == MAX_ACCEPTED) {
        clc_dictionary_free(&accepted[1]);
        accepted[1] = accepted[0];
        accepted[0] = (struct clc_dictionary){0};
    }
    return accept ? clc_dictionary_add(&accepted[0], key, sizeof key) != NULL
                  : clc_dictionary_find(&accepted[0], key, sizeof key) ||
                        clc_dictionary_find(&accepted[1], key, sizeof key);
}

static void put_side(struct clc_buffer *out, const struct clc_region_side *side)
{
    const struct clc_version *version = side->version;
    uint64_t numbers[] = {side->offset, side->row_pitch, side->slice_pitch,
                          version ? version->unwritten_count : 0};
    clc_buffer_append(out, &side->data.content.root.hash, sizeof(struct clc_hash));
    clc_buffer_append(out, numbers, sizeof numbers);
    if (version && version->unwritten_count) {
        clc_buffer_append(out, &version->first.root.hash, sizeof(struct clc_hash));
        clc_buffer_append(out, version->unwritten,
                          version->unwritten_count * sizeof(struct clc_span));
    }
}

/* A hash of all that a tally's outcome depends on. False: there is none. */
static bool question_of(const struct clc_region *region, const struct clc_tally *tally,
                        struct clc_hash *question)
{
    const struct clc_policy *policy = tally->policy;
    struct clc_buffer out = {0};
    put_side(&out, &region->sides[0]);
    put_side(&out, &region->sides[1]);
    uint64_t numbers[] = {region->row_size,        region->rows,      region->slices,
                          (uint64_t)region->start, tally->type->size, policy->unordered,
                          policy->ignored_count};
    clc_buffer_append(&out, numbers, sizeof numbers);
    clc_buffer_append(&out, &policy->range, sizeof policy->range);
    clc_buffer_append(&out, policy->ignored, policy->ignored_count * sizeof policy->range);
    for (const struct clc_lanes *group = tally->groups; group < tally->groups + tally->group_count;
         group++) {
        const struct clc_member *member = &group->member;
        const struct clc_tolerance *tolerance = &group->tolerance;
        clc_buffer_printf(&out, "%s %u %u %u %u %u %d %d %d %a %a,", member->name, member->scalar,
                          member->offset, member->count, member->bits, group->lanes, group->ignore,
                          tolerance->numeric, tolerance->integers, tolerance->rtol,
                          tolerance->atol);
        clc_buffer_append(&out, &tolerance->ulp, sizeof tolerance->ulp);
    }
    bool known = !out.failed && !tally->observer && !tally->visit && !tally->counts;
    *question = clc_hash_bytes(out.data, out.size);
    clc_buffer_free(&out);
    return known;
}

clc_status clc_answers_tally(struct clc_comparer *comparer, const struct clc_region *region,
                             struct clc_tally *tally)
{
    struct clc_hash question;
    bool known = question_of(region, tally, &question);
    struct answer *answer = &comparer->answers->recent[question.low % ANSWER_COUNT];
    /* What padding holds may be junk for one launch and data for the next. */
    if (known && clc_hash_equal(answer->question, question) &&
        !(answer->skipped && tally->is_data)) {
        *tally->difference = answer->difference;
        tally->tolerated = answer->tolerated;
        tally->skipped = answer->skipped;
        return clc_ok();
    }
    CLC_TRY(tally->policy->unordered ? clc_compare_unordered(comparer->buffers, region, tally)
                                     : clc_region_compare(comparer->buffers, region, tally, NULL));
    if (known && !(tally->is_data && tally->difference->padding))
        *answer = (struct answer){question, *tally->difference, tally->tolerated, tally->skipped};
    return clc_ok();
}
