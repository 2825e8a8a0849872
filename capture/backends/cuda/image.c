#include "capture/backends/cuda/image.h"

#include "format/api/cuda/code.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define WRAPPER_MAGIC "\xb1\x43\x62\x46"

enum {
    MAX_EQUALS = 16,     /* pieces of code for one architecture, such as sm_90 and sm_90a */
    MAX_NAME_SIZE = 4096 /* of a variable */
};

struct wrapper {
    uint32_t magic, version;
    const void *fatbin;
};

static bool load_section(struct clc_bytes cubin, size_t index, Elf64_Shdr *section)
{
    Elf64_Ehdr elf;
    if (!clc_bytes_load(cubin, 0, &elf, sizeof elf) || !elf.e_shoff ||
        !clc_bytes_load(cubin, elf.e_shoff, section, sizeof *section))
        return false;
    return index < (elf.e_shnum ? elf.e_shnum : section->sh_size) &&
           clc_bytes_load(cubin, elf.e_shoff + index * sizeof *section, section, sizeof *section);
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
    struct clc_fatbin fatbin;
    if (clc_bytes_start_with(bytes, WRAPPER_MAGIC) &&
        clc_bytes_load(bytes, 0, &wrapper, sizeof wrapper))
        bytes.data = wrapper.fatbin;
    if (clc_bytes_start_with(bytes, CLC_FATBIN_MAGIC) &&
        clc_bytes_load(bytes, 0, &fatbin, sizeof fatbin))
        bytes.size = fatbin.header_size + fatbin.size;
    else if (clc_bytes_start_with(bytes, ELFMAG))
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
    if (clc_bytes_start_with(name, "$") || clc_bytes_start_with(name, "__unnamed_") ||
        clc_bytes_start_with(name, "__cudart_") || clc_bytes_start_with(name, "__const_") ||
        (one_byte && name.size && memmem(name.data, name.size, "_INTERNAL_", 10)))
        return;
    found->variable_count += name.size < MAX_NAME_SIZE ? 1 : IMAGE_MAX_VARIABLES + 1;
    if (found->variable_count <= IMAGE_MAX_VARIABLES)
        image_add_name(&found->variables, name);
}

static void note_import(struct clc_bytes name, struct image_survey *found)
{
    found->prints |= name.size == strlen("vprintf") && clc_bytes_start_with(name, "vprintf");
    found->launches |= name.size && memmem(name.data, name.size, "LaunchDevice", 12);
    found->allocates |= name.size == strlen("malloc") && clc_bytes_start_with(name, "malloc");
}

static struct clc_bytes string_at(struct clc_bytes cubin, size_t table, uint64_t offset)
{
    Elf64_Shdr section;
    struct clc_bytes text = {0};
    if (load_section(cubin, table, &section))
        text = clc_bytes_slice(clc_bytes_slice(cubin, section.sh_offset, section.sh_size), offset,
                               section.sh_size - offset);
    text.size = text.size ? strnlen((const char *)text.data, MIN(text.size, MAX_NAME_SIZE)) : 0;
    return text;
}

static void survey_cubin(struct clc_bytes cubin, struct image_survey *found)
{
    Elf64_Ehdr elf;
    Elf64_Shdr table, section;
    Elf64_Sym symbol;
    for (size_t i = 0; clc_bytes_load(cubin, 0, &elf, sizeof elf) && load_section(cubin, i, &table);
         i++) {
        if (table.sh_type != SHT_SYMTAB)
            continue;
        struct clc_bytes symbols = clc_bytes_slice(cubin, table.sh_offset, table.sh_size);
        found->read |= symbols.size != 0;
        for (size_t at = 0; clc_bytes_load(symbols, at, &symbol, sizeof symbol);
             at += sizeof symbol) {
            struct clc_bytes name = string_at(cubin, table.sh_link, symbol.st_name);
            if (symbol.st_shndx == SHN_UNDEF)
                note_import(name, found);
            else if (symbol.st_size && load_section(cubin, symbol.st_shndx, &section) &&
                     clc_bytes_start_with(string_at(cubin, elf.e_shstrndx, section.sh_name),
                                          ".nv.global"))
                note_variable(name, symbol.st_size == 1, found);
        }
        return; /* there is only one */
    }
}

/* The next word of PTX outside comments, or else its next sign. Empty at the end. */
static struct clc_bytes next_token(struct clc_bytes *rest)
{
    static const char signs[] = "[](){},;=\"/";
    while (rest->size) {
        const char *end = clc_bytes_start_with(*rest, "//")   ? "\n"
                          : clc_bytes_start_with(*rest, "/*") ? "*/"
                                                              : NULL;
        const uint8_t *stop = end ? memmem(rest->data, rest->size, end, strlen(end)) : NULL;
        size_t size = stop ? (size_t)(stop - rest->data) + strlen(end) : end ? rest->size : 0;
        while (!end && size < rest->size && rest->data[size] > ' ' &&
               !strchr(signs, rest->data[size]))
            size++;
        struct clc_bytes token = {rest->data, MAX(size, 1)};
        *rest = clc_bytes_slice(*rest, token.size, rest->size - token.size);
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
                note_variable(token, clc_bytes_start_with(rest, "[1]"), found);
            declaring = parameter = false;
        }
        declaring |= clc_bytes_start_with(token, ".global");
        parameter |= clc_bytes_start_with(token, ".param");
    }
}

static void survey_code(const struct clc_cuda_code *code, struct image_survey *found)
{
    struct clc_buffer room = {0};
    struct clc_bytes bytes;
    if (clc_cuda_unpack(code, &room, &bytes))
        (code->kind == CLC_CUDA_CUBIN ? survey_cubin : survey_ptx)(bytes, found);
    clc_buffer_free(&room);
}

/* The driver takes a cubin before PTX, and the newest of either. */
static unsigned rank_of(const struct clc_cuda_code *code, unsigned architecture)
{
    return clc_cuda_code_runs(code, architecture) ? code->kind << 16 | code->architecture : 0;
}

struct image_survey image_survey(struct clc_bytes image, unsigned architecture)
{
    struct image_survey found = {0};
    struct clc_cuda_code code;
    unsigned best = 0, surveyed = 0;
    for (size_t at = 0; clc_cuda_next_code(image, &at, &code);)
        best = MAX(best, rank_of(&code, architecture));
    for (size_t at = 0; best && clc_cuda_next_code(image, &at, &code);)
        if (rank_of(&code, architecture) == best && surveyed++ < MAX_EQUALS)
            survey_code(&code, &found);
    found.read &= surveyed <= MAX_EQUALS && found.variable_count <= IMAGE_MAX_VARIABLES;
    return found;
}
