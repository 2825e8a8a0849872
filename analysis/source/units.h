/* The builds that a program is linked from. One thread at a time, as for the reader. */
#ifndef CLC_ANALYSIS_SOURCE_UNITS_H
#define CLC_ANALYSIS_SOURCE_UNITS_H

#include "analysis/source/load.h"

/* Sets the unit of the program that the edits are for: the first source that names the kernel, else
 * the first source, else the whole. */
CLC_CHECKED clc_status clc_source_edits_aim(struct clc_reader *reader, uint64_t build,
                                            const char *kernel, struct clc_source_edits *edits);
/* Whether a macro can matter to any source of the program, once the edits are made. True
 * where it has none, which clc_source_edits_aim() refuses. */
CLC_CHECKED clc_status clc_source_may_use(struct clc_reader *reader, uint64_t build,
                                          const struct clc_source_edits *edits, const char *macro,
                                          bool *used);

#endif
