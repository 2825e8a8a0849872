/* Draws a program from a seed, and plants a change in one. */
#include "tests/random_programs/program.h"

static bool fits(const struct program *program, const struct operation *operation,
                 const struct place *place)
{
    enum memory_kind kind = program->kinds[place->memory];
    bool is_box = operation->height > 1 || kind == IMAGE;
    /* PoCL 3.1 crashes on a rectangle of a sub-buffer. */
    if ((place->view != WHOLE && (kind != BUFFER || is_box)) || (is_box && kind > IMAGE))
        return false;
    if (is_box && place->pitch == ROW && place->offset % ROW + operation->width > ROW)
        return false;
    return place->offset + (operation->height - 1) * place->pitch + operation->width <=
           view_size(program, place->view);
}

static bool has_call(enum verb verb, enum memory_kind from, enum memory_kind to, bool is_box)
{
    switch (verb) {
    case POKE:
        return to == FINE_SVM;
    case FILL:
    case WRITE_MAPPED:
    case UPDATE_MAPPED:
    case BOUNCE_MAPPED:
        return to == IMAGE ? verb != BOUNCE_MAPPED : !is_box;
    case READ_MAPPED:
        return from == IMAGE || !is_box;
    case COPY:
        return (from <= IMAGE) == (to <= IMAGE) || from == FINE_SVM || to == FINE_SVM;
    case SET:
        return (from != IMAGE || to == BUFFER) && (to != IMAGE || from == BUFFER);
    case ADD:
        return from != IMAGE && to != IMAGE;
    case SET_AND_LOOK:
        return from != IMAGE && to == FINE_SVM;
    default:
        return true;
    }
}

bool is_possible(const struct program *program, const struct operation *operation)
{
    const struct place *from = &operation->from, *to = &operation->to;
    enum verb verb = operation->verb;
    if (!operation->width || (has_source(verb) && !fits(program, operation, from)) ||
        (has_target(verb) && !fits(program, operation, to)))
        return false;
    if (verb == UPDATE_MAPPED
            ? from->memory != to->memory || from->offset != to->offset || from->view != to->view
            : verb >= COPY && from->memory == to->memory)
        return false;
    /* A copy between a buffer and an image has no pitch for the buffer. */
    bool packed =
        verb == COPY && program->kinds[from->memory] + program->kinds[to->memory] == IMAGE;
    for (const struct place *place = from; place; place = place == from ? to : NULL)
        if (place->pitch !=
                (packed && program->kinds[place->memory] == BUFFER ? operation->width : ROW) ||
            (packed && place->view != WHOLE))
            return false;
    return has_call(verb, program->kinds[from->memory], program->kinds[to->memory],
                    operation->height > 1);
}

static struct place draw_place(const struct program *program, uint64_t *state, size_t width)
{
    struct place place = {.memory = below(state, MEMORIES), .pitch = ROW};
    place.view = below(state, 2) ? WHOLE : below(state, VIEWS);
    place.offset = below(state, 2) ? 0 : below(state, view_size(program, place.view));
    place.pitch = below(state, 4) ? ROW : width;
    return place;
}

static struct operation all_of(const struct program *program, uint64_t *state, enum verb verb,
                               unsigned memory)
{
    bool is_image = program->kinds[memory] == IMAGE;
    struct place place = {.memory = memory, .pitch = ROW};
    struct operation operation = {verb, place, place, is_image ? ROW : ROW * program->rows,
                                  .height = is_image ? program->rows : 1};
    operation.value = below(state, UINT32_MAX);
    operation.style = below(state, SIZE_MAX);
    return operation;
}

static struct operation draw_operation(const struct program *program, uint64_t *state)
{
    static const enum verb common[] = {SET, SET, ADD, ADD, COPY, WRITE, READ};
    enum verb verb = below(state, 3) ? below(state, VERBS) : common[below(state, COUNT(common))];
    struct operation operation = all_of(program, state, verb, below(state, MEMORIES));
    /* The device may lack what the verb needs. */
    for (unsigned tries = 0; verb > CREATE_FULL && tries < 1000; tries++) {
        size_t shape = below(state, 4), words = ROW * program->rows;
        operation.height = shape ? 1 : 1 + below(state, program->rows);
        operation.width = shape == 0   ? 1 + below(state, ROW)
                          : shape == 1 ? words >> below(state, 2)
                                       : 1 + below(state, words / 2);
        operation.from = draw_place(program, state, operation.width);
        operation.to =
            verb == UPDATE_MAPPED ? operation.from : draw_place(program, state, operation.width);
        if (is_possible(program, &operation))
            return operation;
    }
    return verb > CREATE_FULL ? draw_operation(program, state) : operation;
}

