/* Apart from app.c, so that a program can use the checks without linking OpenCL. */
#include "tests/apps/support/app.h"

_Thread_local cl_int app_status;

void app_fail(const char *what, cl_int status, const char *file, int line)
{
    fprintf(stderr, "%s:%d: failed: %s (status %d)\n", file, line, what, status);
    exit(1);
}

void app_check(cl_int status, const char *what, const char *file, int line)
{
    if (status != CL_SUCCESS)
        app_fail(what, status, file, line);
}

void *app_created(void *object, const char *what, const char *file, int line)
{
    if (app_status != CL_SUCCESS || !object)
        app_fail(what, app_status, file, line);
    return object;
}
