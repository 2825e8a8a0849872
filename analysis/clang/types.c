#include "analysis/clang/types.h"

#include "analysis/clang/kernels.h"
#include "analysis/data/given.h"

#include <stdio.h>
#include <string.h>

#define MAX_LINK_DEPTH 4
#define MAX_BUILD_BYTES ((size_t)64 << 20)

struct fact {
    const uint8_t *body;
    size_t size;
    bool disputed; /* it depends on what a vendor defines */
};

/* What one visitor said of one program, in whichever capture. */
struct program {
    struct clc_buffer answer;
    struct clc_dictionary facts;
    char trouble[512];
};

struct question {
    struct clc_reader *reader;
    uint64_t device;
    bool habits;
    struct clc_arena arena;
    struct clc_buffer builds; /* those with a source that the kernel's was linked from */
};

static void list_builds(struct question *question, uint64_t id, unsigned depth)
{
    struct clc_build build;
    if (question->arena.total > MAX_BUILD_BYTES ||
        clc_failed(
            clc_reader_find(question->reader, CLC_RECORD_BUILD, id, &question->arena, &build)))
        return;
    /* C++ has more ways to reach memory than are looked for. */
    if (build.origin == CLC_ORIGIN_SOURCE && build.source.size &&
        !(question->habits && strstr(build.options, "++")))
        clc_buffer_append(&question->builds, &build, sizeof build);
    for (size_t i = 0; depth < MAX_LINK_DEPTH && i < build.input_count; i++)
        list_builds(question, build.inputs[i], depth + 1);
}

/* A hash of all that the answer depends on. False: there is none. */
static bool key_of(struct question *question, struct clc_hash *key)
{
    struct clc_buffer text = {0};
    struct clc_device device;
    if (!clc_failed(clc_reader_find(question->reader, CLC_RECORD_DEVICE, question->device,
                                    &question->arena, &device)))
        clc_buffer_printf(&text, "%s\n%s\n%s\n", device.name, device.version, device.driver);
    const struct clc_build *builds = (const void *)question->builds.data;
    for (size_t i = 0; i < question->builds.size / sizeof *builds; i++) {
        clc_buffer_printf(&text, "%d %s\n", question->habits, builds[i].options);
        for (size_t j = 0; j < builds[i].folder_count; j++)
            clc_buffer_printf(&text, "%s\n", builds[i].folders[j]);
        clc_buffer_append(&text, &builds[i].source, sizeof builds[i].source);
        for (size_t j = 0; j < builds[i].include_count; j++) {
            const struct clc_include *include = &builds[i].includes[j];
            clc_buffer_append(&text, include->name, strlen(include->name) + 1);
            clc_buffer_append(&text, &include->text, sizeof include->text);
        }
    }
    bool made = !text.failed && question->builds.size;
    *key = clc_hash_bytes(text.data, text.size);
    clc_buffer_free(&text);
    return made;
}

static void index_facts(struct program *program)
{
    const struct clc_buffer *answer = &program->answer;
    struct clc_fact_head head;
    for (size_t at = 0; at < answer->size; at += sizeof head + head.name_size + head.body_size) {
        memcpy(&head, answer->data + at, sizeof head);
        const uint8_t *name = answer->data + at + sizeof head, *body = name + head.name_size;
        struct fact *fact = clc_dictionary_add(&program->facts, name, head.name_size);
        if (fact && fact->body)
            fact->disputed |=
                fact->size != head.body_size || memcmp(fact->body, body, fact->size) != 0;
        else if (fact)
            *fact = (struct fact){.body = body, .size = head.body_size};
    }
}

static void parse(const struct question *question, struct program *program)
{
    const struct clc_build *builds = (const void *)question->builds.data;
    for (size_t i = 0; i < question->builds.size / sizeof *builds; i++) {
        clc_status status = clc_parse_build(
            question->reader, &builds[i], question->device,
            CLC_PARSE_DOUBTS | (question->habits ? CLC_PARSE_BODIES : 0),
            question->habits ? clc_visit_habits : clc_visit_layouts, NULL, &program->answer);
        if (clc_failed(status))
            snprintf(program->trouble, sizeof program->trouble, "%s", status.message);
    }
    program->facts.value_size = sizeof(struct fact);
    index_facts(program);
}

