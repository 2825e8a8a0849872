/* What a compiler's log says in one line. Any thread. */
#ifndef CLC_BASE_TEXT_BUILD_LOG_H
#define CLC_BASE_TEXT_BUILD_LOG_H

#include "base/status.h"

/* The first line that names an error, or else the first that says anything. It lasts as a status
 * message does. */
const char *clc_build_log_error(const char *log);
/* Fails with `what` and that line. */
CLC_CHECKED clc_status clc_build_log_failure(const char *log, const char *what);

#endif
