#include "format/api/cuda/code.h"

#include "base/text/words.h"

#include <ctype.h>
#include <elf.h>
#include <lz4.h>
#include <string.h>
#include <zstd.h>

/* NVIDIA publishes none of this; it is what nvcc writes. */
struct entry {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
    uint32_t packed_size, options, code_version, architecture, name, name_size;
    uint64_t flags, unused, unpacked_size;
};

enum {
    FLAG_LZ4 = 1 << 13,
    FLAG_ZSTD = 1 << 15,
    FLAG_SPECIFIC = 1 << 20,
    FLAG_FAMILY = 1 << 21,
    NEWER_ABI = 8 /* from which a cubin's flags have its architecture in their second byte */
};

bool clc_bytes_load(struct clc_bytes whole, uint64_t offset, void *item, size_t size)
{
    struct clc_bytes part = clc_bytes_slice(whole, offset, size);
    return part.size && memcpy(item, part.data, size);
}

bool clc_bytes_start_with(struct clc_bytes bytes, const char *start)
{
    return bytes.size >= strlen(start) && clc_starts_with((const char *)bytes.data, start);
}

static void read_target(struct clc_cuda_code *code)
{
    static const char target[] = ".target sm_";
    const uint8_t *end = code->bytes.data + code->bytes.size;
    const uint8_t *at = memmem(code->bytes.data, code->bytes.size, target, strlen(target));
    for (at = at ? at + strlen(target) : end; at < end && isdigit(*at); at++)
        code->architecture = code->architecture % 1000 * 10 + (unsigned)(*at - '0');
    code->suffix = at < end && *at == 'a' ? "a" : at < end && *at == 'f' ? "f" : "";
}

static struct clc_cuda_code bare_code(struct clc_bytes module)
{
    struct clc_cuda_code code = {CLC_CUDA_PTX, .suffix = "", .bytes = module};
    Elf64_Ehdr elf;
    if (clc_bytes_start_with(module, ELFMAG) && clc_bytes_load(module, 0, &elf, sizeof elf)) {
        code.kind = CLC_CUDA_CUBIN;
        code.architecture = elf.e_flags >> (elf.e_ident[EI_ABIVERSION] >= NEWER_ABI ? 8 : 0) & 0xff;
    } else {
        read_target(&code);
    }
    return code;
}

bool clc_cuda_next_code(struct clc_bytes module, size_t *at, struct clc_cuda_code *code)
{
    struct clc_fatbin fatbin;
    struct entry entry;
    if (*at >= module.size)
        return false;
    if (!clc_bytes_start_with(module, CLC_FATBIN_MAGIC) ||
        !clc_bytes_load(module, 0, &fatbin, sizeof fatbin)) {
        *code = bare_code(module);
        *at = module.size;
        return true;
    }
    *at = *at ? *at : fatbin.header_size;
    if (!clc_bytes_load(module, *at, &entry, sizeof entry) || entry.header_size < sizeof entry)
        return false;
    *code = (struct clc_cuda_code){
        .kind = entry.kind <= CLC_CUDA_CUBIN ? entry.kind : CLC_CUDA_OTHER,
        .architecture = entry.architecture,
        .suffix = entry.flags & FLAG_SPECIFIC ? "a"
                  : entry.flags & FLAG_FAMILY ? "f"
                                              : "",
        .packing = entry.flags & FLAG_LZ4    ? CLC_CUDA_LZ4
                   : entry.flags & FLAG_ZSTD ? CLC_CUDA_ZSTD
                                             : CLC_CUDA_PLAIN,
        .bytes = clc_bytes_slice(module, *at + entry.header_size, entry.size),
        .unpacked_size = entry.unpacked_size};
    *at += entry.header_size + code->bytes.size;
    if (code->packing != CLC_CUDA_PLAIN)
        code->bytes = clc_bytes_slice(code->bytes, 0, entry.packed_size);
    return code->bytes.size;
}

bool clc_cuda_code_runs(const struct clc_cuda_code *code, unsigned architecture)
{
    if (code->kind == CLC_CUDA_OTHER || code->architecture > architecture)
        return false;
    if (*code->suffix == 'a')
        return code->architecture == architecture;
    return (code->kind == CLC_CUDA_PTX && !*code->suffix) ||
           code->architecture / 10 == architecture / 10;
}

bool clc_cuda_unpack(const struct clc_cuda_code *code, struct clc_buffer *room,
                     struct clc_bytes *bytes)
{
    *bytes = code->bytes;
    if (code->packing == CLC_CUDA_PLAIN)
        return true;
    size_t most = code->unpacked_size;
    uint8_t *to = most <= CLC_CUDA_MAX_UNPACKED && bytes->size <= CLC_CUDA_MAX_UNPACKED
                      ? clc_buffer_room(room, most + 1)
                      : NULL;
    if (!to)
        return false;
    size_t size = code->packing == CLC_CUDA_ZSTD
                      ? ZSTD_decompress(to, most, bytes->data, bytes->size)
                      : (size_t)LZ4_decompress_safe((const char *)bytes->data, (char *)to,
                                                    (int)bytes->size, (int)most);
    *bytes = (struct clc_bytes){to, size};
    return size <= most;
}
