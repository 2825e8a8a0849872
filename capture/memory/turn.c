#include "capture/memory/turn.h"

static PER_PROCESS unsigned callbacks; /* locked */
static PER_PROCESS atomic_uint overdue;
static atomic_bool unseen_commands, unseen_waits;

static bool may_wait_for_device(const struct context *context)
{
    return !context->obstacles && !callbacks && !overdue && !unseen_waits && !call_in_callback();
}

/* A turn that ends wakes one thread, and each that wakes and does not take it wakes the next. */
static void pass_on(struct context *context)
{
    if (context->turn == TURN_FREE)
        pthread_cond_signal(&context->turn_is_free);
}

/* A waiting turn began with no obstacle, and new ones wait for it, so only a callback can hold it
 * up. */
static void wait_for_turn(struct context *context)
{
    while (context->turn != TURN_FREE && !call_in_callback() &&
           (context->turn == TURN_BRIEF || !callbacks))
        state_wait_on(&context->turn_is_free);
}

enum turn turn_take(struct context *context, bool wants_to_wait)
{
    uint64_t deadline = recorder_now() + PATIENCE_NS;
    state_lock();
    /* A writer may be in a blocking call behind a kernel that hangs. */
    while (wants_to_wait && may_wait_for_device(context) &&
           (context->turn != TURN_FREE || context->writers)) {
        if (context->turn != TURN_FREE) {
            state_wait_on(&context->turn_is_free);
            deadline = recorder_now() + PATIENCE_NS;
        } else {
            pass_on(context);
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
    pass_on(context);
    state_unlock();
}

void turn_begin_write(struct context *context)
{
    state_lock();
    wait_for_turn(context);
    pass_on(context);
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
    pass_on(context);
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
    for (struct context *context = callbacks ? NULL : context_first(); context;
         context = context->next)
        pthread_cond_broadcast(&context->turn_is_free);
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

bool turn_sees_all_commands(void)
{
    return !unseen_commands;
}

void turn_lose_sight(void)
{
    unseen_commands = true;
}

void turn_lose_sight_of_waits(void)
{
    unseen_waits = true;
}
