#include "capture/opencl/programs/variables.h"

#include "capture/opencl/query.h"

#include <ctype.h>

static bool is_word(const char *at, size_t length, const char *word)
{
    return length == strlen(word) && strncmp(at, word, length) == 0;
}

/* `global` outside every bracket, or after `static`, can only declare a variable or a type. */
static bool declares_globals(const char *source)
{
    int depth = 0;
    bool after_static = false;
    for (const char *at = source; *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        if ((depth <= 0 || after_static) &&
            (is_word(at, length, "global") || is_word(at, length, "__global")))
            return true;
        after_static = is_word(at, length, "static") || (after_static && !strchr(";({", *at));
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        at += length ? length : 1;
    }
    return false;
}

bool program_has_variables(const struct program *program, const struct clc_build *build,
                           cl_device_id device)
{
    /* Some drivers count constant tables, which is all that OpenCL C 1.x can have. */
    const char *standard = strstr(build->options, "-cl-std=");
    if (program->source &&
        (!standard || strncmp(standard, "-cl-std=CL1", strlen("-cl-std=CL1")) == 0))
        return false;
    size_t size = 0;
    if (QUERY(clGetProgramBuildInfo, &size, program->object.handle, device,
              CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) &&
        size)
        return true;
    /* NVIDIA's driver compiles them, but reports a limit of 0 and never counts them. */
    return program->source &&
           !(QUERY(clGetDeviceInfo, &size, device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) && size) &&
           declares_globals(program->source);
}
