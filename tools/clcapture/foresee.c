#include "tools/clcapture/launcher.h"

#include "base/file.h"
#include "base/process/child.h"
#include "format/api/symbols.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define LOADER "libOpenCL.so.1"
#define LISTED "\t" LOADER " => "

/* The dynamic linker says where it would find each library, and runs none of their code. */
static void list_libraries(const char *preloaded, char *program, struct foresight *found)
{
    Dl_info linker;
    if (!dladdr((void *)getauxval(AT_BASE), &linker))
        return;
    const char *words[] = {linker.dli_fname, "--preload", preloaded, "--list", program, NULL};
    struct clc_buffer list = {0}, names = {0};
    clc_child_output(words, NULL, NULL, &list);
    const char *text = clc_buffer_text(&list), *loader = strstr(text, LISTED);
    found->may_not_start |=
        !*preloaded && (strstr(text, "error while loading") || strstr(text, "not found"));
    char *address = loader ? memrchr(loader, '(', strcspn(loader, "\n")) : NULL;
    if (address) {
        address[-1] = '\0';
        /* Once the stand-in is loaded, it hides this one from dlopen(). */
        if (*preloaded && !strstr(loader, "/clcapture/standin/"))
            setenv("CLCAPTURE_USUAL_OPENCL", loader + strlen(LISTED), false);
        clc_api_symbols(loader + strlen(LISTED), true, clc_api_is_newer_opencl, &names);
    }
    found->newer_loader |= names.size != 0;
    clc_buffer_free(&names);
    clc_buffer_free(&list);
}

/* The dynamic linker crashes on a static program. */
static bool is_dynamic(int file)
{
    ElfW(Ehdr) elf;
    ElfW(Phdr) segment;
    if (!clc_read_at(file, &elf, sizeof elf, 0) || memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0 ||
        elf.e_phentsize != sizeof segment)
        return false;
    for (size_t i = 0; i < elf.e_phnum; i++)
        if (clc_read_at(file, &segment, sizeof segment, elf.e_phoff + i * sizeof segment) &&
            segment.p_type == PT_INTERP)
            return true;
    return false;
}

static void examine(char path[PATH_MAX], struct foresight *found)
{
    char line[256] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    (void)!read(file, line, sizeof line - 1);
    if (is_dynamic(file))
        list_libraries("", path, found);
    clc_file_close(file);
    line[strcspn(line, "\n")] = '\0';
    if (strncmp(line, "#!", 2) != 0)
        return;
    char *rest, *interpreter = strtok_r(line + 2, " \t", &rest);
    char *argument = interpreter ? strtok_r(NULL, " \t", &rest) : NULL;
    if (argument && *argument != '-' && strcmp(basename(interpreter), "env") == 0)
        interpreter = argument;
    found->may_not_start |= interpreter && app_find(interpreter, path) != 0;
}

struct foresight foresee(char *const *command)
{
    struct foresight found = {0};
    char path[PATH_MAX];
    if (realpath("/proc/self/exe", path))
        list_libraries(LOADER, path, &found);
    for (size_t i = 0; i < APP_MAX_WRAPPER_WORDS && command[i]; i++)
        if (app_find(command[i], path) == 0)
            examine(path, &found);
    return found;
}
