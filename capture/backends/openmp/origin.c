#include "capture/backends/openmp/origin.h"

#include "capture/preload/offload.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static offload_ident_function *find_ident;

void omp_origin_start(void)
{
    find_ident = (offload_ident_function *)dlsym(RTLD_DEFAULT, OFFLOAD_IDENT_FUNCTION);
}

struct call_origin omp_origin_of(const void *return_address)
{
    struct call_origin origin = {.return_address = return_address};
    const struct offload_ident *ident = find_ident ? find_ident(return_address) : NULL;
    if (!ident || !ident->source || ident->source[0] != ';')
        return origin;
    const char *file = ident->source + 1, *function = strchr(file, ';');
    const char *line = function ? strchr(function + 1, ';') : NULL;
    if (line) {
        origin.file = file;
        origin.file_size = (size_t)(function - file);
        origin.line = (uint32_t)strtoul(line + 1, NULL, 10);
    }
    return origin;
}
