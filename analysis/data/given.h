/* The types that the user gave. They hold for all that this process reads, and win over labels and
 * sources. Give them before any thread asks. */
#ifndef CLC_ANALYSIS_DATA_GIVEN_H
#define CLC_ANALYSIS_DATA_GIVEN_H

#include "analysis/types/element.h"
#include "format/launch.h"

/* Reads "[KERNEL:]ARG=TYPE", or a bare TYPE for all memory that has none. The text must last. */
CLC_CHECKED clc_status clc_give_type(const char *text);
/* `ask` is heard first, as a file of rules is. NULL ends that. */
typedef const struct clc_type *(*clc_type_source)(void *context, const struct clc_launch_view *view,
                                                  size_t index);
void clc_give_types_from(clc_type_source ask, void *context);

/* Each returns NULL where there is none. The first is of one argument's memory. */
const struct clc_type *clc_given_type(const struct clc_launch_view *view, size_t index);
const struct clc_type *clc_given_bare_type(void);
/* Steps through what was given, from 0. NULL follows the last. */
const char *clc_given_type_text(size_t index);
/* The text of one that clc_given_type() has never returned. */
const char *clc_given_type_unused(void);

#endif
