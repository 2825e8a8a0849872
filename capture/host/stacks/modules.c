#include "capture/host/stacks/modules.h"

#include "base/buffer.h"
#include "base/text/words.h"
#include "format/store/content.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static Dwfl *session;
static unsigned long long loads_seen;
static bool lost_code;

/* The loader's name is empty for the program, and may be relative to an earlier directory. */
static char *mapped_path(uintptr_t start)
{
    /* The process's own list is empty once its main thread has ended. */
    FILE *maps = fopen("/proc/thread-self/maps", "re");
    if (!maps)
        return NULL;
    char *line = NULL, *path = NULL;
    size_t capacity = 0;
    while (!path && getline(&line, &capacity, maps) > 0) {
        char *rest, *name = strchr(line, '/');
        uintptr_t low = strtoull(line, &rest, 16);
        if (name && low <= start && start < strtoull(rest + 1, NULL, 16))
            path = strndup(name, strcspn(name, "\n"));
    }
    free(line);
    fclose(maps);
    return path;
}

static Elf *open_vdso(struct module *module, const ElfW(Ehdr) * header)
{
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    module->image = malloc(size);
    return module->image ? dw.elf_memory(memcpy(module->image, header, size), size) : NULL;
}

/* Keeps no descriptor: the app may close it, or run short of them. */
static Elf *open_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    Elf *elf = dw.elf_begin(file, ELF_C_READ_MMAP_PRIVATE, NULL);
    if (elf)
        dw.elf_cntl(elf, ELF_C_FDREAD);
    close(file);
    return elf;
}

static int find_elf(Dwfl_Module *handle, void **data, const char *name, Dwarf_Addr start,
                    char **file_name, Elf **elf)
{
    (void)handle, (void)name, (void)file_name;
    struct module *module = *data;
    if (module && start == getauxval(AT_SYSINFO_EHDR))
        *elf = open_vdso(module, (const void *)start);
    else if (module)
        *elf = open_file(module->path);
    return -1;
}

static enum module_role role_of(const char *path)
{
    static const struct {
        const char *prefix;
        enum module_role role;
    } libraries[] = {
        {"libclcapture", MODULE_CAPTURE}, {"libOpenCL.so", MODULE_API},
        {"libomp.so", MODULE_API},        {"libomptarget", MODULE_API},
        {"libze_", MODULE_API},           {"libasan.so", MODULE_API},
        {"libtsan.so", MODULE_API},       {"libc.so", MODULE_SYSTEM},
        {"libm.so", MODULE_SYSTEM},       {"ld-linux", MODULE_SYSTEM},
        {"linux-vdso", MODULE_SYSTEM},    {"libdw", MODULE_HELPER},
        {"libelf", MODULE_HELPER},        {"libz.so", MODULE_HELPER},
        {"libunwind", MODULE_HELPER},
    };
    const char *name = basename(path);
    for (size_t i = 0; i < CLC_COUNT(libraries); i++)
        if (clc_starts_with(name, libraries[i].prefix))
            return libraries[i].role;
    return MODULE_OTHER;
}

static int report_module(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size, (void)context;
    uintptr_t start = UINTPTR_MAX, end = 0;
    uint64_t identity = 0;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t address = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_NOTE)
            identity ^= clc_hash_bytes((const void *)address, segment->p_memsz).low;
        if (segment->p_type == PT_LOAD && address < start)
            start = address;
        if (segment->p_type == PT_LOAD && address + segment->p_memsz > end)
            end = address + segment->p_memsz;
    }
    if (start >= end)
        return 0;

    /* libdw keeps a module whose name and range are unchanged. The notes hold the build id, which
     * tells a rebuilt library from the one that it replaced. */
    char name[48];
    const char *path = info->dlpi_name;
    snprintf(name, sizeof name, "%" PRIx64 "-%" PRIx64, identity,
             clc_hash_bytes(path, strlen(path)).low);
    Dwfl_Module *handle = dw.dwfl_report_module(session, name, start, end);
    void **data = NULL;
    if (handle)
        dw.dwfl_module_info(handle, &data, NULL, NULL, NULL, NULL, NULL, NULL);
    if (!data || *data)
        return 0;

    char *kept = path[0] == '/' ? NULL : mapped_path(start);
    kept = kept ? kept : strdup(path);
    struct module *module = kept ? malloc(sizeof *module) : NULL;
    if (module)
        *module = (struct module){
            .handle = handle, .path = kept, .role = role_of(kept), .bias = info->dlpi_addr};
    else
        free(kept);
    *data = module;
    return 0;
}

static int drop_module(Dwfl_Module *handle, void *unused, const char *name, Dwarf_Addr start,
                       void *changed)
{
    (void)unused, (void)name, (void)start;
    void **data;
    dw.dwfl_module_info(handle, &data, NULL, NULL, NULL, NULL, NULL, NULL);
    struct module *module = *data;
    if (!module)
        return 0;
    if (module->visited)
        lost_code = *(bool *)changed = true;
    clc_address_map_free(&module->symbols);
    free(module->path);
    free(module);
    return 0;
}

static int count_loads(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = info->dlpi_adds;
    return 1;
}

Dwfl *modules_session(void)
{
    /* Debug files are found by build id on this machine. libdw's usual search may ask a server. */
    static Dwfl_Callbacks callbacks = {.find_elf = find_elf};
    if (!session) {
        callbacks.find_debuginfo = dw.dwfl_build_id_find_debuginfo;
        session = dw.dwfl_begin(&callbacks);
    }
    return session;
}

bool modules_refresh(void)
{
    /* An unloaded module stays until another is loaded, since waiting samples may lie in it. */
    unsigned long long loads = 0;
    dl_iterate_phdr(count_loads, &loads);
    if (loads == loads_seen || !modules_session())
        return false;
    loads_seen = loads;

    bool changed = false;
    dw.dwfl_report_begin(session);
    dl_iterate_phdr(report_module, NULL);
    dw.dwfl_report_end(session, drop_module, &changed);
    return changed;
}

bool modules_lost_code(void)
{
    return lost_code;
}

struct module *modules_find(uintptr_t address)
{
    Dwfl_Module *handle = session ? dw.dwfl_addrmodule(session, address) : NULL;
    if (!handle)
        return NULL;
    void **data;
    Dwarf_Addr start, end;
    dw.dwfl_module_info(handle, &data, &start, &end, NULL, NULL, NULL, NULL);
    struct module *module = start <= address && address < end ? *data : NULL;
    if (module)
        module->visited = true;
    return module;
}
