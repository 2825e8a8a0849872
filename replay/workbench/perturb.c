/* An edit that has the recorded results built in, or holds only for the recorded values, matches.
 * So it runs beside the original on other floats, and then on other integers. */
#include "replay/workbench/mirror.h"
#include "replay/workbench/rig.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ONLY_RECORDED "it holds only for the recorded inputs"
#define ON_PERTURBED ONLY_RECORDED ": on perturbed floats"
#define GROSS_ERROR 0.5
#define FEW 8
#define WHETHER "holds for other inputs"

struct perturbation {
    struct rig *rig;
    enum clc_perturbation kind;
    size_t target; /* integers change in one operand at a time */
    bool exact;    /* a gentle round needed no tolerance */
    bool changed;
    bool ignored;   /* the edit gave the recorded outputs all the same */
    uint8_t *given; /* the latest target's bytes, and then their perturbed form */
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

static bool is_for(const struct perturbation *how, size_t target, const struct clc_type *type)
{
    bool integers = how->kind >= CLC_PERTURB_HALVING;
    for (uint32_t i = 0; i < type->member_count; i++) {
        enum clc_scalar_class class = clc_scalar_info(type->members[i].scalar)->class;
        if (integers ? class == CLC_CLASS_INTEGER && target == how->target
                     : class >= CLC_CLASS_FLOAT)
            return true;
    }
    return false;
}

static clc_status perturb_target(struct perturbation *how, size_t target)
{
    struct rig *rig = how->rig;
    clc_rig_choose_target(rig, target);
    CLC_TRY(clc_buffer_status(&rig->spans));
    if (!rig->size || !is_for(how, target, &rig->type) || has_other_meaning(rig, target))
        return clc_ok();
    free(how->given);
    if (!(rig->before = how->given = malloc(2 * rig->size)))
        return clc_no_memory();
    CLC_TRY(clc_rig_transfer(rig, false, rig->before));
    rig->junk = memcpy(rig->before + rig->size, rig->before, rig->size);
    how->changed |=
        clc_perturb(&rig->type, how->kind, (uint64_t)target << 40, rig->junk, rig->size);
    clc_rig_spare_pointers(rig);
    return clc_rig_transfer(rig, true, rig->junk);
}

static clc_status restore(struct perturbation *how, struct clc_job *job)
{
    CLC_TRY(clc_job_restore(job));
    for (size_t i = 0; i < job->view->operand_count; i++)
        CLC_TRY(perturb_target(how, i));
    return clc_ok();
}

/* The same job, with other numbers in its by-value arguments. Memory that the user gave is the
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
        if (!is_for(how, i, &type) ||
            !clc_perturb(&type, how->kind, (uint64_t)i << 40, copy, value.size))
            continue;
        items[overrides.argument_count++] = (struct clc_argument_override){i, {copy, value.size}};
        how->changed = true;
    }
    CLC_TRY(clc_job_assemble(from->choice, view, &overrides, job));
    clc_job_silence(*job);
    return clc_ok();
}

static clc_status risk(struct perturbation *how, struct clc_job *job)
{
    CLC_TRY(clc_rig_risk(how->rig, job, &how->rig->notes->perturbed[how->target][how->kind]));
    clc_job_distrust(job);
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

/* Where anything changes, runs the original, and leaves the edit ready to run. */
static clc_status begin(struct perturbation *how)
{
    CLC_TRY(prepare(how, how->rig->original, &how->original));
    CLC_TRY(prepare(how, how->rig->edit, &how->edit));
    CLC_TRY(restore(how, how->original));
    if (!how->changed)
        return clc_ok();
    CLC_TRY(risk(how, how->original));
    CLC_TRY(clc_mirror_take(&how->expected, how->original));
    return restore(how, how->edit);
}

static clc_status end(struct perturbation *how, clc_status status)
{
    clc_mirror_close(&how->expected);
    clc_job_free(how->edit);
    clc_job_free(how->original);
    clc_arena_free(&how->arena);
    free(how->given);
    return status;
}

/* Atomic sums of whole numbers are exact in any order, and those of other numbers are not. */
static clc_status ask_if_original_varies(struct perturbation *how, bool *varies)
{
    struct clc_differences own = {0};
    CLC_TRY(restore(how, how->original));
    CLC_TRY(risk(how, how->original));
    clc_status status = compare(how, &own);
    *varies = own.count;
    clc_differences_free(&own);
    return status;
}

static clc_status try_both(struct perturbation *how)
{
    struct rig *rig = how->rig;
    CLC_TRY(begin(how));
    if (!how->changed)
        return clc_ok();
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

    bool varies;
    CLC_TRY(ask_if_original_varies(how, &varies));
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
    return end(&how, try_both(&how));
}

/* Whether the edit, which has just run, gave the recorded outputs all the same. */
static clc_status ask_if_edit_ignores(struct perturbation *how)
{
    struct rig *rig = how->rig;
    struct clc_verdict verdict = {0};
    clc_rig_choose_target(rig, how->target);
    uint8_t *found = malloc(rig->size + 1);
    if (!found)
        return clc_no_memory();
    clc_status status;
    CLC_TRY_CLEANUP(clc_rig_transfer(rig, false, found));
    for (size_t at = 0; at < rig->size; at++)
        found[at] = found[at] == how->given[rig->size + at] ? how->given[at] : found[at];
    CLC_TRY_CLEANUP(clc_rig_transfer(rig, true, found));
    status = clc_job_check(how->edit, rig->comparer, &verdict);
    how->ignored = verdict.kind == CLC_VERDICT_MATCH;
cleanup:
    clc_verdict_free(&verdict);
    free(found);
    return status;
}

/* Other integers may break what the app promises the kernel: an order, distinct places, a pitch
 * that keeps rows apart. None of those is broken by both kinds. So it takes two `strikes`, or one
 * where the edit takes no notice. */
static clc_status try_integers(struct perturbation *how, unsigned *strikes)
{
    struct rig *rig = how->rig;
    struct clc_differences *differences = &rig->verdict->differences;
    bool varies;
    CLC_TRY(begin(how));
    if (!how->changed)
        return clc_ok();
    CLC_TRY(risk(how, how->edit));
    CLC_TRY(compare(how, differences));
    rig->checks |= CLC_CHECKED_PERTURBED;
    if (!differences->count)
        return clc_ok();
    /* A right edit may round a count down, and so take no notice of 1 more. */
    if (how->kind == CLC_PERTURB_HALVING ||
        rig->notes->perturbed[how->target][CLC_PERTURB_HALVING] == FATAL)
        CLC_TRY(ask_if_edit_ignores(how));
    CLC_TRY(ask_if_original_varies(how, &varies));
    *strikes += how->ignored ? 2 : !varies;
    return clc_ok();
}

/* A value that the user set is part of the edit, and a handle or an address is no number. */
static bool may_change(const struct rig *rig, size_t target)
{
    const struct clc_launch_view *view = rig->original->view;
    const struct clc_argument *argument = &view->launch.arguments[target];
    uint64_t word = 0;
    if (argument->kind != CLC_ARGUMENT_VALUE)
        return clc_argument_has_memory(argument);
    if (argument->value.size == sizeof word)
        memcpy(&word, argument->value.data, sizeof word);
    bool is_number = !clc_job_override(rig->edit, target);
    for (size_t i = 0; i < view->launch.texture_count; i++)
        is_number &= view->launch.textures[i].handle != word;
    for (size_t i = 0; i < view->operand_count - view->launch.argument_count; i++)
        is_number &= view->inner[i].argument != target;
    return is_number;
}

/* Whether an integer of this value repeats the size or the number of the work-groups, or with
 * `global` the global size. The original may need it to, and is then no reference for other values.
 */
static bool repeats_range(const struct clc_launch *launch, bool global, const struct clc_type *type,
                          struct clc_bytes value)
{
    uint64_t sizes[11] = {1, 1};
    for (uint32_t i = 0; i < launch->dimensions; i++) {
        sizes[8 + i] = global ? launch->global[i] : 0;
        if (launch->local[i] < 2)
            continue;
        sizes[0] *= sizes[2 + i] = launch->local[i];
        sizes[1] *= sizes[5 + i] = launch->global[i] / launch->local[i];
    }
    for (uint32_t i = 0; value.size >= type->size && i < type->member_count; i++) {
        const struct clc_member *member = &type->members[i];
        for (uint32_t lane = 0; !clc_member_is_float(member) && lane < member->count; lane++)
            for (size_t j = 0; j < CLC_COUNT(sizes); j++)
                if (sizes[j] > 1 && sizes[j] == clc_member_bits(member, value.data, lane))
                    return true;
    }
    return false;
}

static clc_status try_operand(struct rig *rig, size_t target)
{
    const struct clc_launch_view *view = rig->original->view;
    const uint8_t *attempts = rig->notes->perturbed[target];
    struct clc_type type;
    unsigned strikes = 0, fatal = 0;
    bool ignored = false;
    clc_argument_type(&rig->types, clc_job_reader(rig->original), view, target, &type);
    for (size_t kind = CLC_PERTURB_HALVING; kind < CLC_PERTURBATIONS && strikes < 2; kind++) {
        struct perturbation how = {rig, kind, .target = target};
        fatal += attempts[kind] == FATAL;
        if (attempts[kind] == OPEN && is_for(&how, target, &type) && may_change(rig, target))
            CLC_TRY(end(&how, try_integers(&how, &strikes)));
        ignored |= how.ignored;
    }
    const char *name = clc_launch_parameter(view, target)->name;
    const char *with = clc_message(*name ? "with other integers in argument %s (%s)"
                                         : "with other integers in argument %s%s",
                                   clc_operand(view, target).id, name);
    /* An edit that ignores a count of work-items has dropped a check of bounds. */
    if (strikes >= 2 &&
        repeats_range(&view->launch, !ignored, &type, view->launch.arguments[target].value))
        return clc_rig_give_up(
            rig, WHETHER,
            clc_message("%s it differs, but that equals the global size, or the size or the number "
                        "of the work-groups. If it always does, pin it with --set-arg",
                        with));
    if (strikes >= 2)
        return clc_rig_conclude(
            rig, CLC_VERDICT_DIFFERS,
            clc_message(ONLY_RECORDED ": %s, it differs from the original", with));
    if (fatal + strikes >= 2)
        return clc_rig_give_up(rig, WHETHER,
                               clc_message("%s, it or the original crashes or hangs", with));
    return clc_rig_conclude(rig, CLC_VERDICT_MATCH, NULL);
}

clc_status clc_check_perturbed(struct rig *rig)
{
    /* Zeros that crash the original were integers, and stay in a second attempt. */
    const uint8_t *attempts = rig->notes->perturbed[0];
    enum clc_perturbation kind =
        attempts[CLC_PERTURB_GENTLY] == OPEN ? CLC_PERTURB_GENTLY : CLC_PERTURB_NONZERO;
    if (attempts[kind] != OPEN)
        return clc_rig_give_up(rig, WHETHER, "the original crashes or hangs on perturbed floats");
    CLC_TRY(try_kind(rig, kind));
    /* Only this shows a clamp that was dropped. Not every original survives it. */
    if (rig->verdict->kind == CLC_VERDICT_MATCH && rig->checks & CLC_CHECKED_PERTURBED &&
        attempts[CLC_PERTURB_WILDLY] == OPEN)
        CLC_TRY(try_kind(rig, CLC_PERTURB_WILDLY));
    /* Crashes are common here, so it needs a worker. */
    for (size_t i = 0; i < rig->original->view->operand_count && getpid() != rig->notes->caller &&
                       rig->verdict->kind == CLC_VERDICT_MATCH;
         i++)
        CLC_TRY(try_operand(rig, i));
    return clc_ok();
}
