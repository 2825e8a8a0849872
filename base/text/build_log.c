#include "base/text/build_log.h"

#include <string.h>

#define MAX_QUOTED_LOG 300

clc_status clc_build_log_failure(const char *log, const char *what)
{
    const char *line = strstr(log, "error");
    if (!line)
        line = log + strspn(log, "\n");
    while (line > log && line[-1] != '\n')
        line--;
    size_t length = strcspn(line, "\n");
    return clc_fail(CLC_RUNTIME, "%s: %.*s", what,
                    (int)(length < MAX_QUOTED_LOG ? length : MAX_QUOTED_LOG), line);
}
