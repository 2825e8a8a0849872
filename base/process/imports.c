#include "base/process/imports.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct search {
    clc_library_test *chosen;
    const void *context;
    const struct clc_import *imports;
    size_t count;
};

struct library {
    uintptr_t base;
    uintptr_t sealed_start, sealed_end; /* what the linker made read-only once it was relocated */
    ElfW(Xword) table[DT_JMPREL + 1];
};

/* The linker has added the base to some entries, and which ones depends on the machine. */
static void *address_of(const struct library *library, unsigned tag)
{
    uintptr_t value = library->table[tag];
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (void *)(value < library->base ? library->base + value : value);
}

static void store(const struct library *library, uintptr_t slot, void *value)
{
    uintptr_t page_size = (uintptr_t)getpagesize(), page = slot / page_size * page_size;
    bool sealed = slot >= library->sealed_start && page + page_size <= library->sealed_end;
    // NOLINTBEGIN(performance-no-int-to-ptr)
    if (sealed && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
        return;
    *(void *_Atomic *)slot = value;
    if (sealed)
        mprotect((void *)page, page_size, PROT_READ);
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

static int visit(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    const struct search *search = argument;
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
        for (const ElfW(Dyn) *entry = (const void *)start; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag >= 0 && entry->d_tag <= DT_JMPREL)
                library.table[entry->d_tag] = entry->d_un.d_val;
    }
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
