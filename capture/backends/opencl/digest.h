/* The digest of format/store/digest.h, for kernels of ours. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_DIGEST_H
#define CLC_CAPTURE_BACKENDS_OPENCL_DIGEST_H

#include "capture/backends/opencl/objects/objects.h"

/* A whole work-group calls digest_chunk(), and its first work-item gets the digest.
 * Unless `copy` is 0, the words go there too. `sums` has GROUP items. */
// clang-format off
#define DIGEST_SOURCE \
    "ulong2 scramble(ulong2 x) {\n" \
    "    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9UL;\n" \
    "    x = (x ^ x >> 27) * 0x94d049bb133111ebUL;\n" \
    "    return x ^ x >> 31;\n" \
    "}\n" \
    "ulong2 term(ulong word, uint place, ulong4 key, global ulong *copy) {\n" \
    "    if (copy)\n" \
    "        copy[place] = word;\n" \
    "    return scramble((ulong2)(word, word << 32 | word >> 32) ^\n" \
    "                    (key.lo + key.hi * (ulong)place));\n" \
    "}\n" \
    "ulong2 digest_chunk(global const uchar *data, uint bytes, ulong4 key, global ulong *copy,\n" \
    "                    local ulong2 *sums) {\n" \
    "    uint item = get_local_id(0), items = get_local_size(0), i = item;\n" \
    "    global const ulong *words = (global const ulong *)data;\n" \
    "    uint whole = (size_t)data % 8 ? 0 : bytes / 8;\n" \
    "    ulong2 sum = 0;\n" \
    "    for (; i + 3 * items < whole; i += 4 * items) {\n" \
    "        ulong a = words[i], b = words[i + items];\n" \
    "        ulong c = words[i + 2 * items], d = words[i + 3 * items];\n" \
    "        sum += term(a, i, key, copy) + term(b, i + items, key, copy) +\n" \
    "               term(c, i + 2 * items, key, copy) + term(d, i + 3 * items, key, copy);\n" \
    "    }\n" \
    "    for (; i < whole; i += items)\n" \
    "        sum += term(words[i], i, key, copy);\n" \
    "    for (; i * 8 < bytes; i += items) {\n" \
    "        ulong word = 0;\n" \
    "        for (uint at = min(bytes, i * 8 + 8); at > i * 8; at--)\n" \
    "            word = word << 8 | data[at - 1];\n" \
    "        sum += term(word, i, key, copy);\n" \
    "    }\n" \
    "    sums[item] = sum;\n" \
    "    for (uint step = items / 2; step > 0; step /= 2) {\n" \
    "        barrier(CLK_LOCAL_MEM_FENCE);\n" \
    "        if (item < step)\n" \
    "            sums[item] += sums[item + step];\n" \
    "    }\n" \
    "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n" \
    "    return (ulong2)(sums[0].x, key.w ? sums[0].y : 0);\n" \
    "}\n"
// clang-format on

/* Builds a source that begins with that, with CHUNK and GROUP defined, and chooses the size of its
 * work-groups. NULL: the device cannot run it. */
cl_kernel digesting_kernel(cl_context context, const struct device *device, const char *source,
                           const char *options, const char *name, size_t *group_size);

/* A buffer that stays mapped. Its queue only maps and unmaps it, since it may outlive the app's. */
struct mapped {
    cl_mem buffer;
    cl_command_queue queue;
    void *memory;
};

/* Takes the buffer over, which may be NULL. Returns its memory, or NULL. */
void *mapped_open(struct mapped *mapped, const struct queue *beside, cl_mem buffer, size_t size);
/* Accepts one that is zeroed, or that failed. */
void mapped_close(const struct mapped *mapped);

#endif
