/* Puts findings into words. */
#ifndef CLC_TOOLS_CLDIFF_DESCRIBE_H
#define CLC_TOOLS_CLDIFF_DESCRIBE_H

#include "analysis/diff/finding.h"

/* Each appends text that is not escaped. A title and a verdict are phrases without a line end:
 * "launch 42 (jacobi)" and "equal inputs, different outputs". */
void describe_title(const struct finding *finding, struct clc_buffer *out);
void describe_verdict(const struct finding *finding, struct clc_buffer *out);
/* Lines that say which inputs differ, and what else changed. */
void describe_circumstances(const struct finding *finding, struct clc_buffer *out);
/* Lines for the differing arguments, and then those. */
void describe_details(const struct finding *finding, struct clc_buffer *out);
/* One sentence without its end. */
void describe_summary(const struct summary *summary, struct clc_buffer *out);

#endif
