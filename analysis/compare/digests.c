/* Compares two launches of which there are only digests. What either changed agrees if any digest
 * that covers all of it does: each leaves out other bytes that did not change, and may be junk. */
#include "format/digests.h"

#include "analysis/compare/comparer.h"
#include "analysis/data/operand.h"

struct digested {
    struct clc_comparer *comparer;
    const struct clc_side *sides[2];
    struct clc_digests digests[2];
    bool *settled[2]; /* for each allocation: all that was changed in it agrees */
    bool *blamed[2];  /* it has been reported */
    struct clc_differences *differences;
};

/* An operand of the expected launch, and the one that stands for it in the other. */
struct pair {
    int operands[2];
    const struct clc_launch_memory *memory[2];
    const struct clc_array_digest *arrays[2];
};

static struct pair pair_at(const struct digested *work, size_t index)
{
    const struct clc_launch_view *actual = work->sides[1]->view;
    const struct clc_argument *partner = clc_partner_argument(work->sides[0]->view, index, actual);
    struct pair pair = {
        .operands = {(int)index, partner ? (int)(partner - actual->launch.arguments) : -1}};
    for (size_t i = 0; i < 2 && pair.operands[i] >= 0; i++) {
        const struct clc_launch_view *view = work->sides[i]->view;
        pair.memory[i] =
            clc_launch_memory(view, view->launch.arguments[pair.operands[i]].allocation);
        pair.arrays[i] = clc_digests_array(&work->digests[i], view, (size_t)pair.operands[i]);
    }
    return pair;
}

static bool is_changed(const struct clc_launch_memory *memory)
{
    return memory && clc_memory_changed(memory);
}

static bool are_alike(const struct pair *pair)
{
    return pair->arrays[0] && pair->arrays[1] && pair->arrays[0]->size == pair->arrays[1]->size;
}

static bool arrays_agree(const struct pair *pair)
{
    const struct clc_array_digest *a = pair->arrays[0], *b = pair->arrays[1];
    return are_alike(pair) &&
           (a->delta == b->delta || a->before + a->delta == b->before + b->delta);
}

static const struct clc_change_digest *change_of(const struct digested *work, size_t side,
                                                 const struct clc_launch_memory *memory)
{
    return memory ? clc_digests_change(&work->digests[side], memory->allocation.id) : NULL;
}

static bool has_arrays(const struct digested *work, size_t side,
                       const struct clc_launch_memory *memory)
{
    for (size_t i = 0; i < work->digests[side].array_count; i++)
        if (work->digests[side].arrays[i].allocation == memory->allocation.id)
            return true;
    return false;
}

/* Junk may point to it too, and to another array in the other run, so one pointer will do. */
static bool is_cleared(const struct digested *work, size_t side,
                       const struct clc_array_digest *array)
{
    bool agrees = !array->delta;
    for (size_t i = 0; !agrees && i < work->sides[0]->view->operand_count; i++) {
        struct pair pair = pair_at(work, i);
        agrees = pair.arrays[side] == array && arrays_agree(&pair);
    }
    return agrees;
}

static bool changed_arrays_agree(const struct digested *work, size_t side,
                                 const struct clc_launch_memory *memory)
{
    const struct clc_digests *digests = &work->digests[side];
    for (size_t i = 0; i < digests->array_count; i++)
        if (digests->arrays[i].allocation == memory->allocation.id &&
            !is_cleared(work, side, &digests->arrays[i]))
            return false;
    return true;
}

/* Whether `other` shows that all which was changed in `memory` agrees, or just its `rest`. */
static bool vouches(const struct digested *work, size_t side,
                    const struct clc_launch_memory *memory, const struct clc_launch_memory *other,
                    bool rest)
{
    const struct clc_change_digest *a = change_of(work, side, memory),
                                   *b = change_of(work, !side, other);
    if (clc_content_equal(&memory->after, &other->after))
        return true;
    return a && b &&
           (a->after == b->after || a->delta == b->delta ||
            (rest && (a->rest_after == b->rest_after || a->rest_delta == b->rest_delta)));
}

/* Its partner is where the same operand points. If none does, stored pointers lead to both. */
static bool is_vouched_for(const struct digested *work, size_t side,
                           const struct clc_launch_memory *memory, bool rest)
{
    const struct clc_launch_view *other = work->sides[!side]->view;
    bool is_named = false;
    for (size_t i = 0; i < work->sides[0]->view->operand_count; i++) {
        struct pair pair = pair_at(work, i);
        if (pair.memory[side] != memory || !pair.memory[!side])
            continue;
        if (vouches(work, side, memory, pair.memory[!side], rest))
            return true;
        is_named = true;
    }
    for (size_t i = 0; !is_named && i < other->memory_count; i++)
        if (vouches(work, side, memory, &other->memory[i], rest))
            return true;
    return false;
}

