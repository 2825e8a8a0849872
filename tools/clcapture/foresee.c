#include "tools/clcapture/foresee.h"

#include "base/file.h"
#include "format/api/symbols.h"
#include "tools/clcapture/app.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOADER "libOpenCL.so.1"
#define LISTED "\t" LOADER " => "

/* The dynamic linker says where it would find each library, and runs none of their code. */
static void list_libraries(const char *preloaded, char *program, struct foresight *found)
{
    Dl_info linker;
    int ends[2];
    if (!dladdr((void *)getauxval(AT_BASE), &linker) || pipe2(ends, O_CLOEXEC) != 0)
        return;
    char *words[] = {
        (char *)linker.dli_fname, "--preload", (char *)preloaded, "--list", program, NULL};
    posix_spawn_file_actions_t actions;
    pid_t child;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    bool started = posix_spawn(&child, words[0], &actions, NULL, words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    struct clc_buffer names = {0};
    FILE *list = fdopen(ends[0], "r");
    for (char line[PATH_MAX + 64]; list && fgets(line, sizeof line, list);) {
        found->may_not_start |=
            !*preloaded && (strstr(line, "error while loading") || strstr(line, "not found"));
        char *address = strrchr(line, '(');
        if (address && strncmp(line, LISTED, strlen(LISTED)) == 0) {
            address[-1] = '\0';
            clc_api_symbols(line + strlen(LISTED), true, clc_api_is_newer_opencl, &names);
        }
    }
    (void)(list ? fclose(list) : close(ends[0]));
    found->newer_loader |= names.size != 0;
    clc_buffer_free(&names);
    if (started)
        waitpid(child, NULL, 0);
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
