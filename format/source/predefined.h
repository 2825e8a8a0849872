/* What can be known of a runtime's own macros without asking it. Any thread. */
#ifndef CLC_FORMAT_SOURCE_PREDEFINED_H
#define CLC_FORMAT_SOURCE_PREDEFINED_H

#include "format/source/macros.h"

/* For the word that starts `name`. `extensions` are the device's, or NULL for any device. */
enum clc_truth clc_is_predefined(const char *name, const char *options, const char *extensions);

#endif
