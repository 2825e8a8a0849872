/* Gives our code the room that a thread or coroutine of the app may lack. Exceptions, cancellation
 * and call paths pass through a change of stacks. Any thread may call these functions. */
#ifndef CLC_CAPTURE_STACK_H
#define CLC_CAPTURE_STACK_H

#include <stdbool.h>
#include <stdint.h>

/* Calls `run`, on a stack of ours unless this one is known to have room. It leaves errno to `run`.
 */
void stack_run(void (*run)(void *), void *argument);
/* Whether these bytes are in the part of the thread's own stack that is in use. */
bool stack_holds(uintptr_t first, uintptr_t last);

#endif
