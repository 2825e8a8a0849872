/* What the test programs share. Whatever fails ends the program with status 1 and a message.
 * The caller owns every object that it gets; a program need not release them. */
#ifndef CLC_TESTS_APPS_APP_H
#define CLC_TESTS_APPS_APP_H

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define EXPECT(condition) ((condition) ? (void)0 : app_fail(#condition, 0, __FILE__, __LINE__))
/* For a call that returns its status. */
#define CHECK(call) app_check((call), #call, __FILE__, __LINE__)
/* For a call that returns an object: CREATE(clCreateKernel, program, "name"). */
#define CREATE(function, ...)                                                                      \
    app_created(function(__VA_ARGS__, &app_status), #function, __FILE__, __LINE__)
/* Sets an argument from a variable: ARG(kernel, 0, buffer). */
#define ARG(kernel, index, variable)                                                               \
    CHECK(clSetKernelArg((kernel), (index), sizeof(variable), &(variable)))

extern _Thread_local cl_int app_status;
_Noreturn void app_fail(const char *what, cl_int status, const char *file, int line);
void app_check(cl_int status, const char *what, const char *file, int line);
void *app_created(void *object, const char *what, const char *file, int line);

struct app {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order, without profiling */
};

/* The first device of the first platform, or of the one given. */
struct app app_open(void);
struct app app_open_platform(cl_platform_id platform);
void app_close(struct app *app);
cl_command_queue app_queue(const struct app *app, cl_command_queue_properties properties);
bool app_has_extension(const struct app *app, const char *name);
void *app_extension(const struct app *app, const char *function);

cl_program app_program(const struct app *app, const char *source, const char *options);
cl_kernel app_kernel(const struct app *app, const char *source, const char *name);
/* Prints the build log and fails unless `status`, of a build, is CL_SUCCESS. */
void app_check_build(const struct app *app, cl_program program, cl_int status);

/* A read-write buffer that starts as a copy of `data`, or as zeros where that is NULL. */
cl_mem app_buffer(const struct app *app, size_t size, const void *data);
void app_read(const struct app *app, cl_mem buffer, size_t size, void *data);
/* Enqueues `count` work-items in groups of one, and does not wait. PoCL compiles a kernel again
 * for each group size, so one size keeps the tests quick. */
void app_launch(const struct app *app, cl_kernel kernel, size_t count);
/* How many launches there were. A program that enqueues a kernel itself adds to it. */
extern _Atomic int app_launches;

/* A kernel that most programs can share, and so find in PoCL's cache:
 *     kernel void scale_add(global int *out, global const int *in, int factor)
 *         out[i] += in[i] * factor */
extern const char app_scale_add_source[];
cl_kernel app_scale_add(const struct app *app);
void app_scale_add_args(cl_kernel kernel, cl_mem out, cl_mem in, cl_int factor);

/* A buffer of `count` ints: first, first + step, ... And the check that a buffer holds them. */
cl_mem app_ramp(const struct app *app, size_t count, cl_int first, cl_int step);
void app_expect_ramp(const struct app *app, cl_mem buffer, size_t count, cl_int first, cl_int step);

#endif
