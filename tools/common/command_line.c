#include "tools/common/command_line.h"

#include "base/text/nearest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT(member) offsetof(struct clc_standard_options, member)

static const struct clc_option standard_rows[] = {
    CLC_FLAG("help", AT(help), "show this help", .letter = 'h'),
    CLC_FLAG("version", AT(version), "show the version"),
    CLC_OPTION("describe", "FORMAT", TEXT, AT(describe),
               "print the manual or the completions: man, markdown, bash or zsh", .hidden = true),
};
static const struct clc_option_group standard_group = {NULL, standard_rows,
                                                       CLC_COUNT(standard_rows)};

struct parser {
    struct clc_invocation *invocation;
    struct clc_standard_options *standard;
    char **argv;
    int next, argc;
};

bool clc_next_option(struct clc_option_cursor *cursor)
{
    const struct clc_option_use *uses = cursor->tool->groups;
    while (!cursor->group || cursor->row == cursor->group->count) {
        if (cursor->group == &standard_group)
            return false;
        cursor->use += cursor->group != NULL;
        cursor->group = uses && uses[cursor->use].group ? uses[cursor->use].group : &standard_group;
        cursor->row = 0;
    }
    cursor->option = &cursor->group->options[cursor->row++];
    return true;
}

/* `name` runs to its end or to an equals sign. */
static bool find_long(struct clc_option_cursor *cursor, const char *name)
{
    size_t length = strcspn(name, "=");
    while (clc_next_option(cursor)) {
        const char *known = cursor->option->name;
        if (known && strncmp(known, name, length) == 0 && !known[length])
            return true;
    }
    return false;
}

static bool find_letter(struct clc_option_cursor *cursor, char letter)
{
    while (clc_next_option(cursor))
        if (cursor->option->letter == letter)
            return true;
    return false;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1];
}

static bool takes_next_word(const struct clc_tool *tool, const char *word)
{
    struct clc_option_cursor cursor = {.tool = tool};
    bool found = word[1] == '-' ? !strchr(word, '=') && find_long(&cursor, word + 2)
                                : !word[2] && find_letter(&cursor, word[1]);
    return found && cursor.option->value && !cursor.option->implied;
}

int clc_first_operand(const struct clc_tool *tool, int argc, char **argv)
{
    int at = 1;
    while (at < argc && is_option(argv[at])) {
        if (strcmp(argv[at], "--") == 0)
            return argc;
        bool takes_value = takes_next_word(tool, argv[at]);
        for (size_t i = 0; tool->subcommands && tool->subcommands[i]; i++)
            takes_value |= takes_next_word(tool->subcommands[i], argv[at]);
        at += takes_value ? 2 : 1;
    }
    return at < argc ? at : argc;
}

static clc_status unknown_option(const struct clc_tool *tool, const char *word)
{
    char name[64];
    const char *start = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    struct clc_nearest nearest = {.typed = name};
    for (struct clc_option_cursor cursor = {.tool = tool}; clc_next_option(&cursor);)
        if (cursor.option->name && !cursor.option->hidden)
            clc_nearest_offer(&nearest, cursor.option->name);
    if (nearest.best)
        return clc_fail(CLC_INVALID, "unknown option '%s'. Did you mean --%s?", word, nearest.best);
    return clc_fail(CLC_INVALID, "unknown option '%s'", word);
}

static clc_status option_error(const struct clc_option *option, const char *problem)
{
    if (option->name)
        return clc_fail(CLC_INVALID, "--%s: %s", option->name, problem);
    return clc_fail(CLC_INVALID, "-%c: %s", option->letter, problem);
}

static void *values_of(const struct clc_invocation *invocation,
                       const struct clc_option_cursor *cursor)
{
    return (char *)invocation->options + invocation->tool->groups[cursor->use].offset;
}

