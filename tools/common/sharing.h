/* What the commands that copy launches have in common. */
#ifndef CLC_TOOLS_COMMON_SHARING_H
#define CLC_TOOLS_COMMON_SHARING_H

#include "analysis/share/copy.h"
#include "tools/common/options.h"

/* --verbatim. Its struct is a bool. */
extern const struct clc_option_group clc_verbatim_option;

/* Tells on stderr what was written to `path`, what that reveals, and what was left out. */
void clc_print_revealed(const char *path, const struct clc_copy_plan *plan);

#endif
