/* Inside the replay library: gives a compiler the files that a recorded source included.
 * Each is written to a temporary folder under a name of our own, and the directives are rewritten
 * to match, so "../a.h", "/usr/include/a.h" and two different files called "a.h" all work. */
#ifndef CLC_REPLAY_INCLUDES_H
#define CLC_REPLAY_INCLUDES_H

#include "format/stream/reader.h"

/* Writes the build's includes into `folder`, which the compiler must search. Files beside
 * `source`, the user's file or NULL, take the place of recorded ones of the same name. */
CLC_CHECKED clc_status clc_includes_write(struct clc_reader *reader, const struct clc_build *build,
                                          const char *source, const char *folder,
                                          struct clc_arena *arena);

/* Appends a source of this build with its directives rewritten. `path` is the user's file that it
 * came from, or NULL: messages then name that file, and headers beside it win over recorded ones.
 */
void clc_includes_rewrite(const struct clc_build *build, const char *source, const char *path,
                          struct clc_buffer *out);

#endif
