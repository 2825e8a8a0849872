/* Reads numbers the same way whatever locale the process has chosen. Any thread. */
#ifndef CLC_BASE_NUMBER_H
#define CLC_BASE_NUMBER_H

#include "base/status.h"

#include <stdint.h>

/* Each reads the number at the front of `*text` and moves past it. False: none, or too large. */
bool clc_take_decimal(const char **text, uint64_t *number);
bool clc_take_double(const char **text, double *number);

/* Each takes the whole text. The error says what would fit. */
CLC_CHECKED clc_status clc_parse_unsigned(const char *text, uint64_t *value); /* 42, 0x2a */
CLC_CHECKED clc_status clc_parse_real(const char *text, double *value);       /* finite */
CLC_CHECKED clc_status clc_parse_size(const char *text, uint64_t *bytes);     /* 500M, 1.5GiB */
CLC_CHECKED clc_status clc_parse_seconds(const char *text, double *seconds);  /* 2, 1.5s, 20ms */

#endif
