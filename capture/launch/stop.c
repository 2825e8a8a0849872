#include "capture/launch/stop.h"

#include "capture/memory/allocation.h"
#include "format/record/long_run.h"

#include <inttypes.h>
#include <stdlib.h>

#define STOPPED "--stop-on had ended the saving of memory"

static const char *const names[] = {[SPECIAL_NAN] = "a NaN", [SPECIAL_INF] = "an Inf"};

static PER_PROCESS _Atomic uint64_t last_saved; /* plus 1 */
static PER_PROCESS atomic_bool told_untyped, told_given;

/* A device makes other NaNs than the one that a program spells, so ones in an index do not count.
 */
static bool is_among_values(const struct clc_launch *launch, const struct specials *specials,
                            uint64_t bits)
{
    uint64_t magnitude = bits & specials->magnitude;
    bool is_spelled = magnitude == specials->inf ||
                      bits == (specials->inf | (specials->inf & -specials->inf) >> 1);
    for (size_t i = 0; i < launch->argument_count; i++) {
        struct clc_bytes value = launch->arguments[i].value;
        for (size_t at = 0; at + specials->size <= value.size; at += specials->size)
            if ((is_spelled || value.size == specials->size) &&
                specials_bits(specials, value.data + at) == bits)
                return true;
    }
    return false;
}

static bool is_new(const struct outcome *outcome, const struct array *array)
{
    const struct clc_version *input = &outcome->inputs[array->memory];
    return array->fresh ||
           (clc_content_equal(&input->first, &input->content) &&
            clc_spans_fill(input->unwritten, input->unwritten_count, array->span.offset,
                           array->span.size, NULL, 0) == array->span.size);
}

static bool is_constant(const struct outcome *outcome, const struct census *census,
                        const struct array *array, enum special kind)
{
    const struct special_census *own = &census->of[kind];
    struct specials specials = specials_of(array->type);
    bool is_alone = true;
    for (const struct array *other = outcome->arrays;
         other < outcome->arrays + outcome->array_count; other++)
        is_alone &= other == array || !other->type->exponent_bits;
    return !own->mixed && (is_among_values(&outcome->launch->record, &specials, own->bits) ||
                           (is_alone && own->written == array->span.size / specials.size &&
                            is_new(outcome, array)));
}

/* One that it overwrote was only an output's old value, unless it works in place. */
static const struct array *find_source(const struct outcome *outcome, const struct census *censuses,
                                       enum special kind)
{
    bool has_input = false;
    for (size_t i = 0; i < outcome->array_count; i++)
        has_input |= outcome->arrays[i].type->exponent_bits && !censuses[i].changed;
    for (size_t i = 0; i < outcome->array_count; i++)
        if (censuses[i].of[kind].held && (!censuses[i].of[kind].cleared || !has_input))
            return &outcome->arrays[i];
    return NULL;
}

static const char *name_of(const struct array *array, const struct launch *launch)
{
    bool is_inner = launch->record.arguments[array->argument].kind == CLC_ARGUMENT_VALUE;
    return is_inner ? clc_message("%" PRIu32 "+%" PRIu32, array->argument, array->position)
                    : clc_message("%" PRIu32, array->argument);
}

static void stop(const struct launch *launch, const struct array *array, enum special kind,
                 uint64_t index)
{
    const struct clc_launch *record = &launch->record;
    uint64_t none = 0;
    if (!atomic_compare_exchange_strong(&last_saved, &none, record->id + 1))
        return;
    recorder_write(CLC_RECORD_STOP, &(struct clc_stop_point){.launch = record->id,
                                                             .call = record->call,
                                                             .value = 1u << kind,
                                                             .argument = array->argument,
                                                             .position = array->position,
                                                             .index = index});
    recorder_end_saving(STOPPED);
    struct clc_buffer origin = {0};
    if (!clc_launch_print_origin(record, &origin))
        clc_buffer_printf(&origin, "%.100s", launch->name);
    recorder_say("launch %" PRIu64 " (%s) made %s in argument %s; the app runs on, and no more "
                 "memory is saved",
                 record->id, clc_buffer_text(&origin), names[kind], name_of(array, launch));
    clc_buffer_free(&origin);
}

