/* The kernels that --replace puts in the place of the app's. A backend builds and launches them,
 * with calls that are recorded as the app's are. Any thread may call these functions. */
#ifndef CLC_CAPTURE_LAUNCH_REPLACE_H
#define CLC_CAPTURE_LAUNCH_REPLACE_H

#include "base/source/replacement.h"
#include "capture/calls/call.h"

/* The first that names this kernel of the program with this fingerprint, or NULL. It lasts.
 * `symbol` may be NULL. One that names no program is for the first that it meets. */
const struct clc_replacement *replacement_for(const char *name, const char *symbol,
                                              uint32_t program);
/* Fails where a file that names no program points to other numbers than that program's kernel.
 * Types are spelled as in OpenCL C; NULL is an unknown one. */
CLC_CHECKED clc_status replacement_check_pointer(const struct clc_replacement *replacement,
                                                 uint32_t program, size_t index, const char *own,
                                                 const char *substitute);
/* clc_replacement_resize(), which tells the user where it fails. */
bool replacement_resize(const struct clc_replacement *replacement, const char *name,
                        uint32_t dimensions, uint64_t global[3], uint64_t local[3]);
/* Says why the app's own kernel runs, once for each reason. */
void replacement_fail(const struct clc_replacement *replacement, const char *name,
                      clc_status status, const char *log);
/* Gives `launch` the changed copy of a call, and if the driver refuses that, the call itself.
 * Returns whether the copy ran. */
bool replacement_launch(const struct backend *backend, const struct clc_replacement *replacement,
                        const char *name, struct api_call *call, struct api_call *changed,
                        hook *launch);
/* Calls a function of the driver from inside a hook, as the app would. */
uint64_t replacement_call(const struct backend *backend, const struct clc_api_function *function,
                          any_function real, const uint64_t *slots);

#endif
