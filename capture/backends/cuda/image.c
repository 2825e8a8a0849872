#include "capture/backends/cuda/image.h"

#include <elf.h>
#include <string.h>
#include <sys/param.h>

#define WRAPPER_MAGIC "\xb1\x43\x62\x46"
#define FATBIN_MAGIC "\x50\xed\x55\xba"

struct wrapper {
    uint32_t magic, version;
    const void *fatbin;
};

struct fatbin {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
};

/* One cubin or PTX text of a fatbin, which may be compressed. */
struct fatbin_entry {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
};

static struct clc_bytes slice(struct clc_bytes whole, uint64_t offset, uint64_t size)
{
    bool fits = offset <= whole.size && size <= whole.size - offset;
    return fits ? (struct clc_bytes){whole.data + offset, size} : (struct clc_bytes){0};
}

static bool load(struct clc_bytes whole, uint64_t offset, void *item, size_t size)
{
    struct clc_bytes part = slice(whole, offset, size);
    return part.size && memcpy(item, part.data, size);
}

static bool starts(struct clc_bytes text, const char *start)
{
    return text.size >= strlen(start) &&
           strncmp((const char *)text.data, start, strlen(start)) == 0;
}

static bool load_section(struct clc_bytes cubin, size_t index, Elf64_Shdr *section)
{
    Elf64_Ehdr elf;
    if (!load(cubin, 0, &elf, sizeof elf) || !elf.e_shoff ||
        !load(cubin, elf.e_shoff, section, sizeof *section))
        return false;
    return index < (elf.e_shnum ? elf.e_shnum : section->sh_size) &&
           load(cubin, elf.e_shoff + index * sizeof *section, section, sizeof *section);
}

/* A cubin does not say how long it is. It mostly ends with its tables of headers. */
static size_t cubin_size(struct clc_bytes cubin)
{
    Elf64_Ehdr elf;
    Elf64_Shdr section;
    memcpy(&elf, cubin.data, sizeof elf);
    size_t tables = elf.e_phoff + (size_t)elf.e_phnum * elf.e_phentsize, contents = 0;
    for (size_t i = 0; load_section(cubin, i, &section); i++) {
        tables = MAX(tables, elf.e_shoff + (i + 1) * sizeof section);
        if (section.sh_type != SHT_NOBITS && section.sh_offset > elf.e_shoff)
            contents = MAX(contents, section.sh_offset + section.sh_size);
    }
    return MAX(tables, contents);
}

struct clc_bytes image_extent(const void *image)
{
    struct clc_bytes bytes = {image, PTRDIFF_MAX};
    struct wrapper wrapper;
    struct fatbin fatbin;
    if (starts(bytes, WRAPPER_MAGIC) && load(bytes, 0, &wrapper, sizeof wrapper))
        bytes.data = wrapper.fatbin;
    if (starts(bytes, FATBIN_MAGIC) && load(bytes, 0, &fatbin, sizeof fatbin))
        bytes.size = fatbin.header_size + fatbin.size;
    else if (starts(bytes, ELFMAG))
        bytes.size = cubin_size(bytes);
    else
        bytes.size = strlen((const char *)bytes.data) + 1;
    return bytes;
}

void image_add_name(struct clc_buffer *names, struct clc_bytes name)
{
    for (size_t at = 0, size; at < names->size; at += size + 1) {
        size = strnlen((const char *)names->data + at, names->size - at);
        if (size == name.size && memcmp(names->data + at, name.data, size) == 0)
            return;
    }
    if (name.size)
        clc_buffer_printf(names, "%.*s%c", (int)name.size, name.data, '\0');
}

/* The compiler's strings and tables never change, and C++ libraries define empty objects. */
static void note_variable(struct clc_bytes name, bool one_byte, struct image_survey *found)
{
    if (starts(name, "$") || starts(name, "__unnamed_") || starts(name, "__cudart_") ||
        starts(name, "__const_") || (one_byte && memmem(name.data, name.size, "_INTERNAL_", 10)))
        return;
    image_add_name(&found->variables, name);
}

