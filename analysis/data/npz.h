/* Writes NumPy's .npz files, which are zip archives of .npy files, in one pass and in bounded
 * memory. Start with `{.file = file}`. One thread at a time. */
#ifndef CLC_ANALYSIS_DATA_NPZ_H
#define CLC_ANALYSIS_DATA_NPZ_H

#include "base/buffer.h"

#include <stdio.h>

struct clc_npz {
    FILE *file;
    /* Private. */
    struct clc_buffer directory;
    uint64_t position, count, size;
    uint32_t checksum;
};

/* `write` gets a stream for the bytes of the .npy file. `key` is what NumPy calls the array. */
CLC_CHECKED clc_status clc_npz_add(struct clc_npz *npz, const char *key,
                                   clc_status (*write)(FILE *member, void *context), void *context);
/* Ends the archive and frees it, also after a failure. Write errors stay in the FILE. */
CLC_CHECKED clc_status clc_npz_end(struct clc_npz *npz);

#endif