static clc_status judge(const struct outcome *outcome, struct census *censuses, enum special kind,
                        bool *has_inputs)
{
    const struct launch *launch = outcome->launch;
    size_t i = 0;
    while (i < outcome->array_count &&
           (!censuses[i].of[kind].written ||
            is_constant(outcome, &censuses[i], &outcome->arrays[i], kind)))
        i++;
    if (i == outcome->array_count)
        return clc_ok();
    if (!*has_inputs)
        CLC_TRY(census_take_inputs(outcome, censuses));
    *has_inputs = true;
    enum special given = find_source(outcome, censuses, kind) ? kind : SPECIAL_NAN;
    const struct array *source = find_source(outcome, censuses, given);
    if (!source)
        stop(launch, &outcome->arrays[i], kind, censuses[i].of[kind].first);
    else if (!atomic_exchange(&told_given, true))
        recorder_say("launch %" PRIu64 " (%.100s) wrote %s, but was given %s %s argument %s, so "
                     "--stop-on cannot tell whether it made one, and goes on",
                     launch->record.id, launch->name, names[kind], names[given],
                     source->endless ? "in or after" : "in", name_of(source, launch));
    return clc_ok();
}

static void tell_untyped(const struct launch *launch)
{
    if (atomic_exchange(&told_untyped, true))
        return;
    recorder_say("--stop-on cannot check all that launch %" PRIu64 " (%.100s) wrote, nor later "
                 "ones like it: that memory has no known type%s",
                 launch->record.id, launch->name,
                 launch->record.label_count ? "" : ". --python or clcapture_label() gives types");
    recorder_note(CLC_NOTE_INFO,
                  "--stop-on did not check memory of no known type, first in launch %" PRIu64,
                  launch->record.id);
}

static void check(const struct outcome *outcome)
{
    struct census *censuses = track_alloc(outcome->array_count, sizeof *censuses);
    bool wrote_untyped = false, has_inputs = false;
    if (!censuses)
        return;
    clc_status status =
        census_take_outputs(outcome, censuses, told_untyped ? NULL : &wrote_untyped);
    if (wrote_untyped)
        tell_untyped(outcome->launch);
    for (enum special kind = SPECIAL_NAN; !clc_failed(status) && kind < SPECIAL_NONE; kind++)
        if (recorder_settings()->stop_on >> kind & 1)
            status = judge(outcome, censuses, kind, &has_inputs);
    recorder_fail(status);
    free(censuses);
}

struct outcome *stop_begin(struct launch *launch)
{
    if (!recorder_settings()->stop_on)
        return NULL;
    struct outcome *outcome = clc_arena_array(&launch->arena, 1, sizeof *outcome);
    struct clc_version *versions =
        clc_arena_array(&launch->arena, 2 * launch->reach_count, sizeof *versions);
    if ((launch->memory.failed |= !outcome || !versions))
        return NULL;
    *outcome =
        (struct outcome){launch, .inputs = versions, .outputs = versions + launch->reach_count};
    outcome->array_count = launch_arrays(launch, &outcome->arrays);
    return outcome;
}

void stop_see(struct outcome *outcome, enum clc_kind kind, struct clc_snapshot *snapshot)
{
    const struct launch *launch = outcome->launch;
    if (last_saved && launch->record.id >= last_saved) {
        snapshot->reason = STOPPED;
        snapshot->version_count = 0;
    }
    struct clc_version *versions = kind == CLC_RECORD_INPUTS ? outcome->inputs : outcome->outputs;
    for (size_t i = 0, taken = 0; i < launch->reach_count && taken < snapshot->version_count; i++)
        if (snapshot->versions[taken].allocation == launch->reach[i]->record.id)
            versions[i] = snapshot->versions[taken++];
    if (kind == CLC_RECORD_INPUTS)
        outcome->has_inputs = !snapshot->reason;
    else if (outcome->has_inputs && !snapshot->reason)
        check(outcome);
}
