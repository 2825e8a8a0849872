#include "base/source/replacement.h"

#include "base/file.h"
#include "base/source/text.h"

#include <ctype.h>
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_FILE_SIZE ((uint64_t)64 << 20)
#define BLANKS " \t"

static bool take_word(const char **text, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0 || ((*text)[length] && !isblank((*text)[length])))
        return false;
    *text += length + strspn(*text + length, BLANKS);
    return true;
}

/* Up to three, the rest being 1. Returns how many there were, or 0 if that is not all of the text.
 */
static size_t take_numbers(const char *text, uint64_t least, uint64_t numbers[3])
{
    size_t count = 0;
    numbers[0] = numbers[1] = numbers[2] = 1;
    for (char *end; count < 3 && isdigit((unsigned char)*text); text = end + strspn(end, ", x\t")) {
        numbers[count] = strtoull(text, &end, 10);
        if (numbers[count] < least || numbers[count++] > UINT32_MAX)
            return 0;
    }
    return *text && strncmp(text, "//", 2) != 0 ? 0 : count;
}

static bool take_program(const char *text, struct clc_replacement *replacement)
{
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    replacement->for_any_program = take_word(&text, "any");
    replacement->program = digits == 8 ? (uint32_t)strtoul(text, NULL, 16) : 0;
    return replacement->for_any_program || replacement->program;
}

static bool read_directive(const char *text, struct clc_replacement *replacement)
{
    uint64_t numbers[3];
    if (take_word(&text, "program"))
        return take_program(text, replacement);
    if (take_word(&text, "divide"))
        return take_numbers(text, 1, replacement->divisors);
    if (take_word(&text, "bytes"))
        return take_numbers(text, 0, numbers) == 2 && numbers[0] < CLC_MOST_SIZED_ARGUMENTS &&
               (replacement->local_bytes[numbers[0]] = numbers[1]);
    replacement->only_prefers_local = take_word(&text, "prefer");
    return take_word(&text, "local") && take_numbers(text, 1, replacement->local);
}

const char *clc_replacement_directive(const char *line)
{
    static const char name[] = "clcapture";
    line += strspn(line, BLANKS);
    size_t slashes = strspn(line, "/");
    line += slashes + strspn(line + slashes, BLANKS);
    if (slashes < 2 || strncasecmp(line, name, strlen(name)) != 0)
        return NULL;
    line += strlen(name) + strspn(line + strlen(name), BLANKS);
    return *line == ':' ? line + 1 + strspn(line + 1, BLANKS) : NULL;
}

/* In a block comment, or among no-break spaces. The kernel may be wrong without it. */
static bool is_mistyped_directive(const char *line)
{
    static const char name[] = "clcapture:";
    size_t lead = strspn(line, BLANKS "/*\xc2\xa0");
    return strncasecmp(line + lead, name, strlen(name)) == 0 &&
           (memmem(line, lead, "/*", 2) || memchr(line, '\xa0', lead));
}

clc_status clc_replacement_parse(const char *line, struct clc_arena *arena,
                                 struct clc_replacement *replacement)
{
    for (unsigned number = 1; *line; number += *line == '\n', line += *line != 0) {
        const char *text = clc_replacement_directive(line);
        if (is_mistyped_directive(line))
            return clc_fail(CLC_INVALID, "%s:%u: start this line with '%s', in plain spaces",
                            replacement->path, number, CLC_DIRECTIVE);
        line += strcspn(line, "\r\n");
        if (!text)
            continue;
        size_t length = strcspn(text, "\r\n");
        if (!(text = clc_arena_copy(arena, text, length)))
            return clc_no_memory();
        if (take_word(&text, "options")) {
            replacement->options = clc_arena_printf(arena, "%s %s", replacement->options, text);
            if (!replacement->options)
                return clc_no_memory();
        } else if (!read_directive(text, replacement))
            return clc_fail(
                CLC_INVALID,
                "%s:%u: '%.60s' is none of 'local X,Y,Z', 'prefer local X,Y,Z', "
                "'divide X,Y,Z', 'bytes ARGUMENT SIZE', 'options TEXT' and 'program ID'",
                replacement->path, number, text);
    }
    return clc_ok();
}

static clc_status read_file(struct clc_arena *arena, struct clc_replacement *replacement)
{
    struct clc_buffer file = {0};
    const char *path = replacement->path;
    clc_status status = clc_file_read(AT_FDCWD, path, path, MAX_FILE_SIZE, &file);
    const char *start = clc_arena_copy(arena, file.data, file.size);
    size_t size = file.size;
    clc_buffer_free(&file);
    CLC_TRY(status);
    if (!start)
        return clc_no_memory();
    const char *text = clc_skip_byte_order_mark(start);
    replacement->file = (struct clc_bytes){(const uint8_t *)text, size - (size_t)(text - start)};
    if (strncmp(text, ELFMAG, SELFMAG) == 0)
        return clc_ok();
    while (size && !start[size - 1])
        size--;
    if (strlen(start) < size)
        return clc_fail(CLC_INVALID, "%s is UTF-16 or no text at all; save it as UTF-8", path);
    return clc_replacement_parse(text, arena, replacement);
}

clc_status clc_replacement_read(const char **lines, struct clc_arena *arena,
                                struct clc_replacement *replacement)
{
    size_t length = strcspn(*lines, "\n"), name = strcspn(*lines, "=\n");
    *replacement =
        (struct clc_replacement){.words = clc_arena_copy(arena, *lines, length),
                                 .kernel = clc_arena_copy(arena, *lines, strcspn(*lines, "@=\n")),
                                 CLC_NO_DIRECTIVES};
    *lines += length + ((*lines)[length] == '\n');
    if (!replacement->words || !replacement->kernel)
        return clc_no_memory();
    if (!name || name + 1 >= length)
        return clc_fail(CLC_INVALID, "--replace needs KERNEL=FILE, not '%s'", replacement->words);
    replacement->path = replacement->words + name + 1;
    CLC_TRY(read_file(arena, replacement));
    const char *at = memchr(replacement->words, '@', name);
    const char *program = at ? clc_arena_copy(arena, at + 1, strcspn(at + 1, "=")) : NULL;
    if (at && (!program || !take_program(program, replacement)))
        return clc_fail(CLC_INVALID, "--replace needs 8 hex digits or 'any' after the @ of '%s'",
                        replacement->words);
    return clc_ok();
}

bool clc_replacement_resize(const struct clc_replacement *replacement, uint32_t dimensions,
                            uint64_t global[3], uint64_t local[3])
{
    uint64_t sizes[3];
    bool divides = true, is_whole = true;
    for (uint32_t i = 0; i < 3; i++) {
        uint64_t all = i < dimensions ? global[i] : 1;
        uint64_t group = replacement->local[0] ? replacement->local[i] : local[i];
        sizes[i] = all / replacement->divisors[i];
        is_whole &= all % replacement->divisors[i] == 0;
        divides &= !group || sizes[i] % group == 0 || (sizes[i] == all && !replacement->local[0]);
    }
    if (!is_whole || !divides)
        return is_whole && replacement->only_prefers_local;
    for (uint32_t i = 0; i < dimensions; i++) {
        global[i] = sizes[i];
        local[i] = replacement->local[0] ? replacement->local[i] : local[i];
    }
    return true;
}