static void note_import(struct clc_bytes name, struct image_survey *found)
{
    found->prints |= starts(name, "vprintf");
    found->allocates |= starts(name, "malloc");
}

static struct clc_bytes string_at(struct clc_bytes cubin, size_t table, uint64_t offset)
{
    Elf64_Shdr section;
    struct clc_bytes text = {0};
    if (load_section(cubin, table, &section))
        text = slice(slice(cubin, section.sh_offset, section.sh_size), offset,
                     section.sh_size - offset);
    text.size = text.size ? strnlen((const char *)text.data, text.size) : 0;
    return text;
}

static void survey_cubin(struct clc_bytes cubin, struct image_survey *found)
{
    Elf64_Ehdr elf;
    Elf64_Shdr table, section;
    Elf64_Sym symbol;
    for (size_t i = 0; load(cubin, 0, &elf, sizeof elf) && load_section(cubin, i, &table); i++) {
        if (table.sh_type != SHT_SYMTAB)
            continue;
        struct clc_bytes symbols = slice(cubin, table.sh_offset, table.sh_size);
        found->read |= symbols.size != 0;
        for (size_t at = 0; load(symbols, at, &symbol, sizeof symbol); at += sizeof symbol) {
            struct clc_bytes name = string_at(cubin, table.sh_link, symbol.st_name);
            if (symbol.st_shndx == SHN_UNDEF)
                note_import(name, found);
            else if (symbol.st_size && load_section(cubin, symbol.st_shndx, &section) &&
                     starts(string_at(cubin, elf.e_shstrndx, section.sh_name), ".nv.global"))
                note_variable(name, symbol.st_size == 1, found);
        }
    }
}

/* The next word of PTX outside comments, or else its next sign. Empty at the end. */
static struct clc_bytes next_token(struct clc_bytes *rest)
{
    static const char signs[] = "[](){},;=\"/";
    while (rest->size) {
        const char *end = starts(*rest, "//") ? "\n" : starts(*rest, "/*") ? "*/" : NULL;
        const uint8_t *stop = end ? memmem(rest->data, rest->size, end, strlen(end)) : NULL;
        size_t size = stop ? (size_t)(stop - rest->data) + strlen(end) : end ? rest->size : 0;
        while (!end && size < rest->size && rest->data[size] > ' ' &&
               !strchr(signs, rest->data[size]))
            size++;
        struct clc_bytes token = {rest->data, MAX(size, 1)};
        *rest = slice(*rest, token.size, rest->size - token.size);
        if (!end && *token.data > ' ')
            return token;
    }
    return *rest;
}

/* A declaration is `.global`, words that start with a dot or a digit, and the name. */
static void survey_ptx(struct clc_bytes rest, struct image_survey *found)
{
    bool declaring = false, parameter = false;
    found->read = true;
    for (struct clc_bytes token; (token = next_token(&rest)).size;) {
        note_import(token, found);
        if (!strchr(".0123456789()", *token.data)) {
            if (declaring && !parameter)
                note_variable(token, starts(rest, "[1]"), found);
            declaring = parameter = false;
        }
        declaring |= starts(token, ".global");
        parameter |= starts(token, ".param");
    }
}

struct image_survey image_survey(struct clc_bytes image)
{
    struct image_survey found = {0};
    struct fatbin fatbin;
    struct fatbin_entry entry;
    if (!starts(image, FATBIN_MAGIC) || !load(image, 0, &fatbin, sizeof fatbin)) {
        (starts(image, ELFMAG) ? survey_cubin : survey_ptx)(image, &found);
        return found;
    }
    for (size_t at = fatbin.header_size; load(image, at, &entry, sizeof entry);
         at += entry.header_size + entry.size) {
        struct clc_bytes code = slice(image, at + entry.header_size, entry.size);
        if (!code.size)
            break;
        if (starts(code, ELFMAG))
            survey_cubin(code, &found);
    }
    return found;
}
