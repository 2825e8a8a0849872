/* Makes small cubins and fatbins, which hold no code that runs. */
#ifndef CLC_TESTS_CUDA_SAMPLES_H
#define CLC_TESTS_CUDA_SAMPLES_H

#include "format/api/cuda/code.h"

#include <elf.h>
#include <lz4.h>
#include <string.h>
#include <zstd.h>

enum {
    GLOBAL_SECTION = 3,
    CONSTANT_SECTION
};

struct cubin {
    Elf64_Ehdr elf;
    char names[80];
    Elf64_Sym symbol;
    Elf64_Shdr sections[5];
};

static const char cubin_names[] =
    "\0.nv.global\0.nv.constant0\0counter\0$str\0vprintf\0malloc\0cudaLaunchDeviceV2";

static inline uint32_t name_at(const char *name)
{
    const char *found = memmem(cubin_names, sizeof cubin_names, name, strlen(name) + 1);
    return (uint32_t)(found - cubin_names);
}

/* It is for sm_90, and has this one symbol. */
static inline struct cubin cubin_with(const char *symbol, uint16_t section)
{
    struct cubin cubin = {
        .elf = {.e_ident = ELFMAG,
                .e_flags = 90,
                .e_shoff = offsetof(struct cubin, sections),
                .e_shnum = 5,
                .e_shstrndx = 1},
        .symbol = {.st_name = name_at(symbol), .st_shndx = section, .st_size = 4},
        .sections = {
            [1] = {.sh_offset = offsetof(struct cubin, names), .sh_size = sizeof cubin_names},
            [2] = {.sh_type = SHT_SYMTAB,
                   .sh_offset = offsetof(struct cubin, symbol),
                   .sh_size = sizeof(Elf64_Sym),
                   .sh_link = 1},
            [GLOBAL_SECTION] = {.sh_name = name_at(".nv.global"),
                                .sh_type = SHT_NOBITS,
                                .sh_offset = 4096,
                                .sh_size = 4096},
            [CONSTANT_SECTION] = {.sh_name = name_at(".nv.constant0")},
        }};
    memcpy(cubin.names, cubin_names, sizeof cubin_names);
    return cubin;
}

/* Adds an entry to a fatbin, which may be empty so far. */
static inline void add_code(struct clc_buffer *fatbin, uint32_t kind, uint32_t architecture,
                            enum clc_cuda_packing packing, const void *code, size_t size)
{
    static const uint32_t flags[] = {0, 0x2000, 0x8000};
    char packed[2048];
    size_t stored = size;
    if (packing == CLC_CUDA_LZ4)
        stored = (size_t)LZ4_compress_default(code, packed, (int)size, sizeof packed);
    else if (packing == CLC_CUDA_ZSTD)
        stored = ZSTD_compress(packed, sizeof packed, code, size, 1);
    const uint32_t entry[16] = {kind,
                                sizeof entry,
                                (uint32_t)stored,
                                0,
                                (uint32_t)stored,
                                [7] = architecture,
                                [10] = flags[packing],
                                [14] = (uint32_t)size};
    if (!fatbin->size)
        clc_buffer_append(fatbin, (uint32_t[4]){0xba55ed50, 16 << 16 | 1}, 16);
    clc_buffer_append(fatbin, entry, sizeof entry);
    clc_buffer_append(fatbin, packing == CLC_CUDA_PLAIN ? code : packed, stored);
    memcpy(fatbin->data + 8, &(uint64_t){fatbin->size - 16}, 8);
}

#endif
