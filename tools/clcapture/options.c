#include "tools/clcapture/launcher.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct clc_option options[CLC_MAX_OPTIONS];

static bool names_library(const struct clc_setting *setting)
{
    return setting->value && strcmp(setting->value, "LIB") == 0;
}

static bool names_kernel(const struct clc_setting *setting)
{
    return setting->offset == offsetof(struct clc_settings, replace);
}

static enum clc_option_type type_of(const struct clc_setting *setting)
{
    if (!setting->value)
        return CLC_OPTION_FLAG;
    if (setting->offset == offsetof(struct clc_settings, tracers) || names_kernel(setting))
        return CLC_OPTION_LIST;
    return names_library(setting) || strcmp(setting->value, "DIR") == 0 ? CLC_OPTION_PATH
                                                                        : CLC_OPTION_TEXT;
}

const struct clc_option_use *options_describe(void)
{
    static struct clc_option_group group = {.options = options};
    static const struct clc_option_use uses[] = {{&group, 0}, {0}};
    for (group.count = 0; group.count < clc_setting_count; group.count++) {
        const struct clc_setting *setting = &clc_setting_table[group.count];
        options[group.count] = (struct clc_option){
            .name = setting->option,
            .letter = setting->letter,
            .value = setting->value,
            .help = setting->help,
            .choices = setting->choices,
            .type = type_of(setting),
            .offset = group.count * sizeof(((struct option_values *)NULL)->of[0]),
        };
    }
    return uses;
}

/* The app may change directory. A bare name that is no file here is left to dlopen's search. */
static clc_status append_library(struct clc_buffer *text, const char *option, const char *name)
{
    char path[PATH_MAX];
    if (realpath(name, path))
        name = path;
    else if (strchr(name, '/'))
        return clc_fail_errno("%s %s", option, name);
    if (strchr(name, ':'))
        return clc_fail(CLC_INVALID, "%s: the path %s may not hold a colon", option, name);
    clc_buffer_printf(text, "%s%s", text->size ? ":" : "", name);
    return clc_ok();
}

static clc_status export_setting(const struct clc_setting *setting, const char *const *words,
                                 size_t count)
{
    char option[64];
    (void)snprintf(option, sizeof(option), "--%s", setting->option);
    struct clc_buffer text = {0};
    struct clc_settings scratch;
    clc_status status;
    for (size_t i = 0; i < count; i++) {
        if (names_library(setting))
            CLC_TRY_CLEANUP(append_library(&text, option, words[i]));
        else if (names_kernel(setting))
            CLC_TRY_CLEANUP(append_replacement(&text, words[i]));
        else
            clc_buffer_printf(&text, "%s", words[i]);
    }
    CLC_TRY_CLEANUP(clc_buffer_status(&text));
    CLC_TRY_CLEANUP(clc_setting_apply(setting, option, clc_buffer_text(&text), &scratch));
    if (setenv(setting->variable, clc_buffer_text(&text), 1) != 0)
        status = clc_no_memory();
cleanup:
    clc_buffer_free(&text);
    return status;
}

clc_status options_export(const struct option_values *values, struct clc_settings *settings)
{
    static const char *const yes = "1";
    for (size_t i = 0; i < clc_setting_count; i++) {
        const char *const *words = &values->of[i].text;
        size_t count = *words != NULL;
        if (options[i].type == CLC_OPTION_FLAG) {
            words = &yes;
            count = values->of[i].flag;
        } else if (options[i].type == CLC_OPTION_LIST) {
            words = values->of[i].list.items;
            count = values->of[i].list.count;
        }
        if (count)
            CLC_TRY(export_setting(&clc_setting_table[i], words, count));
    }
    return clc_settings_from_environment(settings);
}
