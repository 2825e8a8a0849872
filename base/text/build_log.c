#include "base/text/build_log.h"

#include <string.h>

#define MAX_QUOTED_LOG 300

const char *clc_build_log_error(const char *log)
{
    log += strspn(log, " \t\r\n");
    const char *line = strcasestr(log, "error:");
    if (!line && !(line = strcasestr(log, "error ")))
        line = log;
    while (line > log && line[-1] != '\n')
        line--;
    size_t length = strcspn(line, "\r\n");
    return clc_message("%.*s", (int)(length < MAX_QUOTED_LOG ? length : MAX_QUOTED_LOG), line);
}

clc_status clc_build_log_failure(const char *log, const char *what)
{
    return clc_fail(CLC_RUNTIME, "%s: %s", what, clc_build_log_error(log));
}
