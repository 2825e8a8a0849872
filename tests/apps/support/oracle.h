/* Tells a test what the host computed for a launch's output, so that the test can hold a replay
 * against values that never went through a capture. Each claim is a line on stdout:
 * `output LAUNCH ARGUMENT HEX`, for the first bytes of that argument after that launch. */
#ifndef CLC_TESTS_APPS_ORACLE_H
#define CLC_TESTS_APPS_ORACLE_H

#include "tests/apps/support/app.h"

void oracle_claim(int launch, int argument, const void *expected, size_t size);
void oracle_claim_ramp(int launch, int argument, size_t count, cl_int first, cl_int step);

/* These claim an output of the latest launch, and check that the device gave it. */
void oracle_memory(int argument, const void *actual, const void *expected, size_t size);
void oracle_buffer(const struct app *app, int argument, cl_mem buffer, const void *expected,
                   size_t size);
void oracle_ramp(const struct app *app, int argument, cl_mem buffer, size_t count, cl_int first,
                 cl_int step);
/* ORACLE_INTS(&app, 0, buffer, 1, 2, 3) */
#define ORACLE_INTS(app, argument, buffer, ...)                                                    \
    oracle_buffer((app), (argument), (buffer), (cl_int[]){__VA_ARGS__},                            \
                  sizeof((cl_int[]){__VA_ARGS__}))

/* Runs a kernel whose only argument is a `global int *`, which must write `expected` there. */
void oracle_run(const struct app *app, cl_program program, const char *name, cl_int expected);
/* Runs scale_add from `in`, whose first `count` ints must be `expected`, into a new buffer. */
void oracle_observe(const struct app *app, cl_kernel scale_add, cl_mem in, const cl_int *expected,
                    size_t count);

#endif
