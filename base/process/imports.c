#include "base/process/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    GNU_HASH = DT_JMPREL + 1 /* its place in our table */
};

struct search {
    clc_library_test *chosen;
    const void *context;
    const struct clc_import *imports;
    size_t count;
};

/* A library's table of symbols, and a copy of it as it was. */
struct exports {
    const struct link_map *map;
    clc_export_choice *choose;
    ElfW(Sym) * before, *after;
    size_t count;
    uintptr_t lowest, highest; /* of its functions' addresses */
    bool failed;
};

struct library {
    uintptr_t base;
    uintptr_t sealed_start, sealed_end; /* what the linker made read-only once it was relocated */
    ElfW(Xword) table[DT_JMPREL + 2];
};

/* The linker has added the base to some entries, and which ones depends on the machine. */
static void *address_of(const struct library *library, unsigned tag)
{
    uintptr_t value = library->table[tag];
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (void *)(value < library->base ? library->base + value : value);
}

static bool store(const struct library *library, uintptr_t slot, void *value)
{
    uintptr_t page_size = (uintptr_t)getpagesize(), page = slot / page_size * page_size;
    bool sealed = slot >= library->sealed_start && page + page_size <= library->sealed_end;
    // NOLINTBEGIN(performance-no-int-to-ptr)
    if (sealed && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
        return false;
    *(void *_Atomic *)slot = value;
    return !sealed || mprotect((void *)page, page_size, PROT_READ) == 0;
    // NOLINTEND(performance-no-int-to-ptr)
}

static void redirect(const struct library *library, const struct search *search, unsigned list,
                     unsigned size)
{
    const ElfW(Sym) *symbols = address_of(library, DT_SYMTAB);
    const char *names = address_of(library, DT_STRTAB);
    const ElfW(Rela) *entry = address_of(library, list);
    for (size_t left = library->table[size] / sizeof *entry; left; left--, entry++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(entry->r_info)];
        if (!symbol->st_name || symbol->st_shndx != SHN_UNDEF)
            continue;
        for (size_t i = 0; i < search->count; i++)
            if (strcmp(names + symbol->st_name, search->imports[i].name) == 0)
                store(library, library->base + entry->r_offset, search->imports[i].replacement);
    }
}

static struct library describe(const struct dl_phdr_info *info)
{
    struct library library = {.base = info->dlpi_addr};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &info->dlpi_phdr[i];
        uintptr_t start = library.base + header->p_vaddr;
        if (header->p_type == PT_GNU_RELRO) {
            library.sealed_start = start;
            library.sealed_end = start + header->p_memsz;
        }
        if (header->p_type != PT_DYNAMIC)
            continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        for (const ElfW(Dyn) *entry = (const void *)start; entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag >= 0 && entry->d_tag <= DT_JMPREL)
                library.table[entry->d_tag] = entry->d_un.d_val;
            if (entry->d_tag == DT_GNU_HASH)
                library.table[GNU_HASH] = entry->d_un.d_val;
        }
    }
    return library;
}

static int visit(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    const struct search *search = argument;
    const struct library library = describe(info);
    struct clc_bytes names = {address_of(&library, DT_STRTAB), library.table[DT_STRSZ]};
    if (!search->chosen(info->dlpi_name, names, search->context))
        return 0;
    if (library.table[DT_PLTREL] == DT_RELA)
        redirect(&library, search, DT_JMPREL, DT_PLTRELSZ);
    redirect(&library, search, DT_RELA, DT_RELASZ);
    return 0;
}

void clc_redirect_imports(clc_library_test *chosen, const void *context,
                          const struct clc_import *imports, size_t count)
{
    dl_iterate_phdr(visit, &(struct search){chosen, context, imports, count});
}

