/* Functions made at run time. One is made for each target and lasts as long as the process.
 * Any thread may call these functions. */
#ifndef CLC_CAPTURE_CALLS_CLOSURES_H
#define CLC_CAPTURE_CALLS_CLOSURES_H

#include "capture/calls/call.h"

/* A function that intercepts `function` on its way to `real`, or NULL. */
any_function closure_for_extension(const struct backend *backend,
                                   const struct clc_api_function *function, any_function real);

/* A function that runs the app's `callback`, with its own user data, so that the calls that it
 * makes are recorded even while its thread is inside the driver. Failing that, `callback`. */
any_function closure_for_callback(any_function callback);

/* A function of four words, which runs `handler` with them and `context`. NULL: none is left. */
typedef void (*closure_handler)(const uint64_t *words, const void *context);
any_function closure_for_handler(closure_handler handler, const void *context);

/* Calls `first`, unless it is NULL, and then `target`, both under stack_run(). `target` takes at
 * most `words` integers or pointers. Where no closure can be made, returns `target`. */
any_function closure_with_room(any_function target, size_t words, any_function first);

/* For a function whose signature is not known: it may also take floats. `name` is copied. */
any_function closure_for_unknown(any_function target, const char *name,
                                 void (*on_first_use)(const char *name));

bool closure_is_ours(any_function function);

#endif
