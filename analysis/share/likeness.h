/* Tells whether two goldens are of equal runs although their bytes differ. One thread at a time. */
#ifndef CLC_ANALYSIS_SHARE_LIKENESS_H
#define CLC_ANALYSIS_SHARE_LIKENESS_H

#include <stdbool.h>

/* True where the golden at `newer` says nothing that the one at `older` does not: its threads or
 * processes came in another order, or it has a cached binary where the other has the source. */
bool clc_golden_adds_nothing(const char *older, const char *newer);

#endif
