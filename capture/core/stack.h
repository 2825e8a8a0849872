/* Gives our code the room that a thread or coroutine of the app may lack. Exceptions, cancellation
 * and call paths pass through a change of stacks. Any thread may call these functions. */
#ifndef CLC_CAPTURE_CORE_STACK_H
#define CLC_CAPTURE_CORE_STACK_H

#include "capture/core/thread.h"

/* libdw, for call paths, is the deepest of what we call, at about 200 KiB. */
#define STACK_ENOUGH (384 << 10)

/* Whether the thread is known to be on its own stack at `here`, with room for our code below. */
static inline bool stack_has_room(const struct stacks *own, uintptr_t here)
{
    return here < own->high && here > own->low + STACK_ENOUGH;
}

/* Calls `run`, on a stack of ours unless this one is known to have room. It leaves errno to `run`.
 */
void stack_run(void (*run)(void *), void *argument);
/* Whether these bytes are in the part of the thread's own stack that is in use. */
bool stack_holds(uintptr_t first, uintptr_t last);

/* Opens the definition of `static void name(void)`, whose body runs under stack_run(). It is for
 * what runs at exit, on whichever thread calls exit(). */
#define STACK_ROOMY(name)                                                                          \
    static void name##_body(void *unused);                                                         \
    static void name(void)                                                                         \
    {                                                                                              \
        stack_run(name##_body, (void *)0);                                                         \
    }                                                                                              \
    static void name##_body(__attribute__((unused)) void *unused)

#endif
