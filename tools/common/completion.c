#include "tools/common/describe.h"

#include <stdio.h>
#include <string.h>

static bool wants_file(const struct clc_option *option)
{
    static const char *const hints[] = {"FILE", "DIR", "PATH", "LIB", "CAPTURE", ".yaml"};
    for (size_t i = 0; i < CLC_COUNT(hints); i++)
        if (strstr(option->value, hints[i]))
            return true;
    return option->type == CLC_OPTION_PATH;
}

static void print_choices(const struct clc_option *option)
{
    for (size_t i = 0; option->choices[i]; i++)
        printf("%s%s", i ? " " : "", option->choices[i]);
}

static void print_names(const struct clc_option *option, const char *between)
{
    if (option->letter)
        printf("-%c%s", option->letter, option->name ? between : "");
    if (option->name)
        printf("--%s", option->name);
}

static void print_subcommands(const struct clc_tool *root, const char *between)
{
    for (size_t i = 0; root->subcommands && root->subcommands[i]; i++)
        printf("%s%s", i ? between : "", root->subcommands[i]->name);
}

/* The branch that sets `options` to a command's, and answers for the value of one. */
static void print_bash_branch(const struct clc_tool *tool, const char *pattern)
{
    printf("    %s)\n        options='", pattern);
    for (struct clc_option_cursor cursor = {.tool = tool}; clc_next_option(&cursor);) {
        if (!cursor.option->hidden) {
            print_names(cursor.option, " ");
            putchar(' ');
        }
    }
    printf("'\n        case $previous in\n");
    for (struct clc_option_cursor cursor = {.tool = tool}; clc_next_option(&cursor);) {
        const struct clc_option *option = cursor.option;
        if (option->hidden || !option->value || option->implied)
            continue;
        printf("        ");
        print_names(option, " | ");
        if (option->choices) {
            printf(") mapfile -t COMPREPLY < <(compgen -W '");
            print_choices(option);
            printf("' -- \"$word\"); return ;;\n");
        } else {
            printf(") %sreturn ;;\n", wants_file(option) ? "compopt -o default 2>/dev/null; " : "");
        }
    }
    printf("        esac\n        ;;\n");
}

void clc_print_bash_completion(const struct clc_tool *root)
{
    printf("# bash completion for %s\n_%s()\n{\n"
           "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
           "    local command='' options\n"
           "    COMPREPLY=()\n"
           "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    [[ $word == = ]] && word=''\n",
           root->name, root->name);
    if (root->subcommands) {
        printf("    local earlier\n    for earlier in \"${COMP_WORDS[@]:1:COMP_CWORD - 1}\"; do\n"
               "        case $earlier in ");
        print_subcommands(root, " | ");
        printf(") command=$earlier; break ;; esac\n    done\n");
    }
    printf("    case $command in\n");
    for (size_t i = 0; root->subcommands && root->subcommands[i]; i++)
        print_bash_branch(root->subcommands[i], root->subcommands[i]->name);
    print_bash_branch(root, "*");
    printf("    esac\n    if [[ $word == -* ]]; then\n"
           "        mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$word\")\n"
           "        return\n    fi\n    compopt -o default 2>/dev/null\n");
    if (root->subcommands) {
        printf("    if [[ -z $command ]]; then\n        compopt -o plusdirs 2>/dev/null\n"
               "        mapfile -t COMPREPLY < <(compgen -W '");
        print_subcommands(root, " ");
        printf("' -- \"$word\")\n    fi\n");
    }
    if (root->options_end_at_operand)
        printf("    [[ -z $word || $word == */* ]] || "
               "mapfile -t COMPREPLY < <(compgen -c -- \"$word\")\n");
    printf("}\ncomplete -F _%s %s\n", root->name, root->name);
}

/* For a description inside single quotes in a spec of _arguments. */
static void print_zsh_text(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr("[]:\\$`", *text) ? "\\" : "", *text == '\n' ? ' ' : *text);
    }
}

static void print_zsh_spec(const struct clc_option *option, const char *name, const char *joint)
{
    printf(" \\\n            '*%s%s%s[", name, option->value ? joint : "",
           option->implied && !option->is_value && *joint == '=' ? "-" : "");
    print_zsh_text(option->help);
    putchar(']');
    if (option->value) {
        printf(option->implied ? "::" : ":");
        print_zsh_text(option->value);
        if (option->choices) {
            printf(":(");
            print_choices(option);
            putchar(')');
        } else {
            printf(wants_file(option) ? ":_files" : ": ");
        }
    }
    putchar('\'');
}

static void print_zsh_branch(const struct clc_tool *tool, const char *pattern)
{
    printf("    %s)\n        _arguments -s -S", pattern);
    for (struct clc_option_cursor cursor = {.tool = tool}; clc_next_option(&cursor);) {
        const struct clc_option *option = cursor.option;
        if (option->letter && !option->hidden)
            print_zsh_spec(option, clc_message("-%c", option->letter), "+");
        if (option->name && !option->hidden)
            print_zsh_spec(option, clc_message("--%s", option->name), "=");
    }
    if (tool->subcommands) {
        printf(" \\\n            '1: :{_alternative \"commands:command:(");
        print_subcommands(tool, " ");
        printf(")\" \"captures:capture:_files -/\"}'");
    } else if (tool->options_end_at_operand) {
        printf(" \\\n            '(-)1:program:_command_names -e' '*::arguments:_normal'");
    } else if (tool->max_operands) {
        printf(" \\\n            '*:capture:_files -/'");
    }
    printf("\n        ;;\n");
}

void clc_print_zsh_completion(const struct clc_tool *root)
{
    printf("#compdef %s\n\nlocal command=''\n", root->name);
    if (root->subcommands) {
        printf("if (( CURRENT > 2 )) && [[ $words[2] == (");
        print_subcommands(root, "|");
        printf(") ]]; then\n    command=$words[2]\n    shift words\n    (( CURRENT-- ))\nfi\n");
    }
    printf("case $command in\n");
    for (size_t i = 0; root->subcommands && root->subcommands[i]; i++)
        print_zsh_branch(root->subcommands[i], root->subcommands[i]->name);
    print_zsh_branch(root, "*");
    printf("esac\n");
}