/* NULL unless it is certain. */
static const struct fact *find_fact(struct clc_types *types, struct clc_reader *reader,
                                    const struct clc_launch_view *view, bool habits,
                                    const char *name)
{
    struct question question = {.reader = reader, .device = view->launch.device, .habits = habits};
    struct clc_hash key;
    list_builds(&question, view->kernel.build, 0);
    types->programs.value_size = sizeof(struct program);
    struct program *program =
        key_of(&question, &key) ? clc_dictionary_add(&types->programs, &key, sizeof key) : NULL;
    if (program && !program->facts.value_size)
        parse(&question, program);
    clc_buffer_free(&question.builds);
    clc_arena_free(&question.arena);
    types->trouble = program && *program->trouble ? program->trouble : NULL;
    const struct fact *fact =
        program ? clc_dictionary_find(&program->facts, name, strlen(name) + 1) : NULL;
    return fact && fact->size && !fact->disputed ? fact : NULL;
}

static bool declared_type(struct clc_types *types, struct clc_reader *reader,
                          const struct clc_launch_view *view, size_t index, struct clc_type *type)
{
    char name[sizeof type->name], key[1024];
    snprintf(name, sizeof name, "%s", clc_launch_parameter(view, index)->type);
    char *star = strrchr(name, '*');
    if (star)
        *star = '\0';
    /* An address may be passed as an integer, and a pointer may be NULL. */
    if (view->launch.domain == CLC_DOMAIN_CUDA &&
        !star == (view->launch.arguments[index].kind == CLC_ARGUMENT_POINTER))
        return false;
    /* The other names that clc_type_parse() knows are free for a program's own use. */
    enum clc_scalar last =
        view->launch.domain == CLC_DOMAIN_CUDA ? CLC_SCALAR_FLOAT8_E5M2 : CLC_SCALAR_DOUBLE;
    if (clc_type_parse(name, type) && type->members[0].scalar >= CLC_SCALAR_CHAR &&
        type->members[0].scalar <= last)
        return true;
    uint32_t kind = view->launch.arguments[index].kind;
    if (strcmp(name, "void") == 0 || index >= view->launch.argument_count ||
        kind >= CLC_ARGUMENT_SAMPLER)
        return false;
    snprintf(key, sizeof key, "%s %zu", view->kernel.name, index);
    const struct fact *fact = find_fact(types, reader, view, false, key);
    if (!fact)
        return false;
    memcpy(type, fact->body, fact->size);
    if (*name && strcmp(type->name, "struct") == 0)
        memcpy(type->name, name, sizeof name);
    return true;
}

void clc_argument_type(struct clc_types *types, struct clc_reader *reader,
                       const struct clc_launch_view *view, size_t index, struct clc_type *type)
{
    const struct clc_argument *argument = &view->launch.arguments[index];
    const struct clc_label *label = clc_operand(view, index).label;
    const struct clc_label_type *labelled = label ? clc_label_type(label->type) : NULL;
    bool memory = clc_argument_has_memory(argument) || argument->kind == CLC_ARGUMENT_BUFFER;
    const struct clc_type *given = memory ? clc_given_type(view, index) : NULL;
    if (given)
        *type = *given;
    else if (argument->image)
        clc_type_of_image(argument->image, type);
    else if (labelled && clc_type_parse(labelled->scalar, type))
        clc_type_of_scalar(type->members[0].scalar, labelled->lanes, type);
    else if (!declared_type(types, reader, view, index, type) ||
             (argument->kind == CLC_ARGUMENT_VALUE && argument->value.size != type->size))
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, type);
    if (memory && !given && !clc_type_known(type) && clc_given_bare_type())
        *type = *clc_given_bare_type();
}

unsigned clc_kernel_habits(struct clc_types *types, struct clc_reader *reader,
                           const struct clc_launch_view *view)
{
    const struct fact *fact = find_fact(types, reader, view, true, view->kernel.name);
    return fact ? fact->body[0] : CLC_ALL_HABITS;
}

void clc_types_free(struct clc_types *types)
{
    for (size_t i = 0; i < types->programs.count; i++) {
        struct program *program = clc_dictionary_at(&types->programs, i);
        clc_dictionary_free(&program->facts);
        clc_buffer_free(&program->answer);
    }
    clc_dictionary_free(&types->programs);
}
