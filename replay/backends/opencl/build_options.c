/* Makes recorded build options fit this machine. */
#include "replay/backends/opencl/opencl.h"

#include "base/text/build_options.h"
#include "base/text/words.h"

#include <string.h>

static bool is_foreign(const char *word, const struct clc_target *target)
{
    if (clc_starts_with(word, "-cl-nv-"))
        return !clc_opencl_has_extension(target, "cl_nv_compiler_options");
    return clc_starts_with(word, "-cl-intel-") && !strstr(target->platform_name, "Intel");
}

void clc_adapt_options(const char *recorded, const struct clc_target *target,
                       struct clc_buffer *out)
{
    for (struct clc_build_option option; clc_build_option_next(&recorded, &option);)
        if (option.letter != 'I' && !is_foreign(option.text, target))
            clc_buffer_append(out, option.text, option.length + option.spaces);
}
