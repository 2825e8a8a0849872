/* The pieces of code in a CUDA module: a fatbin, a cubin or PTX. Its bytes may be anything. Any
 * thread may call these functions. */
#ifndef CLC_FORMAT_API_CUDA_CODE_H
#define CLC_FORMAT_API_CUDA_CODE_H

#include "base/buffer.h"

#define CLC_FATBIN_MAGIC "\x50\xed\x55\xba"
#define CLC_CUDA_MAX_UNPACKED (256 << 20) /* of one cubin or PTX text */

struct clc_fatbin {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
};

enum clc_cuda_packing {
    CLC_CUDA_PLAIN,
    CLC_CUDA_LZ4,
    CLC_CUDA_ZSTD
};

struct clc_cuda_code {
    enum {
        CLC_CUDA_OTHER,
        CLC_CUDA_PTX,
        CLC_CUDA_CUBIN
    } kind;
    unsigned architecture; /* 90 for sm_90 */
    const char *suffix;    /* "a": for that one alone; "f": for its family; or "" */
    enum clc_cuda_packing packing;
    struct clc_bytes bytes;
    uint64_t unpacked_size;
};

/* Steps through them. `at` starts at 0. */
bool clc_cuda_next_code(struct clc_bytes module, size_t *at, struct clc_cuda_code *code);
/* Whether a GPU of that architecture can run it. */
bool clc_cuda_code_runs(const struct clc_cuda_code *code, unsigned architecture);
/* `bytes` may come to lie in `room`. False: it is damaged, or larger than CLC_CUDA_MAX_UNPACKED. */
bool clc_cuda_unpack(const struct clc_cuda_code *code, struct clc_buffer *room,
                     struct clc_bytes *bytes);

/* Empty unless all of those bytes are there. */
static inline struct clc_bytes clc_bytes_slice(struct clc_bytes whole, uint64_t offset,
                                               uint64_t size)
{
    bool fits = size && offset <= whole.size && size <= whole.size - offset;
    return fits ? (struct clc_bytes){whole.data + offset, size} : (struct clc_bytes){0};
}

bool clc_bytes_load(struct clc_bytes whole, uint64_t offset, void *item, size_t size);
bool clc_bytes_start_with(struct clc_bytes bytes, const char *start);

#endif
