/* An edit that has the recorded results built in, or holds only for the recorded values, matches.
 * So it runs beside the original on other floats. Integers stay: they may be indices. */
#include "replay/workbench/mirror.h"
#include "replay/workbench/rig.h"

#include <stdlib.h>
#include <string.h>

#define ON_PERTURBED "it holds only for the recorded inputs: on perturbed floats"
#define GROSS_ERROR 0.5
#define FEW 8
#define WHETHER "holds for other inputs"

struct perturbation {
    struct rig *rig;
    enum clc_perturbation kind;
    bool exact; /* a gentle round needed no tolerance */
    bool changed;
    struct clc_arena arena;
    struct clc_job *original, *edit;
    struct clc_mirror expected;
};

static bool is_alike(const struct clc_type *a, const struct clc_type *b)
{
    return a->member_count == 1 && b->member_count == 1
               ? a->members[0].scalar == b->members[0].scalar
               : strcmp(a->name, b->name) == 0 && a->size == b->size;
}

/* Whether another argument has some of the target's bytes for something else. */
static bool has_other_meaning(struct rig *rig, size_t target)
{
    const struct clc_launch_view *view = rig->original->view;
    struct clc_span own = clc_operand(view, target).typed;
    for (size_t i = 0; i < view->operand_count; i++) {
        if (i == target ||
            view->launch.arguments[i].allocation != view->launch.arguments[target].allocation)
            continue;
        struct clc_span other = clc_operand(view, i).typed;
        struct clc_type type;
        if (other.offset >= own.offset + own.size || own.offset >= other.offset + other.size)
            continue;
        clc_argument_type(&rig->types, clc_job_reader(rig->original), view, i, &type);
        /* A stale copy of a pointer in a struct's padding has no type. */
        if (!is_alike(&type, &rig->type) &&
            (clc_type_known(&type) || i < view->launch.argument_count))
            return true;
    }
    return false;
}

static bool has_floats(const struct clc_type *type)
{
    for (uint32_t i = 0; i < type->member_count; i++)
        if (clc_scalar_info(type->members[i].scalar)->class >= CLC_CLASS_FLOAT)
            return true;
    return false;
}

static clc_status perturb_target(struct perturbation *how, size_t target)
{
    struct rig *rig = how->rig;
    clc_rig_choose_target(rig, target);
    CLC_TRY(clc_buffer_status(&rig->spans));
    if (!rig->size || !has_floats(&rig->type) || has_other_meaning(rig, target))
        return clc_ok();
    if (!(rig->before = malloc(2 * rig->size)))
        return clc_no_memory();
    clc_status status;
    CLC_TRY_CLEANUP(clc_rig_transfer(rig, false, rig->before));
    rig->junk = memcpy(rig->before + rig->size, rig->before, rig->size);
    how->changed |=
        clc_perturb(&rig->type, how->kind, (uint64_t)target << 40, rig->junk, rig->size);
    clc_rig_spare_pointers(rig);
    status = clc_rig_transfer(rig, true, rig->junk);
cleanup:
    free(rig->before);
    return status;
}

static clc_status restore(struct perturbation *how, struct clc_job *job)
{
    CLC_TRY(clc_job_restore(job));
    for (size_t i = 0; i < job->view->operand_count; i++)
        CLC_TRY(perturb_target(how, i));
    return clc_ok();
}

/* The same job, with other floats in its by-value arguments. Memory that the user gave is the
 * original's too. */
static clc_status prepare(struct perturbation *how, const struct clc_job *from,
                          struct clc_job **job)
{
    const struct clc_launch_view *view = from->view;
    const struct clc_overrides *edit = &how->rig->edit->overrides;
    struct clc_overrides overrides = from->overrides;
    struct clc_argument_override *items = clc_arena_array(
        &how->arena, edit->argument_count + view->launch.argument_count + 1, sizeof *items);
    if (!items)
        return clc_no_memory();
    overrides.argument_count = 0;
    for (size_t i = 0; i < edit->argument_count; i++)
        if (from == how->rig->edit || view->launch.arguments[edit->arguments[i].index].allocation)
            items[overrides.argument_count++] = edit->arguments[i];
    overrides.arguments = items;
    for (size_t i = 0; i < view->launch.argument_count; i++) {
        const struct clc_bytes *given = clc_job_override(from, i);
        struct clc_bytes value = given ? *given : view->launch.arguments[i].value;
        struct clc_type type;
        if (view->launch.arguments[i].kind != CLC_ARGUMENT_VALUE)
            continue;
        uint8_t *copy = clc_arena_copy(&how->arena, value.data, value.size);
        if (!copy)
            return clc_no_memory();
        clc_argument_type(&how->rig->types, clc_job_reader(from), view, i, &type);
        if (!clc_perturb(&type, how->kind, (uint64_t)i << 40, copy, value.size))
            continue;
        items[overrides.argument_count++] = (struct clc_argument_override){i, {copy, value.size}};
        how->changed = true;
    }
    CLC_TRY(clc_job_assemble(from->choice, view, &overrides, job));
    clc_job_silence(*job);
    return clc_ok();
}

