#include "base/text/kernel_name.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define ROOM (sizeof((struct clc_human *)NULL)->text - 1)
#define TAIL 20
#define ENDING "...>"

static bool is_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static size_t word_size(const char *text)
{
    size_t size = 0;
    while (is_word(text[size]))
        size++;
    return size;
}

/* The first word from `*at` on that is no namespace, number or parameter's type. */
static size_t next_word(const char **at)
{
    for (size_t depth = 0, size; **at; *at += size ? size : 1) {
        size = word_size(*at);
        depth += **at == '(' || **at == '{';
        depth -= depth && (**at == ')' || **at == '}');
        if (size && !depth && !isdigit((unsigned char)**at) && (*at)[size] != ':' &&
            strncmp(*at, "operator", size) != 0 && strncmp(*at, "const", size) != 0)
            return size;
    }
    return 0;
}

/* Unlike `float` or `array`. */
static bool is_telling(const char *word, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (word[i] == '_' || isupper((unsigned char)word[i]))
            return true;
    return false;
}

static bool has_word(const char *text, const char *word, size_t size)
{
    for (size_t own; (own = next_word(&text)); text += own)
        if (own == size && strncmp(text, word, size) == 0)
            return true;
    return false;
}

static struct clc_human without_middle(const char *name)
{
    struct clc_human out;
    const char *tail = name + strlen(name) - TAIL;
    int head = ROOM - TAIL - 3;
    while ((name[head] & 0xc0) == 0x80 && head)
        head--;
    while ((*tail & 0xc0) == 0x80)
        tail++;
    snprintf(out.text, sizeof out.text, "%.*s...%s", head, name, tail);
    return out;
}

const char *clc_kernel_function(const char *name, size_t *size)
{
    *size = next_word(&name);
    return name;
}

struct clc_human clc_human_kernel(const char *name)
{
    struct clc_human out = {""};
    if (strlen(name) <= ROOM) {
        memcpy(out.text, name, strlen(name));
        return out;
    }
    const char *function = name;
    size_t used = next_word(&function);
    const char *arguments = function + used, *separator = "<";
    if (*arguments != '<' || used + sizeof ENDING > ROOM)
        return without_middle(name);
    memcpy(out.text, function, used);
    for (int telling = 1; telling >= 0; telling--) {
        const char *word = arguments;
        for (size_t size; (size = next_word(&word)); word += size) {
            size_t left = ROOM - strlen(ENDING) - used - strlen(separator);
            if (is_telling(word, size) != telling || has_word(out.text, word, size) ||
                left > ROOM || (size > left && *separator != '<') || !left)
                continue;
            used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%.*s", separator,
                                     (int)(size < left ? size : left), word);
            separator = ", ";
        }
    }
    snprintf(out.text + used, sizeof out.text - used, "%s" ENDING, *separator == '<' ? "<" : "");
    return out;
}
