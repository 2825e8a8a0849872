/* What kernels declare their pointers to point to, where that is made of one kind of number. Only
 * --stop-on and --memory digests need it. Any thread, without the state lock. */
#ifndef CLC_CAPTURE_LAUNCH_DECLARED_H
#define CLC_CAPTURE_LAUNCH_DECLARED_H

#include "base/source/tree.h"
#include "format/record/label.h"

/* For a kernel that is being recorded. Its source, which may be NULL, has the typedefs. */
void declared_note(const struct clc_kernel *kernel, const struct clc_tree *source);
/* NULL where it is not known. */
const struct clc_label_type *declared_type(uint64_t kernel, size_t argument);

#endif
