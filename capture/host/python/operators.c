/* The operators that each thread is inside, and what the engine is told of them at a launch. */
#include "capture/host/python/python.h"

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

static struct running *outermost(void)
{
    return (struct running *)(void *)activity.operators.data;
}

static size_t depth(void)
{
    return activity.operators.size / sizeof(struct running);
}

void operator_begin(const struct running *given)
{
    if (!activity.operators.data)
        pthread_setspecific(activity_key, &activity);
    struct running running = *given;
    running.began = recorder_launch_count() + 1;
    running.first_operand = activity.operands.size / sizeof(struct array);
    running.place = running.is_backward_step ? place_find() : NULL;
    clc_buffer_append(&activity.operators, &running, sizeof running);
}

void operator_add_operand(const struct array *array)
{
    if (!activity.operators.failed)
        clc_buffer_append(&activity.operands, array, sizeof *array);
}

void operator_end(const void *key)
{
    for (size_t i = depth(); i--;)
        if (outermost()[i].key == key) {
            activity.operands.size = outermost()[i].first_operand * sizeof(struct array);
            activity.operators.size = i * sizeof(struct running);
            return;
        }
}

void operator_set_forward(const struct place *place)
{
    activity.forward = place;
}

/* CuPy calls the kernel of cupy.sqrt "cupy_sqrt__float32_float32". */
static const char *operation_in_name(struct launch *launch)
{
    static const char prefix[] = "cupy_";
    if (strncmp(launch->name, prefix, strlen(prefix)) != 0)
        return NULL;
    const char *name = launch->name + strlen(prefix), *types = strstr(name, "__");
    return clc_arena_printf(&launch->arena, "cupy.%.*s",
                            (int)(types ? (size_t)(types - name) : strlen(name)), name);
}

static void find_origin(struct launch *launch, struct origin *origin)
{
    const struct place *place = place_find();
    const struct running *inner = depth() ? &outermost()[depth() - 1] : NULL, *step = NULL;
    for (size_t i = 0; i < depth(); i++)
        if (outermost()[i].is_backward_step)
            step = &outermost()[i];
    /* Unless the app has its own code for it, a step belongs to the line of the forward pass. */
    if (step && activity.forward && (!place || !place->is_own || place == step->place))
        place = activity.forward;
    if (place)
        *origin = (struct origin){place->operation, place->line, .stack = place->stack};
    if (inner) {
        origin->operation =
            step && step != inner
                ? clc_arena_printf(&launch->arena, "%s in %s", inner->name, step->name)
                : clc_arena_copy(&launch->arena, inner->name, strlen(inner->name));
        origin->operand_count =
            activity.operands.size / sizeof(struct array) - inner->first_operand;
        if (origin->operand_count)
            origin->operands =
                (struct array *)(void *)activity.operands.data + inner->first_operand;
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