static clc_status run_original(struct perturbation *how, uint8_t *attempt)
{
    CLC_TRY(clc_rig_risk(how->rig, how->original, attempt));
    clc_job_distrust(how->original);
    how->rig->notes->at_risk = NULL;
    return clc_ok();
}

static clc_status compare(struct perturbation *how, struct clc_differences *differences)
{
    return clc_mirror_compare(&how->expected, clc_job_reader(how->edit), clc_job_memory(how->edit),
                              how->rig->comparer, differences);
}

/* Other signs make NaN, which a right edit may spread otherwise, and sums that cancel, which blow
 * up its rounding in a few elements. Neither counts. */
static void keep_plain_differences(const struct perturbation *how, struct clc_differences *found)
{
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const struct clc_difference *item = &found->items[i];
        uint64_t finite = item->count - item->not_finite;
        if (finite &&
            (how->exact || (item->max_relative > GROSS_ERROR && finite > item->elements / FEW)))
            found->items[kept++] = *item;
    }
    found->count = kept;
}

static clc_status try_both(struct perturbation *how, uint8_t *attempt)
{
    struct rig *rig = how->rig;
    CLC_TRY(prepare(how, rig->original, &how->original));
    CLC_TRY(prepare(how, rig->edit, &how->edit));
    CLC_TRY(restore(how, how->original));
    if (!how->changed)
        return clc_ok();
    CLC_TRY(run_original(how, attempt));
    CLC_TRY(clc_mirror_take(&how->expected, how->original));

    CLC_TRY(restore(how, how->edit));
    rig->notes->edit_at_risk = ON_PERTURBED;
    CLC_TRY(clc_job_run(how->edit, &(uint64_t){0}));
    rig->notes->edit_at_risk = NULL;
    clc_job_distrust(how->edit);
    CLC_TRY(compare(how, &rig->verdict->differences));
    rig->checks |= CLC_CHECKED_PERTURBED;
    if (how->kind == CLC_PERTURB_WILDLY)
        keep_plain_differences(how, &rig->verdict->differences);
    if (!rig->verdict->differences.count)
        return clc_ok();

    /* Atomic sums of whole numbers are exact in any order, and those of other numbers are not. */
    struct clc_differences own = {0};
    CLC_TRY(restore(how, how->original));
    CLC_TRY(run_original(how, attempt));
    clc_status status = compare(how, &own);
    bool varies = own.count;
    clc_differences_free(&own);
    CLC_TRY(status);
    if (!varies)
        return clc_rig_conclude(rig, CLC_VERDICT_DIFFERS,
                                ON_PERTURBED ", it differs from the original");
    if (how->kind == CLC_PERTURB_WILDLY)
        return clc_rig_conclude(rig, CLC_VERDICT_MATCH, NULL);
    rig->checks &= ~(unsigned)CLC_CHECKED_PERTURBED;
    return clc_rig_give_up(rig, WHETHER,
                           "on perturbed floats the original differs from itself; allow for that "
                           "with --rtol or --atol");
}

static clc_status try_kind(struct rig *rig, enum clc_perturbation kind)
{
    struct perturbation how = {rig, kind, .exact = rig->verdict->differences.identical};
    clc_status status = try_both(&how, &rig->notes->perturbed[kind]);
    clc_mirror_close(&how.expected);
    clc_job_free(how.edit);
    clc_job_free(how.original);
    clc_arena_free(&how.arena);
    return status;
}

clc_status clc_check_perturbed(struct rig *rig)
{
    /* Zeros that crash the original were integers, and stay in a second attempt. */
    const uint8_t *attempts = rig->notes->perturbed;
    enum clc_perturbation kind =
        attempts[CLC_PERTURB_GENTLY] == OPEN ? CLC_PERTURB_GENTLY : CLC_PERTURB_NONZERO;
    if (attempts[kind] != OPEN)
        return clc_rig_give_up(rig, WHETHER, "the original crashes or hangs on perturbed floats");
    CLC_TRY(try_kind(rig, kind));
    /* Only this shows a clamp that was dropped. Not every original survives it. */
    if (rig->verdict->kind == CLC_VERDICT_MATCH && rig->checks & CLC_CHECKED_PERTURBED &&
        attempts[CLC_PERTURB_WILDLY] == OPEN)
        CLC_TRY(try_kind(rig, CLC_PERTURB_WILDLY));
    return clc_ok();
}
