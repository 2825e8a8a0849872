#include "analysis/waste/detectors.h"

#include "analysis/common/mix.h"

enum {
    MOST_RECIPES = 100000
};

/* A launch that keeps state outside its memory may have had an effect that we do not see. */
static bool had_no_effect(const struct clc_launch_view *view)
{
    return view->has_inputs && view->memory_count && !view->launch.stateful && !view->caveat &&
           !*view->launch.reason && clc_launch_changed_nothing(view);
}

static uint64_t recipe_of(const struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    uint64_t hash = CLC_MIX(clc_mix_text(0, view->kernel.name), view->kernel.build);
    hash = CLC_MIX(CLC_MIX(hash, launch->offset), launch->global);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        uint64_t place[] = {argument->allocation, argument->offset, argument->size};
        hash = clc_mix(CLC_MIX(hash, place), argument->value.data, argument->value.size);
    }
    return hash;
}

/* New memory often holds by chance what a kernel sets it to, and a capture cannot tell which bytes
 * a kernel wrote. Only a launch that repeats an earlier one is surely not their first writer. */
static bool may_initialise(struct clc_dictionary *recipes, const struct clc_launch_view *view)
{
    bool unwritten = false;
    for (size_t i = 0; i < view->memory_count; i++)
        unwritten |= view->memory[i].before.unwritten_count > 0;
    if (!unwritten)
        return false;
    uint64_t recipe = recipe_of(view);
    if (clc_dictionary_find(recipes, &recipe, sizeof recipe))
        return false;
    if (recipes->count < MOST_RECIPES)
        clc_dictionary_add(recipes, &recipe, sizeof recipe);
    return true;
}

void launches_check(struct clc_dictionary *recipes, struct waste *waste,
                    const struct clc_launch_view *view)
{
    if (may_initialise(recipes, view) || !had_no_effect(view) ||
        !timeline_selects(waste->timeline, view))
        return;
    struct finding occurrence = {FINDING_NO_EFFECT,
                                 names_readable(waste->timeline->names, view->kernel.name),
                                 .call = view->launch.call, .launch = view->launch.id};
    clc_launch_duration(view, &occurrence.ns);
    waste_report(waste, occurrence);
}
