/* What a compiler's log says in one line. Any thread. */
#ifndef CLC_BASE_TEXT_BUILD_LOG_H
#define CLC_BASE_TEXT_BUILD_LOG_H

#include "base/status.h"

/* Fails with `what` and the first line that names an error, or else the first that is not empty. */
CLC_CHECKED clc_status clc_build_log_failure(const char *log, const char *what);

#endif
