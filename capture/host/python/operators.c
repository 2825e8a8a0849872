/* The operators that each thread is inside, and what the engine is told of them at a launch. */
#include "capture/host/python/python.h"

#include "base/text/words.h"
#include "capture/core/stack.h"

static _Thread_local struct activity {
    struct clc_buffer operators, operands;
    const struct place *forward;
} activity;

static pthread_key_t activity_key;

static void free_activity(void *argument)
{
    struct activity *own = argument;
    clc_buffer_free(&own->operators);
    clc_buffer_free(&own->operands);
}

static struct running *outermost(const struct activity *own)
{
    return (struct running *)(void *)own->operators.data;
}

static size_t depth(const struct activity *own)
{
    return own->operators.size / sizeof(struct running);
}

void operator_begin(const struct running *given)
{
    struct activity *own = THREAD_OWN(activity);
    if (!own->operators.data)
        pthread_setspecific(activity_key, own);
    struct running running = *given;
    running.began = recorder_launch_count() + 1;
    running.first_operand = own->operands.size / sizeof(struct array);
    running.place = running.is_backward_step ? place_find() : NULL;
    clc_buffer_append(&own->operators, &running, sizeof running);
}

void operator_add_operand(const struct array *array)
{
    struct activity *own = THREAD_OWN(activity);
    if (!own->operators.failed)
        clc_buffer_append(&own->operands, array, sizeof *array);
}

void operator_end(const void *key)
{
    struct activity *own = THREAD_OWN(activity);
    for (size_t i = depth(own); i--;)
        if (outermost(own)[i].key == key) {
            own->operands.size = outermost(own)[i].first_operand * sizeof(struct array);
            own->operators.size = i * sizeof(struct running);
            return;
        }
}

static const struct running *backward_step(const struct activity *own)
{
    for (size_t i = depth(own); i--;)
        if (outermost(own)[i].is_backward_step)
            return &outermost(own)[i];
    return NULL;
}

const struct place *operator_place(void)
{
    struct activity *own = THREAD_OWN(activity);
    struct running *first = NULL;
    for (size_t i = depth(own); i-- && outermost(own)[i].is_closed;)
        first = &outermost(own)[i];
    if (first && !first->place)
        first->place = place_find();
    const struct place *place = first ? first->place : place_find();
    /* Unless the app has its own code for it, a step belongs to the line of the forward pass. */
    const struct running *step = own->forward ? backward_step(own) : NULL;
    return step && (!place || !place->is_own || place == step->place) ? own->forward : place;
}

void operator_set_forward(const struct place *place)
{
    activity.forward = place;
}

/* CuPy calls the kernel of cupy.sqrt "cupy_sqrt__float32_float32". */
static const char *operation_in_name(struct launch *launch)
{
    static const char prefix[] = "cupy_";
    if (!clc_starts_with(launch->name, prefix))
        return NULL;
    const char *name = launch->name + strlen(prefix), *types = strstr(name, "__");
    return clc_arena_printf(&launch->arena, "cupy.%.*s",
                            (int)(types ? (size_t)(types - name) : strlen(name)), name);
}

static void find_origin(struct launch *launch, struct origin *origin)
{
    struct activity *own = THREAD_OWN(activity);
    const struct place *place = operator_place();
    const struct running *inner = depth(own) ? &outermost(own)[depth(own) - 1] : NULL;
    const struct running *step = backward_step(own);
    if (place)
        *origin = (struct origin){place->operation, place->line, .stack = place->stack};
    if (inner) {
        origin->operation =
            step && step != inner
                ? clc_arena_printf(&launch->arena, "%s in %s", inner->name, step->name)
                : clc_arena_copy(&launch->arena, inner->name, strlen(inner->name));
        origin->operand_count = own->operands.size / sizeof(struct array) - inner->first_operand;
        if (origin->operand_count)
            origin->operands = (struct array *)(void *)own->operands.data + inner->first_operand;
        origin->began = inner->is_closed ? inner->began : 0;
    } else if (!origin->operation) {
        origin->operation = operation_in_name(launch);
    }
}

void clcapture_python_attach(void)
{
    if (!atomic_exchange(&launch_find_origin, find_origin))
        pthread_key_create(&activity_key, free_activity);
}
