/* Tells apart the programs that have a kernel of one name, as a library has one for each type. Any
 * thread may call these functions. */
#ifndef CLC_FORMAT_FINGERPRINT_H
#define CLC_FORMAT_FINGERPRINT_H

#include "format/launch.h"

/* Of what the app gave the driver, so it is the same in each run. It is never 0. */
uint32_t clc_build_fingerprint(const struct clc_build *build);
/* Appends the line that keeps --replace to the program of this launch, if another in its process
 * has a kernel of that name. */
CLC_CHECKED clc_status clc_print_program_line(struct clc_reader *reader,
                                              const struct clc_launch_view *view,
                                              struct clc_buffer *text);

#endif
