#include "capture/backends/opencl/commands/turn.h"

#include <string.h>

static unsigned callbacks; /* locked */
static atomic_uint overdue;
static atomic_bool unseen_commands, unseen_waits;

static bool may_wait_for_device(const struct context *context)
{
    return !context->obstacles && !callbacks && !overdue && !unseen_waits && !track_in_callback();
}

/* A waiting turn began with no obstacle, and new ones wait for it, so only a callback can hold it
 * up. */
static void wait_for_turn(const struct context *context)
{
    while (context->turn != TURN_FREE && !track_in_callback() &&
           (context->turn == TURN_BRIEF || !callbacks))
        state_wait();
}

enum turn turn_take(struct context *context, bool wants_to_wait)
{
    uint64_t deadline = recorder_now() + PATIENCE_NS;
    state_lock();
    /* A writer may be in a blocking call behind a kernel that hangs. */
    while (wants_to_wait && may_wait_for_device(context) &&
           (context->turn != TURN_FREE || context->writers)) {
        if (context->turn != TURN_FREE) {
            state_wait();
            deadline = recorder_now() + PATIENCE_NS;
        } else {
            wants_to_wait = state_wait_until(deadline) || !context->writers;
        }
    }
    enum turn turn = wants_to_wait && may_wait_for_device(context) ? TURN_WAITING : TURN_BRIEF;
    wait_for_turn(context);
    if (context->turn == TURN_FREE)
        context->turn = turn;
    else
        turn = TURN_FREE;
    state_unlock();
    return turn;
}

void turn_give_back(struct context *context, enum turn turn)
{
    if (turn == TURN_FREE)
        return;
    state_lock();
    context->turn = TURN_FREE;
    state_changed();
    state_unlock();
}

void turn_begin_write(struct context *context)
{
    state_lock();
    wait_for_turn(context);
    context->writers++;
    state_unlock();
}

void turn_end_write(struct context *context)
{
    state_lock();
    if (--context->writers == 0)
        state_changed();
    state_unlock();
}

void turn_add_obstacle(struct context *context)
{
    state_lock();
    context->obstacles++;
    state_changed();
    wait_for_turn(context);
    state_unlock();
}

void turn_remove_obstacle(struct context *context)
{
    state_lock();
    context->obstacles--;
    state_unlock();
}

void turn_count_callbacks(int step)
{
    state_lock();
    callbacks += (unsigned)step;
    state_changed();
    state_unlock();
}

void turn_count_overdue(int step)
{
    overdue += (unsigned)step;
}

bool turn_has_overdue(void)
{
    return overdue;
}

bool turn_is_calm(const struct context *context)
{
    state_lock();
    bool calm = may_wait_for_device(context);
    state_unlock();
    return calm;
}

static void forget_parents_overdue(void)
{
    overdue = 0;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parents_overdue);
}

bool turn_sees_all_commands(void)
{
    return !unseen_commands;
}

void turn_lose_sight(void)
{
    unseen_commands = true;
}

void hook_extension_address(struct api_call *call)
{
    call_forward(call);
    const char *name = call_pointer(call, "func_name");
    if (!call->result || !name || !strstr(name, "Enqueue") || clc_api_find(name))
        return;
    turn_lose_sight();
    if (strstr(name, "Wait"))
        unseen_waits = true;
}
