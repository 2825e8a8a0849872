#include "tests/apps/support/observe.h"

#include <ctype.h>
#include <unistd.h>

_Thread_local unsigned char observed[1024];
_Thread_local size_t observed_size;

void observe_answer(const char *question, cl_int status)
{
    printf("%s: status %d", question, status);
    if (status == CL_SUCCESS) {
        printf(", %zu bytes ", observed_size);
        for (size_t i = 0; i < observed_size; i++)
            printf(isprint(observed[i]) ? "%c" : "\\%d", observed[i]);
    }
    putchar('\n');
    observed_size = 0;
}

void observe_created(const char *call, const void *object)
{
    printf("%s: status %d, %s\n", call, app_status, object ? "an object" : "NULL");
}

bool observe_wait(const _Atomic int *flag, int value)
{
    for (int i = 0; i < 30000 && *flag < value; i++)
        usleep(1000);
    return *flag >= value;
}
