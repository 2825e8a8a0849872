/* Reads numbers the same way whatever locale the process has chosen. Any thread. */
#ifndef CLC_BASE_NUMBER_H
#define CLC_BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Each reads the number at the front of `*text` and moves past it. False: none, or too large. */
bool clc_take_decimal(const char **text, uint64_t *number);
bool clc_take_double(const char **text, double *number);

#endif
