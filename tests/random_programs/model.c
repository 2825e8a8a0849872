/* What a program computes, worked out on the host with no OpenCL. */
#include "tests/random_programs/program.h"

uint64_t digest_words(uint64_t name, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        name = mix(name + words[i]);
    return name;
}

static size_t index_of(const struct program *program, const struct operation *operation,
                       const struct place *place, size_t i)
{
    return view_start(program, place->view) + place->offset + i / operation->width * place->pitch +
           i % operation->width;
}

static uint32_t result_of(const struct program *program, const struct operation *operation,
                          uint32_t given, uint32_t source, uint32_t target)
{
    switch (operation->verb) {
    case FILL:
        return operation->value;
    case COPY:
    case BOUNCE:
    case BOUNCE_MAPPED:
        return source;
    case SET:
    case SET_AND_LOOK:
        return source * 3 + operation->value + program->bias;
    case ADD:
        return target + source * 3 + operation->value + program->bias;
    default:
        return given;
    }
}

bool model_apply(struct model *model, const struct program *program,
                 const struct operation *operation)
{
    enum verb verb = operation->verb;
    const struct place *from = &operation->from, *to = &operation->to;
    size_t count = operation->width * operation->height;
    for (size_t i = 0; has_source(verb) && i < count; i++)
        if (!model->defined[from->memory][index_of(program, operation, from, i)] ||
            (verb == ADD && !model->defined[to->memory][index_of(program, operation, to, i)]))
            return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t source = has_source(verb)
                              ? model->words[from->memory][index_of(program, operation, from, i)]
                              : 0;
        model->seen[i] = source;
        model->given[i] =
            (source + (uint32_t)mix(operation->value + i)) ^ (operation->flipped == i + 1);
        if (!has_target(verb))
            continue;
        size_t at = index_of(program, operation, to, i);
        uint32_t *target = &model->words[to->memory][at];
        *target = result_of(program, operation, model->given[i], source, *target);
        model->defined[to->memory][at] = verb != CREATE_EMPTY;
        if (verb == SET_AND_LOOK)
            model->seen[i] = *target;
    }
    if (!has_target(verb) || verb == UPDATE_MAPPED || verb == RELAY || verb == SET_AND_LOOK)
        model->digest += digest_words(operation->style, model->seen, count);
    return true;
}

uint64_t model_digest(const struct program *program)
{
    struct model *model = calloc(1, sizeof *model);
    EXPECT(model);
    for (size_t i = 0; i < program->count; i++)
        model_apply(model, program, &program->operations[i]);
    uint64_t digest = model->digest;
    free(model);
    return digest;
}
