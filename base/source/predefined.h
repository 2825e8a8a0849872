/* What can be known of a runtime's own macros without asking it. Any thread. */
#ifndef CLC_BASE_SOURCE_PREDEFINED_H
#define CLC_BASE_SOURCE_PREDEFINED_H

#include "base/source/macros.h"

/* For the word that starts `name`. `extensions` are the device's, or NULL for any device. */
enum clc_truth clc_is_predefined(const char *name, const char *options, const char *extensions);

#endif