/* Only the hash tables tell. In GNU's, the last symbol ends the last chain. */
static size_t count_symbols(const struct library *library)
{
    if (library->table[DT_HASH])
        return ((const uint32_t *)address_of(library, DT_HASH))[1];
    const uint32_t *header = address_of(library, GNU_HASH);
    const uint32_t *buckets = header + 4 + (size_t)2 * header[2], *chains = buckets + header[0];
    uint32_t first = header[1], last = 0;
    for (uint32_t i = 0; i < header[0]; i++)
        last = MAX(last, buckets[i]);
    while (last && !(chains[last - first] & 1))
        last++;
    return MAX(last + 1, first);
}

/* Gives the pages of the symbols their segment's protection, and `more`. They may hold code. */
static bool protect_symbols(const struct dl_phdr_info *info, const struct exports *exports,
                            int more)
{
    uintptr_t start = (uintptr_t)exports->after, skew = start % (uintptr_t)getpagesize();
    for (const ElfW(Phdr) *header = info->dlpi_phdr; header < info->dlpi_phdr + info->dlpi_phnum;
         header++)
        if (header->p_type == PT_LOAD &&
            start - info->dlpi_addr - header->p_vaddr < header->p_memsz)
            return mprotect((char *)exports->after - skew,
                            skew + exports->count * sizeof *exports->after,
                            PROT_READ | more | (header->p_flags & PF_W ? PROT_WRITE : 0) |
                                (header->p_flags & PF_X ? PROT_EXEC : 0)) == 0;
    return false;
}

static int replace_symbols(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct exports *exports = argument;
    if (info->dlpi_name != exports->map->l_name)
        return 0;
    const struct library library = describe(info);
    const char *names = address_of(&library, DT_STRTAB);
    exports->after = address_of(&library, DT_SYMTAB);
    exports->count = count_symbols(&library);
    exports->before = calloc(exports->count + 1, sizeof *exports->before);
    exports->failed = !exports->before || !protect_symbols(info, exports, PROT_WRITE);
    for (size_t i = 0; !exports->failed && i < exports->count; i++) {
        ElfW(Sym) *symbol = &exports->after[i];
        exports->before[i] = *symbol;
        uintptr_t real = library.base + symbol->st_value;
        if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) != STT_FUNC)
            continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        void *chosen = exports->choose(names + symbol->st_name, (void *)real);
        symbol->st_value = (uintptr_t)chosen - library.base;
        exports->lowest = MIN(exports->lowest, real);
        exports->highest = MAX(exports->highest, real);
    }
    protect_symbols(info, exports, 0);
    return 1;
}

static void rebind(const struct library *library, struct exports *exports, unsigned list,
                   unsigned size)
{
    const ElfW(Rela) *entry = address_of(library, list);
    uintptr_t base = exports->map->l_addr;
    for (size_t left = library->table[size] / sizeof *entry; left; left--, entry++) {
        // NOLINTBEGIN(performance-no-int-to-ptr)
        uintptr_t slot = library->base + entry->r_offset;
        uintptr_t bound = ELF64_R_SYM(entry->r_info) && slot % 8 == 0 ? *(uintptr_t *)slot : 0;
        for (size_t i = 0;
             bound >= exports->lowest && bound <= exports->highest && i < exports->count; i++)
            if (base + exports->before[i].st_value == bound)
                exports->failed |=
                    !store(library, slot, (void *)(base + exports->after[i].st_value));
        // NOLINTEND(performance-no-int-to-ptr)
    }
}

static int rebind_user(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct exports *exports = argument;
    const struct library library = describe(info);
    if (info->dlpi_name != exports->map->l_name) {
        rebind(&library, exports, DT_JMPREL, DT_PLTRELSZ);
        rebind(&library, exports, DT_RELA, DT_RELASZ);
    }
    return 0;
}

bool clc_redirect_exports(void *library, clc_export_choice *choose)
{
    struct exports exports = {.choose = choose, .lowest = UINTPTR_MAX, .failed = true};
    if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&exports.map) == 0)
        dl_iterate_phdr(replace_symbols, &exports);
    if (!exports.failed)
        dl_iterate_phdr(rebind_user, &exports);
    free(exports.before);
    return !exports.failed;
}
