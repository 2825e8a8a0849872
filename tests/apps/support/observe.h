/* For programs that print what they see of OpenCL, to be compared with and without capture.
 * Nothing that they print may depend on an address or on timing. */
#ifndef CLC_TESTS_APPS_OBSERVE_H
#define CLC_TESTS_APPS_OBSERVE_H

#include "tests/apps/support/app.h"

/* Prints an integer expression and its value. */
#define SHOW(expression) printf("%s: %lld\n", #expression, (long long)(expression))
/* Prints the status of a call that returns an object, and whether there was one. */
#define SHOW_CREATE(function, ...)                                                                 \
    observe_created(#function "(" #__VA_ARGS__ ")", function(__VA_ARGS__, &app_status))
/* Prints a query's status, size and bytes: QUERY(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS). */
#define QUERY(function, ...)                                                                       \
    observe_answer(#__VA_ARGS__, function(__VA_ARGS__, sizeof observed, observed, &observed_size))

extern _Thread_local unsigned char observed[1024];
extern _Thread_local size_t observed_size;
void observe_answer(const char *question, cl_int status);
void observe_created(const char *call, const void *object);

/* True once `*flag` is at least `value`, and false if that takes half a minute. */
bool observe_wait(const _Atomic int *flag, int value);

#endif