static bool rest_agrees(const struct digested *work, size_t side,
                        const struct clc_launch_memory *memory)
{
    const struct clc_change_digest *change = change_of(work, side, memory);
    return change && has_arrays(work, side, memory) &&
           (!change->rest_delta || is_vouched_for(work, side, memory, true));
}

static bool is_settled(const struct digested *work, size_t side,
                       const struct clc_launch_memory *memory)
{
    const struct clc_change_digest *change = change_of(work, side, memory);
    return !is_changed(memory) || (change && !change->delta) ||
           is_vouched_for(work, side, memory, false) ||
           (rest_agrees(work, side, memory) && changed_arrays_agree(work, side, memory));
}

/* The verdict goes to the comparer as two hashes, so that rules and counts apply as ever. */
static clc_status report(const struct digested *work, const struct pair *pair, bool differs,
                         bool doubtful)
{
    const struct clc_launch_memory *memory = pair->memory[!pair->memory[0]];
    if (!memory)
        return clc_ok();
    uint64_t size = pair->arrays[0] ? pair->arrays[0]->size : memory->allocation.size;
    struct clc_subject subject = {
        .argument = pair->operands[0],
        .region = {.row_size = size, .rows = 1, .slices = 1},
        .sizes = {size, size},
        .pooled = true,
        .moved = doubtful,
        .written = is_changed(pair->memory[0]) || is_changed(pair->memory[1]),
        .output = !work->sides[0]->before,
        .sides = {*work->sides[0], *work->sides[1]},
        .arguments = {pair->operands[0], pair->operands[1]},
    };
    for (size_t i = 0; i < 2; i++)
        subject.region.sides[i].data = (struct clc_data){
            work->sides[i]->reader, .content = {size, {.hash.low = differs && i}}};
    clc_subject_aim(&subject, *memory->allocation.symbol ? memory->allocation.symbol : "memory");
    return clc_compare_subject(work->comparer, &subject, work->differences);
}

static size_t place_of(const struct digested *work, size_t side,
                       const struct clc_launch_memory *memory)
{
    return (size_t)(memory - work->sides[side]->view->memory);
}

/* Without an array, an operand is blamed only where no other may have written the change. */
static bool is_sole_writer(const struct digested *work, size_t side, const struct pair *pair)
{
    const struct clc_launch_view *view = work->sides[side]->view;
    const struct clc_argument *own = &view->launch.arguments[pair->operands[side]];
    for (size_t i = 0; i < view->operand_count; i++) {
        const struct clc_argument *other = &view->launch.arguments[i];
        if (other->allocation == own->allocation && other->offset != own->offset)
            return false;
    }
    return true;
}

static bool is_laid_alike(const struct digested *work)
{
    for (size_t i = 0; i < work->sides[0]->view->operand_count; i++) {
        struct pair pair = pair_at(work, i);
        if (pair.memory[0] && pair.memory[1] &&
            work->sides[0]->view->launch.arguments[pair.operands[0]].offset !=
                work->sides[1]->view->launch.arguments[pair.operands[1]].offset)
            return false;
    }
    return true;
}

/* Digests that differ prove a difference only where the bytes that they cover were the same before.
 * Otherwise the runs may have overwritten other stale bytes, or written at other places. */
static bool began_alike(const struct digested *work, size_t side,
                        const struct clc_launch_memory *memory)
{
    const struct clc_launch_view *view = work->sides[!side]->view;
    const struct clc_change_digest *a = change_of(work, side, memory);
    if (!clc_launch_uses_pools(&view->launch) || *memory->allocation.symbol)
        return true;
    bool is_named = false, named_alike = false, any_alike = false;
    for (const struct clc_launch_memory *other = view->memory;
         other < view->memory + view->memory_count; other++) {
        const struct clc_change_digest *b = change_of(work, !side, other);
        bool alike = clc_content_equal(&memory->before.content, &other->before.content) ||
                     (a && b && a->after - a->delta == b->after - b->delta);
        any_alike |= alike;
        for (size_t i = 0; i < work->sides[0]->view->operand_count; i++) {
            struct pair pair = pair_at(work, i);
            bool is_partner = pair.memory[side] == memory && pair.memory[!side] == other;
            is_named |= is_partner;
            named_alike |= is_partner && alike;
        }
    }
    return (is_named ? named_alike : any_alike) && is_laid_alike(work);
}

