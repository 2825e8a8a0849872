#include "format/symbols/symbols.h"

#include <string.h>

#define MAX_SCOPE_DEPTH 64

/* libdw's own lookup reads the whole table each time, which is too slow for a compiler's. */
static void load_symbols(struct module *module)
{
    int count = dw.dwfl_module_getsymtab(module->handle);
    module->has_symbols = true;
    for (int i = 0; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name =
            dw.dwfl_module_getsym_info(module->handle, i, &symbol, &start, NULL, NULL, NULL);
        if (!name || !symbol.st_size || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        /* Of several names for one function, the shortest is the public one: malloc, not
         * __libc_malloc. */
        const char *known = clc_address_map_find(&module->symbols, start);
        if (!known || strcspn(name, "@") < strcspn(known, "@"))
            clc_address_map_add(&module->symbols, start, symbol.st_size, (void *)name);
    }
}

static const char *symbol_name(struct module *module, uintptr_t address)
{
    if (!module->has_symbols)
        load_symbols(module);
    const char *name = clc_address_map_find(&module->symbols, address);
    return name ? name : "";
}

/* "memcpy@@GLIBC_2.14" and the compiler's copy "solve.constprop.0" go by their plain names. */
static const char *without_suffix(const char *symbol, struct clc_arena *arena)
{
    static const char *const suffixes[] = {"@",      ".constprop.", ".isra.",
                                           ".part.", ".cold",       ".llvm."};
    size_t size = strlen(symbol);
    for (size_t i = 0; i < CLC_COUNT(suffixes); i++) {
        const char *suffix = strstr(symbol, suffixes[i]);
        if (suffix && (size_t)(suffix - symbol) < size)
            size = (size_t)(suffix - symbol);
    }
    const char *plain = symbol[size] ? clc_arena_copy(arena, symbol, size) : NULL;
    return plain ? plain : symbol;
}

/* Clang writes no table of address ranges, without which libdw finds no unit. */
static Dwarf_Die *find_unit(struct module *module, uintptr_t address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dw.dwfl_module_addrdie(module->handle, address, bias);
    if (unit && dw.dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dw.dwfl_module_nextcu(module->handle, unit, bias));)
        if (dw.dwarf_haspc(unit, address - *bias) > 0)
            break;
    return unit;
}

/* The inlined functions that hold an address, outermost first. */
struct inlines {
    Dwarf_Addr address;
    Dwarf_Die found[MAX_INLINE_DEPTH - 1];
    size_t count;
};

static bool find_inlines(Dwarf_Die *scope, unsigned depth, struct inlines *inlines)
{
    Dwarf_Die child;
    if (depth == MAX_SCOPE_DEPTH || dw.dwarf_child(scope, &child) != 0)
        return false;
    do {
        int tag = dw.dwarf_tag(&child);
        if (tag == DW_TAG_namespace || tag == DW_TAG_module) {
            if (find_inlines(&child, depth + 1, inlines))
                return true;
        } else if (dw.dwarf_haspc(&child, inlines->address) > 0) {
            if (tag == DW_TAG_inlined_subroutine && inlines->count < CLC_COUNT(inlines->found))
                inlines->found[inlines->count++] = child;
            find_inlines(&child, depth + 1, inlines);
            return true;
        }
    } while (dw.dwarf_siblingof(&child, &child) == 0);
    return false;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *inlined_name(Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    if (!dw.dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute) &&
        !dw.dwarf_attr_integrate(die, DW_AT_name, &attribute))
        return "";
    return or_empty(dw.dwarf_formstring(&attribute));
}

static bool read_number(Dwarf_Die *die, unsigned name, Dwarf_Word *number)
{
    Dwarf_Attribute attribute;
    return dw.dwarf_attr_integrate(die, name, &attribute) &&
           dw.dwarf_formudata(&attribute, number) == 0;
}

static void set_call_line(Dwarf_Die *unit, Dwarf_Die *inlined, struct clc_frame *frame)
{
    Dwarf_Files *files;
    Dwarf_Word file, line;
    if (read_number(inlined, DW_AT_call_file, &file) &&
        read_number(inlined, DW_AT_call_line, &line) &&
        dw.dwarf_getsrcfiles(unit, &files, NULL) == 0) {
        frame->file = or_empty(dw.dwarf_filesrc(files, file, NULL, NULL));
        frame->line = (uint32_t)line;
    }
}

static void set_line(Dwarf_Die *unit, Dwarf_Addr address, struct clc_frame *frame)
{
    Dwarf_Line *row = dw.dwarf_getsrc_die(unit, address);
    int line;
    if (row && dw.dwarf_lineno(row, &line) == 0) {
        frame->file = or_empty(dw.dwarf_linesrc(row, NULL, NULL));
        frame->line = (uint32_t)line;
    }
}

size_t symbols_resolve(struct module *module, uintptr_t address, struct clc_arena *arena,
                       struct clc_frame frames[MAX_INLINE_DEPTH])
{
    struct clc_frame outer = {.function = "", .file = "", .module = "", .address = address};
    Dwarf_Die *unit = NULL;
    Dwarf_Addr bias = 0;
    if (module) {
        outer.function = without_suffix(symbol_name(module, address), arena);
        outer.module = module->path;
        outer.address -= module->bias;
        /* The C library's debug information is slow to unpack, and tells a user little. */
        if (module->role != MODULE_SYSTEM)
            unit = find_unit(module, address, &bias);
    }
    frames[0] = outer;
    if (!unit)
        return 1;

    struct inlines inlines = {.address = address - bias};
    set_line(unit, inlines.address, &frames[0]);
    find_inlines(unit, 0, &inlines);
    for (size_t i = 0; i < inlines.count; i++) {
        Dwarf_Die *inlined = &inlines.found[inlines.count - 1 - i];
        frames[i].function = inlined_name(inlined);
        frames[i + 1] = outer;
        set_call_line(unit, inlined, &frames[i + 1]);
    }
    return inlines.count + 1;
}
