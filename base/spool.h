/* Text that is held back in a temporary file, because what goes before it is known only later. */
#ifndef CLC_BASE_SPOOL_H
#define CLC_BASE_SPOOL_H

#include "base/status.h"

#include <stdio.h>

/* The file has no name, lies in $TMPDIR, and is gone after fclose(). */
CLC_CHECKED clc_status clc_spool_open(FILE **spool);
/* Writes all that the spool holds to `out`, where a write error stays. */
CLC_CHECKED clc_status clc_spool_copy(FILE *spool, FILE *out);

#endif