static bool blame(const struct digested *work, const struct pair *pair, bool *doubtful)
{
    bool differs = false;
    *doubtful = true;
    for (size_t i = 0; i < 2; i++) {
        size_t place = pair->memory[i] ? place_of(work, i, pair->memory[i]) : 0;
        if (!pair->memory[i] || work->settled[i][place])
            continue;
        bool explains =
            pair->arrays[i] ? !is_cleared(work, i, pair->arrays[i]) : is_sole_writer(work, i, pair);
        /* A rule may ignore the array, and must not hide what was written beside it. */
        work->blamed[i][place] |=
            explains && (!pair->arrays[i] || rest_agrees(work, i, pair->memory[i]));
        differs |= explains;
        if (explains && are_alike(pair))
            *doubtful &= pair->arrays[0]->before != pair->arrays[1]->before &&
                         (pair->arrays[0]->fresh || pair->arrays[1]->fresh);
        else if (explains)
            *doubtful &=
                !(pair->arrays[0] && pair->arrays[1]) && !began_alike(work, i, pair->memory[i]);
    }
    return differs;
}

static clc_status compare_outputs(struct digested *work, struct clc_arena *arena)
{
    for (size_t side = 0; side < 2; side++) {
        const struct clc_launch_view *view = work->sides[side]->view;
        work->settled[side] = clc_arena_array(arena, view->memory_count, sizeof(bool));
        work->blamed[side] = clc_arena_array(arena, view->memory_count, sizeof(bool));
        if (!work->settled[side] || !work->blamed[side])
            return clc_no_memory();
        for (size_t i = 0; i < view->memory_count; i++)
            work->settled[side][i] = is_settled(work, side, &view->memory[i]);
    }
    for (size_t i = 0; i < work->sides[0]->view->operand_count; i++) {
        struct pair pair = pair_at(work, i);
        bool doubtful, differs = blame(work, &pair, &doubtful);
        CLC_TRY(report(work, &pair, differs, doubtful));
    }
    const struct clc_launch_memory *unblamed = NULL;
    bool doubtful = true;
    for (size_t side = 0; side < 2; side++) {
        const struct clc_launch_view *view = work->sides[side]->view;
        for (size_t i = 0; doubtful && i < view->memory_count; i++) {
            if (work->settled[side][i] || work->blamed[side][i])
                continue;
            unblamed = &view->memory[i];
            doubtful = !began_alike(work, side, unblamed);
        }
    }
    if (unblamed)
        return report(work, &(struct pair){{-1, -1}, .memory = {unblamed}}, true, doubtful);
    work->differences->compared +=
        !work->differences->ignored && work->sides[0]->view->memory_count;
    return clc_ok();
}

static bool has_equal_input(const struct clc_launch_view *view,
                            const struct clc_launch_memory *memory)
{
    for (size_t i = 0; i < view->memory_count; i++)
        if (clc_content_equal(&view->memory[i].before.content, &memory->before.content))
            return true;
    return false;
}

static bool is_named(const struct clc_launch_view *view, const struct clc_launch_memory *memory)
{
    for (size_t i = 0; i < view->operand_count; i++)
        if (view->launch.arguments[i].allocation == memory->allocation.id)
            return true;
    return false;
}

/* A whole allocation may hold junk and other arrays, so there a difference is only a doubt. */
static clc_status compare_inputs(const struct digested *work)
{
    const struct clc_launch_view *view = work->sides[0]->view;
    const struct clc_launch_memory *unnamed = NULL;
    for (size_t i = 0; i < view->operand_count; i++) {
        struct pair pair = pair_at(work, i);
        if (!pair.memory[0] || !pair.memory[1])
            continue;
        bool differs =
            !clc_content_equal(&pair.memory[0]->before.content, &pair.memory[1]->before.content);
        if (are_alike(&pair))
            differs = !pair.arrays[0]->fresh && pair.arrays[0]->before != pair.arrays[1]->before;
        if (are_alike(&pair) || !clc_launch_uses_pools(&view->launch))
            CLC_TRY(report(work, &pair, differs, !are_alike(&pair)));
        else if (differs)
            unnamed = pair.memory[0];
    }
    for (const struct clc_launch_memory *memory = view->memory;
         memory < view->memory + view->memory_count; memory++)
        if (!is_named(view, memory) && !has_equal_input(work->sides[1]->view, memory))
            unnamed = memory;
    return report(work, &(struct pair){{-1, -1}, .memory = {unnamed}}, true, true);
}

clc_status clc_compare_digests(struct clc_comparer *comparer, const struct clc_side *const sides[2],
                               struct clc_differences *differences)
{
    struct digested work = {comparer, {sides[0], sides[1]}, .differences = differences};
    struct clc_arena arena = {0};
    clc_status status;
    for (size_t i = 0; i < 2; i++) {
        if (sides[i]->source || !clc_has_digests(sides[i]->reader))
            CLC_TRY_CLEANUP(clc_fail(CLC_NOT_FOUND, "digests can only be compared with digests"));
        CLC_TRY_CLEANUP(
            clc_digests_load(sides[i]->reader, sides[i]->view, &arena, &work.digests[i]));
    }
    status = sides[0]->before ? compare_inputs(&work) : compare_outputs(&work, &arena);
cleanup:
    clc_arena_free(&arena);
    return status;
}
