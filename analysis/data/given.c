#include "analysis/data/given.h"

#include "analysis/data/npy.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_GIVEN = 64
};

static struct given {
    const char *text;
    char kernel[256], argument[128]; /* "" stands for any */
    struct clc_selector *launches;   /* NULL where `kernel` is only a name */
    struct clc_type type;
    bool used;
} given[MOST_GIVEN], bare;
static size_t given_count;
static clc_type_source source;
static void *source_context;

clc_status clc_give_type(const char *text)
{
    const char *equals = strrchr(text, '=');
    if (!equals) {
        bare.text = text;
        return clc_npy_parse_type(text, &bare.type);
    }
    if (given_count == MOST_GIVEN)
        return clc_fail(CLC_UNSUPPORTED, "there are over %d; put them in --rules", MOST_GIVEN);
    struct given *added = &given[given_count];
    const char *colon = memrchr(text, ':', (size_t)(equals - text));
    const char *argument = colon ? colon + 1 : text;
    size_t kernel_size = colon ? (size_t)(colon - text) : 0, size = (size_t)(equals - argument);
    if (!size || size >= sizeof added->argument || kernel_size >= sizeof added->kernel)
        return clc_fail(CLC_INVALID, "write '%s' as TYPE, ARG=TYPE or KERNEL:ARG=TYPE", text);
    memcpy(added->kernel, text, kernel_size);
    memcpy(added->argument, argument, size);
    CLC_TRY(clc_npy_parse_type(equals + 1, &added->type));
    /* A C++ name has commas of its own. */
    if (kernel_size && !strpbrk(added->kernel, "(<"))
        CLC_TRY(clc_selector_parse(added->kernel, &added->launches));
    added->text = text;
    given_count++;
    return clc_ok();
}

void clc_give_types_from(clc_type_source ask, void *context)
{
    source = ask;
    source_context = context;
}

static bool picks(const struct given *entry, const struct clc_launch_view *view, size_t index)
{
    struct clc_launch_operand operand = clc_operand(view, index);
    bool named = entry->launches
                     ? clc_launch_selected(entry->launches, &view->launch, &view->kernel)
                     : !*entry->kernel || clc_name_matches(entry->kernel, view->kernel.name);
    return named && (strcmp(entry->argument, operand.id) == 0 ||
                     clc_name_matches(entry->argument, clc_launch_parameter(view, index)->name) ||
                     (operand.label && clc_name_matches(entry->argument, operand.label->name)));
}

const struct clc_type *clc_given_type(const struct clc_launch_view *view, size_t index)
{
    const struct clc_type *type = source ? source(source_context, view, index) : NULL;
    for (size_t i = given_count; i-- > 0;) {
        if (!picks(&given[i], view, index))
            continue;
        given[i].used = true;
        type = type ? type : &given[i].type;
    }
    return type;
}

const struct clc_type *clc_given_bare_type(void)
{
    return bare.text ? &bare.type : NULL;
}

const char *clc_given_type_text(size_t index)
{
    return index < given_count ? given[index].text : index == given_count ? bare.text : NULL;
}

const char *clc_given_type_unused(void)
{
    for (size_t i = 0; i < given_count; i++)
        if (!given[i].used)
            return given[i].text;
    return NULL;
}
