#include "analysis/waste/detectors.h"

#include <string.h>

enum {
    MOST_RECIPES = 100000
};

/* A launch that keeps state outside its memory may have had an effect that we do not see. */
static bool had_no_effect(const struct clc_launch_view *view)
{
    return view->has_inputs && view->memory_count && !view->launch.stateful && !view->caveat &&
           !*view->launch.reason && clc_launch_changed_nothing(view);
}

static struct clc_hash recipe_of(const struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    struct clc_buffer recipe = {0};
    clc_buffer_append(&recipe, view->kernel.name, strlen(view->kernel.name) + 1);
    clc_buffer_append(&recipe, &view->kernel.build, sizeof view->kernel.build);
    clc_buffer_append(&recipe, launch->offset, sizeof launch->offset);
    clc_buffer_append(&recipe, launch->global, sizeof launch->global);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        uint64_t place[] = {argument->allocation, argument->offset, argument->size};
        clc_buffer_append(&recipe, place, sizeof place);
        clc_buffer_append(&recipe, argument->value.data, argument->value.size);
    }
    struct clc_hash hash = clc_hash_bytes(recipe.data, recipe.size);
    clc_buffer_free(&recipe);
    return hash;
}

/* New memory often holds by chance what a kernel sets it to, and a capture cannot tell which bytes
 * a kernel wrote. Only a launch that repeats an earlier one is surely not their first writer. */
static bool may_initialise(struct launches *launches, const struct clc_launch_view *view)
{
    bool unwritten = false;
    for (size_t i = 0; i < view->memory_count; i++)
        unwritten |= view->memory[i].before.unwritten_count > 0;
    if (!unwritten)
        return false;
    struct clc_hash recipe = recipe_of(view);
    if (clc_dictionary_find(&launches->recipes, &recipe, sizeof recipe))
        return false;
    if (launches->recipes.count < MOST_RECIPES)
        clc_dictionary_add(&launches->recipes, &recipe, sizeof recipe);
    return true;
}

void launches_check(struct launches *launches, struct waste *waste,
                    const struct clc_launch_view *view)
{
    if (may_initialise(launches, view) || !had_no_effect(view) ||
        !timeline_selects(waste->timeline, view))
        return;
    struct finding occurrence = {FINDING_NO_EFFECT,
                                 names_readable(waste->timeline->names, view->kernel.name),
                                 .call = view->launch.call, .launch = view->launch.id};
    clc_launch_duration(view, &occurrence.ns);
    waste_report(waste, occurrence);
}

void launches_free(struct launches *launches)
{
    clc_dictionary_free(&launches->recipes);
}