void draw_program(struct program *program, uint64_t seed, struct features features)
{
    uint64_t state = mix(seed);
    const bool has[] = {true, features.images, features.coarse, features.fine};
    /* The larger size takes more than one chunk of a capture. */
    *program = (struct program){.rows = below(&state, 8) ? 32 : MAX_ROWS};
    program->late_reads = features.late_reads;
    program->style = below(&state, SIZE_MAX);
    for (unsigned i = 0; i < MEMORIES; i++) {
        enum memory_kind kind = i < 2 ? BUFFER : below(&state, COUNT(has));
        program->kinds[i] = has[kind] ? kind : BUFFER;
        program->operations[program->count++] =
            all_of(program, &state, below(&state, 4) ? CREATE_FULL : CREATE_EMPTY, i);
    }
    for (size_t count = 15 + below(&state, 40); count > 0; count--)
        program->operations[program->count++] = draw_operation(program, &state);
    /* Whatever came before, there is a launch, and something to read. */
    struct operation launch = all_of(program, &state, SET, 0);
    launch.to.memory = 1;
    launch.width /= 2;
    program->operations[program->count++] = all_of(program, &state, WRITE, 0);
    program->operations[program->count++] = launch;
    launch.verb = READ;
    launch.from = launch.to;
    launch.style++;
    program->operations[program->count++] = launch;
    for (unsigned i = 0; i < MEMORIES; i++)
        program->operations[program->count++] = all_of(program, &state, READ, i);
}

enum change {
    UPLOAD,
    SCALAR,
    PATTERN,
    SOURCE,
    KERNEL,
    RANGE,
    DROPPED,
    ADDED,
    SWAPPED,
    FROM_MEMORY,
    FROM_OFFSET,
    TO_MEMORY,
    TO_OFFSET
};
static const char *const changes[] = {
    "an upload",        "a scalar",        "a pattern",          "a macro",   "a kernel",
    "a range",          "a command less",  "a command more",     "the order", "what is read",
    "where it is read", "what is written", "where it is written"};

/* False where that kind of change does not suit the operation. */
static bool change(struct program *program, enum change kind, size_t at, uint64_t *state)
{
    struct operation *operation = &program->operations[at], other = *operation;
    enum verb verb = operation->verb;
    size_t behind = (program->count - at - 1) * sizeof other;
    if (kind != UPLOAD && (at < MEMORIES || verb <= CREATE_FULL))
        return false;
    /* No tool sees which of its own words the host loads. */
    if (verb == SET_AND_LOOK && kind != SCALAR)
        return false;
    switch (kind) {
    case UPLOAD:
        operation->flipped = 1 + below(state, operation->width * operation->height);
        return true;
    case SCALAR:
    case PATTERN:
        operation->value++;
        return kind == SCALAR ? verb >= SET : verb == FILL;
    case SOURCE:
        return ++program->bias;
    case KERNEL:
        operation->verb = verb == SET ? ADD : SET;
        return verb >= SET && is_possible(program, operation);
    case RANGE:
        operation->width--;
        break;
    case DROPPED:
        memmove(operation, operation + 1, behind);
        return program->count--;
    case ADDED:
        memmove(operation + 1, operation, behind + sizeof other);
        *operation = draw_operation(program, state);
        program->count++;
        return operation->verb != SET_AND_LOOK;
    case SWAPPED:
        *operation = operation[-1];
        operation[-1] = other;
        return at > MEMORIES;
    case FROM_MEMORY:
    case TO_MEMORY:
        (kind == FROM_MEMORY ? &operation->from : &operation->to)->memory = below(state, MEMORIES);
        break;
    default:
        (kind == FROM_OFFSET ? &operation->from : &operation->to)->offset++;
    }
    return is_possible(program, operation);
}

const char *plant_change(struct program *program, uint64_t seed)
{
    uint64_t state = mix(~seed), before = model_digest(program);
    for (size_t tries = 0;; tries++) {
        struct program changed = *program;
        enum change kind = (seed + tries / 100) % COUNT(changes);
        if (change(&changed, kind, below(&state, program->count), &state) &&
            model_digest(&changed) != before) {
            *program = changed;
            return changes[kind];
        }
    }
}
