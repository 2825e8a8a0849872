/* Saves the files that a source includes, as they are at build time. Any thread may call this. */
#ifndef CLC_CAPTURE_INCLUDES_H
#define CLC_CAPTURE_INCLUDES_H

#include "format/base/arena.h"
#include "format/record/records.h"

struct given_header {
    const char *name, *text;
};

/* Fills in the build's includes, from its options and directory. Conditions are not evaluated, so
 * it saves every file that a directive could reach; one that cannot be found is left out. */
CLC_CHECKED clc_status includes_gather(const char *source, const struct given_header *headers,
                                       size_t header_count, struct clc_arena *arena,
                                       struct clc_build *build);

#endif
