/* Evaluates the condition of an #if, of which some parts may be unknown. Any thread. */
#ifndef CLC_BASE_SOURCE_CONDITION_H
#define CLC_BASE_SOURCE_CONDITION_H

#include "base/source/macros.h"

/* `text` has its macros expanded; `defined` says whether a name that is left in it is a macro.
 * What cannot be understood is CLC_MAYBE. */
enum clc_truth clc_condition(const char *text, enum clc_truth (*defined)(void *, const char *name),
                             void *context);

#endif
