#include "replay/core/build_options.h"

#include <string.h>

#define SPACES " \t\r\n"

static size_t word_length(const char *text)
{
    size_t length = 0;
    for (bool quoted = false; text[length] && (quoted || !strchr(SPACES, text[length])); length++) {
        if (text[length] == '\\' && text[length + 1])
            length++;
        else if (text[length] == '"')
            quoted = !quoted;
    }
    return length;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_foreign(const char *word, const struct clc_target *target)
{
    if (starts_with(word, "-cl-nv-"))
        return !clc_target_has_extension(target, "cl_nv_compiler_options");
    return starts_with(word, "-cl-intel-") && !strstr(target->platform_name, "Intel");
}

void clc_adapt_options(const char *recorded, const struct clc_target *target,
                       struct clc_buffer *out)
{
    bool is_folder = false;
    for (const char *word = recorded + strspn(recorded, SPACES); *word;) {
        size_t length = word_length(word);
        size_t spaces = strspn(word + length, SPACES);
        bool names_folder = !is_folder && (starts_with(word, "-I") || starts_with(word, "\"-I"));
        if (!is_folder && !names_folder && !is_foreign(word, target))
            clc_buffer_append(out, word, length + spaces);
        is_folder = names_folder && length == 2;
        word += length + spaces;
    }
}
