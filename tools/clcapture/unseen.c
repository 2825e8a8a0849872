
#include "base/text/terminal.h"
#include "tools/clcapture/launcher.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNSEEN "uses OpenCL, but no call was seen: "

static bool mentions(struct clc_bytes file, const char *text)
{
    return memmem(file.data, file.size, text, strlen(text)) != NULL;
}

/* Why a program's work may have gone unseen, or NULL if it has nothing to do with that API. */
typedef const char *reason_finder(struct clc_bytes file, mode_t mode);

static const char *openmp_reason(struct clc_bytes file, mode_t mode)
{
    (void)mode;
    if (!mentions(file, "GOMP_target"))
        return NULL;
    return "uses GCC's OpenMP offloading, whose runtime tells tools nothing. Build it with "
           "Clang 17 or later (Debian: clang-19, clang-tools-19, libomp-19-dev)";
}

static const char *opencl_reason(struct clc_bytes file, mode_t mode)
{
    if (!mentions(file, "clGetPlatformIDs") && !mentions(file, "libOpenCL"))
        return NULL;
    if (mode & (S_ISUID | S_ISGID))
        return UNSEEN "it is setuid or setgid, so it ignores the variables that load the capture "
                      "library. Capture a copy that is not";
    if (file.data[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
        return UNSEEN
            "it has another word size than the capture library. Build clcapture to match it";
    if (!mentions(file, "libOpenCL"))
        return UNSEEN "it does not link libOpenCL.so.1, so it may have a loader built in or call a "
                      "driver directly. Link it with -lOpenCL";
    return UNSEEN
        "it ended before its first call; or a wrapper such as sudo, env -i or a container "
        "dropped OPENCL_LAYERS and LD_LIBRARY_PATH (put clcapture inside the wrapper); or it "
        "opens, by a fixed path, a loader that ignores layers ('clinspect doctor' checks the "
        "system's loader)";
}

static const char *cuda_reason(struct clc_bytes file, mode_t mode)
{
    (void)mode;
    if (!mentions(file, "libcuda"))
        return NULL;
    return "uses CUDA, but no call was seen: this machine has no NVIDIA driver ('clinspect doctor' "
           "checks); or a wrapper dropped LD_PRELOAD (put clcapture inside the wrapper)";
}

static const char *reason_for(const char *word, reason_finder *find)
{
    char path[PATH_MAX];
    struct stat file;
    int fd = app_find(word, path) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    void *data = fstat(fd, &file) == 0
                     ? mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                     : MAP_FAILED;
    close(fd);
    if (data == MAP_FAILED)
        return NULL;
    struct clc_bytes bytes = {data, (size_t)file.st_size};
    bool program = bytes.size >= EI_NIDENT && memcmp(data, ELFMAG, SELFMAG) == 0;
    const char *reason = program ? find(bytes, file.st_mode) : NULL;
    munmap(data, (size_t)file.st_size);
    return reason;
}

/* The first word may be a wrapper, with the app among its arguments. */
static bool explain(const char *what, const char *const *command, reason_finder *find)
{
    for (size_t i = 0; i < APP_MAX_WRAPPER_WORDS && command[i]; i++) {
        const char *reason = reason_for(command[i], find);
        if (reason) {
            clc_print_warning("%s was recorded: %s %s", what, command[i], reason);
            return true;
        }
    }
    return false;
}

void explain_unseen_source(const struct clc_settings *settings, const char *const *command)
{
    if (getenv("CLCAPTURE_API") && settings->apis >> CLC_DOMAIN_OPENMP & 1)
        explain("no OpenMP", command, openmp_reason);
}

void explain_unseen(const struct clc_settings *settings, const char *const *command)
{
    if (settings->process_fraction < 1) {
        clc_print_warning("nothing was recorded: no process that --process-fraction %g chose "
                          "called OpenCL or CUDA",
                          settings->process_fraction);
        return;
    }
    static reason_finder *const finders[CLC_DOMAIN_COUNT] = {[CLC_DOMAIN_OPENCL] = opencl_reason,
                                                             [CLC_DOMAIN_OPENMP] = openmp_reason,
                                                             [CLC_DOMAIN_CUDA] = cuda_reason};
    for (unsigned domain = 0; domain < CLC_DOMAIN_COUNT; domain++)
        if (finders[domain] && settings->apis >> domain & 1 &&
            explain("nothing", command, finders[domain]))
            return;
    if (!(settings->apis >> CLC_DOMAIN_OPENCL & 1)) {
        clc_print_warning("nothing was recorded: the app called none of the APIs that --api names");
        return;
    }
    clc_print_warning(
        "nothing was recorded: %s never called OpenCL or CUDA. Check that its GPU path is "
        "switched on, and that no wrapper clears the environment; 'clinspect doctor' "
        "checks this machine",
        command[0]);
}
