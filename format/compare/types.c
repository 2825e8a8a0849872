#include "format/compare/types.h"

#include "format/compare/source/declarations.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

#define MAX_PROGRAMS 8

/* The list is in order of last use. */
struct clc_types_program {
    const struct clc_reader *reader;
    uint64_t build;
    struct clc_declarations declarations;
    struct clc_types_program *prev, *next;
};

struct unit_files {
    struct clc_reader *reader;
    struct clc_arena *arena;
    struct clc_build build;
    const char **texts; /* of the includes that were read */
};

static const char *include_text(void *context, struct clc_token name, size_t parent, size_t *number)
{
    struct unit_files *files = context;
    const struct clc_include *includes = files->build.includes;
    *number = 0;
    for (size_t i = 0; i < files->build.include_count; i++)
        if ((clc_token_is(name, includes[i].name) ||
             (name.size && clc_token_is(name, includes[i].operand))) &&
            (!*number || includes[i].parent == parent))
            *number = i + 1;
    if (!*number || !files->texts)
        return NULL;
    const char **text = &files->texts[*number - 1];
    if (!*text)
        clc_ignore(clc_reader_text(files->reader, &includes[*number - 1].text, files->arena, text));
    return *text;
}

static const char *device_extensions(struct clc_reader *reader, uint64_t id,
                                     struct clc_arena *arena)
{
    struct clc_device device;
    if (clc_failed(clc_reader_find(reader, CLC_RECORD_DEVICE, id, arena, &device)))
        return NULL;
    for (size_t i = 0; i < device.property_count; i++)
        if (strcmp(device.properties[i].name, "CL_DEVICE_EXTENSIONS") == 0)
            return device.properties[i].value;
    return NULL;
}

static void read_build(struct clc_types_program *program, struct clc_reader *reader, uint64_t id,
                       uint64_t device, unsigned depth)
{
    struct clc_arena arena = {0};
    struct unit_files files = {.reader = reader, .arena = &arena};
    struct clc_translation_unit unit = {.include = include_text, .context = &files};
    if (!clc_failed(clc_reader_find(reader, CLC_RECORD_BUILD, id, &arena, &files.build))) {
        for (size_t i = 0; i < files.build.input_count && depth < 2; i++)
            read_build(program, reader, files.build.inputs[i], device, depth + 1);
        files.texts = clc_arena_array(&arena, files.build.include_count, sizeof *files.texts);
        unit.options = files.build.options;
        unit.extensions = device_extensions(reader, device, &arena);
        if (!clc_failed(clc_reader_text(reader, &files.build.source, &arena, &unit.source)))
            clc_declarations_read(&program->declarations, &unit);
    }
    clc_arena_free(&arena);
}

static void forget(struct clc_types *types, struct clc_types_program *program)
{
    DL_DELETE(types->programs, program);
    clc_declarations_free(&program->declarations);
    free(program);
}

static struct clc_declarations *declarations_of(struct clc_types *types, struct clc_reader *reader,
                                                const struct clc_launch_view *view)
{
    struct clc_types_program *program = types->programs;
    size_t count = 0;
    for (; program && (program->reader != reader || program->build != view->kernel.build); count++)
        program = program->next;
    if (program) {
        DL_DELETE(types->programs, program);
    } else {
        if (count == MAX_PROGRAMS)
            forget(types, types->programs->prev);
        if (!(program = calloc(1, sizeof *program)))
            return NULL;
        program->reader = reader;
        program->build = view->kernel.build;
        read_build(program, reader, view->kernel.build, view->launch.device, 0);
    }
    DL_PREPEND(types->programs, program);
    return &program->declarations;
}

/* The driver's name for the type, without its last star. */
static void pointee_name(const char *declared, char *name, size_t size)
{
    snprintf(name, size, "%s", declared);
    char *star = strrchr(name, '*');
    if (star)
        *star = '\0';
}

static bool is_built_in(const char *name, struct clc_type *type)
{
    /* The other names that clc_type_parse() knows are free for a program's own use. */
    return clc_type_parse(name, type) && type->members[0].scalar >= CLC_SCALAR_CHAR &&
           type->members[0].scalar <= CLC_SCALAR_DOUBLE;
}

static bool declared_type(struct clc_types *types, struct clc_reader *reader,
                          const struct clc_launch_view *view, size_t index, struct clc_type *type)
{
    char name[128], tag[136];
    pointee_name(clc_launch_parameter(view, index)->type, name, sizeof name);
    if (is_built_in(name, type))
        return true;
    if (!*name || strcmp(name, "void") == 0)
        return false;
    struct clc_declarations *declarations = declarations_of(types, reader, view);
    snprintf(tag, sizeof tag, "struct %s", name);
    return declarations && (clc_declarations_type(declarations, name, type) ||
                            clc_declarations_type(declarations, tag, type));
}

void clc_argument_type(struct clc_types *types, struct clc_reader *reader,
                       const struct clc_launch_view *view, size_t index, struct clc_type *type)
{
    const struct clc_argument *argument = &view->launch.arguments[index];
    if (argument->image)
        clc_type_of_image(argument->image, type);
    else if (!declared_type(types, reader, view, index, type) ||
             (argument->kind == CLC_ARGUMENT_VALUE && argument->value.size != type->size))
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, type);
}

void clc_types_free(struct clc_types *types)
{
    while (types->programs)
        forget(types, types->programs);
}

unsigned clc_kernel_habits(struct clc_types *types, struct clc_reader *reader,
                           const struct clc_launch_view *view)
{
    (void)types, (void)reader, (void)view;
    return CLC_ALL_HABITS;
}
