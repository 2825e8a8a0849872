#include "capture/calls/search.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct search {
    const char *name, *symbol;
};

/* The layout of glibc's cache of libraries. Names are offsets from the header. */
struct cache_header {
    char magic[20];
    uint32_t count, unused[6];
};

struct cache_entry {
    uint32_t flags, name, path, unused[3];
};

void *search_open(const char *path, const char *symbol)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (library && (!dlsym(library, symbol) || dlsym(library, "clcapture_stand_in_table"))) {
        dlclose(library);
        library = NULL;
    }
    dlerror();
    return library;
}

static void *search_entries(const struct search *search, const char *cache, size_t size)
{
    struct cache_header header;
    struct cache_entry entry;
    if (size < sizeof(header))
        return NULL;
    memcpy(&header, cache, sizeof(header));
    for (size_t i = 0; i < header.count && i < (size - sizeof(header)) / sizeof(entry); i++) {
        memcpy(&entry, cache + sizeof(header) + i * sizeof(entry), sizeof(entry));
        if (entry.name >= size || entry.path >= size ||
            strncmp(cache + entry.name, search->name, size - entry.name) != 0 ||
            !memchr(cache + entry.path, '\0', size - entry.path))
            continue;
        void *library = search_open(cache + entry.path, search->symbol);
        if (library)
            return library;
    }
    return NULL;
}

static void *search_cache(const struct search *search)
{
    static const char magic[] = "glibc-ld.so.cache1.1";
    struct stat status;
    int file = open("/etc/ld.so.cache", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    char *cache = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (cache == MAP_FAILED)
        return NULL;
    const char *start = memmem(cache, size, magic, sizeof(magic) - 1);
    void *library = start ? search_entries(search, start, size - (size_t)(start - cache)) : NULL;
    munmap(cache, size);
    return library;
}

/* The program's run paths, LD_LIBRARY_PATH and the system's folders. The caller frees the list. */
static Dl_serinfo *list_folders(void)
{
    Dl_serinfo size, *folders = NULL;
    void *program = dlopen(NULL, RTLD_LAZY);
    if (program && dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0 &&
        (folders = malloc(size.dls_size))) {
        folders->dls_size = size.dls_size;
        folders->dls_cnt = size.dls_cnt;
        if (dlinfo(program, RTLD_DI_SERINFO, folders) != 0)
            folders->dls_cnt = 0;
    }
    return folders;
}

/* The list does not say where the system's folders begin, but they open with /lib. */
static bool opens_system_folders(const char *folder)
{
    return strncmp(folder, "/lib", 4) == 0;
}

void *search_library(const char *name, const char *symbol)
{
    const struct search search = {name, symbol};
    Dl_serinfo *folders = list_folders();
    const Dl_serpath *list = folders ? folders->dls_serpath : NULL;
    /* Behind a preloaded stand-in, the app has the real one already. */
    void *library = search_open(name, symbol);
    bool cache_searched = false;
    for (unsigned i = 0; list && i < folders->dls_cnt && !library; i++) {
        char path[PATH_MAX];
        if (!cache_searched && opens_system_folders(list[i].dls_name)) {
            cache_searched = true;
            library = search_cache(&search);
        }
        if (!library && snprintf(path, sizeof(path), "%s/%s", list[i].dls_name, name) < PATH_MAX)
            library = search_open(path, symbol);
    }
    free(folders);
    return library || cache_searched ? library : search_cache(&search);
}