static void note_given(struct clc_invocation *invocation, const struct clc_option *option)
{
    for (size_t i = 0; i < invocation->given_count; i++)
        if (invocation->given[i] == option)
            return;
    if (invocation->given_count < CLC_MAX_OPTIONS)
        invocation->given[invocation->given_count++] = option;
}

/* `value` is what was attached to the option in the same word, or NULL. */
static clc_status apply(struct parser *parser, const struct clc_option_cursor *cursor,
                        const char *value)
{
    const struct clc_option *option = cursor->option;
    const char *next = parser->next < parser->argc ? parser->argv[parser->next] : NULL;
    if (value && !option->value)
        return option_error(option, "it takes no value");
    if (option->value && !value) {
        bool next_fits = next && (!option->implied || (option->is_value && option->is_value(next)));
        value = next_fits ? next : option->implied;
        parser->next += next_fits;
        if (!value)
            return option_error(option, clc_message("it needs a value, %s", option->value));
    }
    bool standard = cursor->group == &standard_group;
    clc_status status = clc_option_set(
        option, value, standard ? parser->standard : values_of(parser->invocation, cursor));
    if (clc_failed(status))
        return option_error(option, status.message);
    note_given(parser->invocation, option);
    return clc_ok();
}

static clc_status parse_long(struct parser *parser, const char *word)
{
    struct clc_option_cursor cursor = {.tool = parser->invocation->tool};
    if (!find_long(&cursor, word + 2))
        return unknown_option(cursor.tool, word);
    const char *equals = strchr(word, '=');
    return apply(parser, &cursor, equals ? equals + 1 : NULL);
}

static clc_status parse_letters(struct parser *parser, const char *word)
{
    for (const char *letter = word + 1; *letter; letter++) {
        struct clc_option_cursor cursor = {.tool = parser->invocation->tool};
        if (!find_letter(&cursor, *letter))
            return unknown_option(cursor.tool, word);
        if (cursor.option->value)
            return apply(parser, &cursor, letter[1] ? letter + 1 : NULL);
        CLC_TRY(apply(parser, &cursor, NULL));
    }
    return clc_ok();
}

static clc_status set_defaults(struct clc_invocation *invocation)
{
    for (struct clc_option_cursor cursor = {.tool = invocation->tool}; clc_next_option(&cursor);)
        if (cursor.option->initial)
            CLC_TRY(clc_option_set(cursor.option, cursor.option->initial,
                                   values_of(invocation, &cursor)));
    return clc_ok();
}

clc_status clc_parse_command_line(int argc, char **argv, int skipped,
                                  struct clc_invocation *invocation,
                                  struct clc_standard_options *standard)
{
    invocation->options = calloc(1, invocation->tool->options_size + 1);
    invocation->operands = calloc((size_t)argc + 1, sizeof *invocation->operands);
    if (!invocation->options || !invocation->operands)
        return clc_no_memory();
    CLC_TRY(set_defaults(invocation));

    struct parser parser = {invocation, standard, argv, 1, argc};
    bool options_ended = false;
    while (parser.next < argc && !standard->help && !standard->version && !standard->describe) {
        char *word = argv[parser.next];
        if (parser.next++ == skipped)
            continue;
        if (options_ended || !is_option(word)) {
            invocation->operands[invocation->operand_count++] = word;
            options_ended |= invocation->tool->options_end_at_operand;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            CLC_TRY(word[1] == '-' ? parse_long(&parser, word) : parse_letters(&parser, word));
        }
    }
    return clc_ok();
}

void clc_invocation_free(struct clc_invocation *invocation)
{
    struct clc_option_cursor cursor = {.tool = invocation->tool};
    while (invocation->options && clc_next_option(&cursor)) {
        if (cursor.option->type != CLC_OPTION_LIST)
            continue;
        void *member = (char *)values_of(invocation, &cursor) + cursor.option->offset;
        struct clc_option_list *list = member;
        free(list->items);
        list->items = NULL;
    }
    free(invocation->options);
    free(invocation->operands);
}
