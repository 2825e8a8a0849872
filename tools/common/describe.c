#include "tools/common/describe.h"

#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

clc_status clc_describe(const struct clc_tool *root, const char *format)
{
    static const struct {
        const char *name;
        void (*print)(const struct clc_tool *root);
    } formats[] = {
        {"man", clc_print_man_page},
        {"markdown", clc_print_markdown},
        {"bash", clc_print_bash_completion},
        {"zsh", clc_print_zsh_completion},
    };
    for (size_t i = 0; i < CLC_COUNT(formats); i++) {
        if (strcmp(format, formats[i].name) == 0) {
            formats[i].print(root);
            return clc_ok();
        }
    }
    return clc_fail(CLC_INVALID, "--describe: '%s' is not one of man, markdown, bash, zsh", format);
}

struct clc_usage_line clc_usage_line(const struct clc_tool *root, const struct clc_tool *tool)
{
    struct clc_usage_line line;
    bool nested = tool != root, has_operands = tool->operands && *tool->operands;
    snprintf(line.text, sizeof line.text, "%s%s%s [OPTIONS]%s%s", root->name, nested ? " " : "",
             nested ? tool->name : "", has_operands ? " " : "", has_operands ? tool->operands : "");
    return line;
}

static void lay_out_option(const struct clc_layout *layout, const struct clc_option *option)
{
    struct clc_buffer term = {0}, text = {0};
    if (option->letter)
        clc_buffer_printf(&term, "-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        clc_buffer_printf(&term, "--%s", option->name);
    if (option->value)
        clc_buffer_printf(&term,
                          !option->implied   ? " %s"
                          : option->is_value ? " [%s]"
                                             : "[=%s]",
                          option->value);

    clc_buffer_printf(&text, "%s", option->help);
    bool choices_named = true;
    for (size_t i = 0; option->choices && option->choices[i]; i++)
        choices_named &= strstr(option->help, option->choices[i]) != NULL;
    for (size_t i = 0; !choices_named && option->choices[i]; i++)
        clc_buffer_printf(&text, "%s%s", i ? ", " : ": ", option->choices[i]);
    if (option->initial)
        clc_buffer_printf(&text, " (default: %s)", option->initial);

    layout->item(clc_buffer_text(&term), clc_buffer_text(&text));
    clc_buffer_free(&term);
    clc_buffer_free(&text);
}

static const char *title_of(const struct clc_option_group *group)
{
    return group->title ? group->title : "Options";
}

static void lay_out_section(const struct clc_layout *layout, const struct clc_tool *tool,
                            const char *title)
{
    bool begun = false;
    for (struct clc_option_cursor cursor = {.tool = tool}; clc_next_option(&cursor);) {
        if (cursor.option->hidden || strcmp(title_of(cursor.group), title) != 0)
            continue;
        if (!begun) {
            layout->heading(title);
            fputs(layout->before_list, stdout);
            begun = true;
        }
        lay_out_option(layout, cursor.option);
    }
}

/* Groups of one title share a section, at the place of the first. */
static void lay_out_options(const struct clc_layout *layout, const struct clc_tool *tool)
{
    for (struct clc_option_cursor cursor = {.tool = tool}; clc_next_option(&cursor);) {
        struct clc_option_cursor first = {.tool = tool};
        while (clc_next_option(&first) &&
               strcmp(title_of(first.group), title_of(cursor.group)) != 0)
            continue;
        if (first.option == cursor.option)
            lay_out_section(layout, tool, title_of(cursor.group));
    }
}

void clc_lay_out(const struct clc_layout *layout, const struct clc_tool *tool)
{
    if (tool->description)
        layout->paragraphs(tool->description);
    if (tool->subcommands) {
        layout->heading("Commands");
        fputs(layout->before_list, stdout);
        for (size_t i = 0; tool->subcommands[i]; i++)
            layout->item(tool->subcommands[i]->name, tool->subcommands[i]->summary);
    }
    lay_out_options(layout, tool);
    if (tool->exit_status) {
        layout->heading("Exit status");
        layout->paragraphs(tool->exit_status);
    }
    if (tool->examples) {
        layout->heading("Examples");
        for (const struct clc_example *example = tool->examples; example->command; example++)
            if (layout->example)
                layout->example(example);
            else
                layout->item(example->command, example->purpose);
    }
}
