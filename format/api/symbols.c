#include "format/api/symbols.h"

#include "base/file.h"
#include "format/api/api.h"

#include <ctype.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>

enum {
    MAX_SECTION_SIZE = 256 << 20
};

bool clc_api_is_newer_opencl(const char *name)
{
    if (strncmp(name, "cl", 2) != 0 || !isupper((unsigned char)name[2]) || strstr(name, "OCLICD"))
        return false;
    const struct clc_api_function *function = clc_api_find(name);
    return !function || function->number > CLC_API_TABLE_SIZE;
}

static bool read_header(int file, const ElfW(Ehdr) * elf, size_t index, ElfW(Shdr) * section)
{
    return clc_read_at(file, section, sizeof *section, elf->e_shoff + index * sizeof *section);
}

static void read_section(int file, const ElfW(Shdr) * section, struct clc_buffer *out)
{
    void *room =
        section->sh_size < MAX_SECTION_SIZE ? clc_buffer_room(out, section->sh_size) : NULL;
    if (room && clc_read_at(file, room, section->sh_size, section->sh_offset))
        out->size = section->sh_size;
}

void clc_api_symbols(const char *path, bool defined, bool (*wanted)(const char *name),
                     struct clc_buffer *names)
{
    struct clc_buffer table = {0}, strings = {0};
    ElfW(Ehdr) elf;
    ElfW(Shdr) section, linked;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool native = clc_read_at(file, &elf, sizeof elf, 0) &&
                  memcmp(elf.e_ident, ELFMAG, SELFMAG) == 0 && elf.e_shentsize == sizeof section;
    for (size_t i = 0; native && i < elf.e_shnum && read_header(file, &elf, i, &section); i++) {
        if (section.sh_type == SHT_DYNSYM && read_header(file, &elf, section.sh_link, &linked)) {
            read_section(file, &section, &table);
            read_section(file, &linked, &strings);
            break;
        }
    }
    clc_file_close(file);
    const ElfW(Sym) *symbols = (const void *)table.data;
    const char *text = clc_buffer_text(&strings);
    for (size_t i = 0; !strings.failed && i < table.size / sizeof *symbols; i++) {
        const char *name = symbols[i].st_name < strings.size ? text + symbols[i].st_name : "";
        if ((symbols[i].st_shndx != SHN_UNDEF) == defined && wanted(name))
            clc_buffer_append(names, name, strlen(name) + 1);
    }
    clc_buffer_free(&table);
    clc_buffer_free(&strings);
}
