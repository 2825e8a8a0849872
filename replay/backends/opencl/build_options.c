/* Makes recorded build options fit this machine. */
#include "replay/backends/opencl/opencl.h"

#include "format/source/options.h"

#include <string.h>

#define SPACES " \t\r\n"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_foreign(const char *word, const struct clc_target *target)
{
    if (starts_with(word, "-cl-nv-"))
        return !clc_opencl_has_extension(target, "cl_nv_compiler_options");
    return starts_with(word, "-cl-intel-") && !strstr(target->platform_name, "Intel");
}

void clc_adapt_options(const char *recorded, const struct clc_target *target,
                       struct clc_buffer *out)
{
    struct clc_buffer portable = {0};
    clc_options_without_folders(recorded, &portable);
    for (const char *word = clc_buffer_text(&portable); *word;) {
        size_t length = clc_option_word_length(word);
        length += strspn(word + length, SPACES);
        if (!is_foreign(word, target))
            clc_buffer_append(out, word, length);
        word += length;
    }
    out->failed = out->failed || portable.failed;
    clc_buffer_free(&portable);
}
