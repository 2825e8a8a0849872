#include "analysis/types/plain_numbers.h"

#include "base/buffer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Appends a number as C, Python or a calculator may write it, in the plainest form. One that has no
 * plainer form stays as it is, so that an error can quote it. */
static void add_plain_number(const char *text, size_t length, struct clc_buffer *out)
{
    char word[128] = "", *end = word;
    for (size_t i = 0; i < length && length < sizeof word; i++)
        if (!strchr("_'", text[i]) || !i || !isxdigit((unsigned char)text[i - 1]) ||
            !isxdigit((unsigned char)text[i + 1]))
            *end++ = (char)tolower((unsigned char)text[i]);
    bool binary = strncmp(word, "0b", 2) == 0, octal = strncmp(word, "0o", 2) == 0;
    const char *digits = binary || octal ? word + 2 : word;
    long double number =
        binary || octal ? strtoull(digits, &end, binary ? 2 : 8) : strtold(word, &end);
    bool whole = end > digits && fabsl(number) < 0x1p64L && number == truncl(number) &&
                 (!end[strspn(end, "ul")] || strcmp(end, "f") == 0);
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        clc_buffer_printf(out, "%d", *word == 't');
    else if (whole)
        clc_buffer_printf(out, "%.0Lf", number);
    else if (end > digits && memchr(text, '_', length))
        clc_buffer_printf(out, "%s", word);
    else
        clc_buffer_append(out, text, length);
}

const char *clc_plain_numbers(const char *text, struct clc_arena *arena)
{
    struct clc_buffer out = {0};
    while (*text) {
        size_t length = strcspn(text, CLC_BLANKS ",()[]{}");
        if (length)
            add_plain_number(text, length, &out);
        else if (out.size || !strchr(CLC_BLANKS, *text))
            clc_buffer_append(&out, strchr(CLC_BLANKS, *text) ? " " : text, 1);
        text += length ? length : 1;
    }
    while (out.size && out.data[out.size - 1] == ' ')
        out.size--;
    const char *plain = out.failed ? NULL : clc_arena_printf(arena, "%s", clc_buffer_text(&out));
    clc_buffer_free(&out);
    return plain;
}
