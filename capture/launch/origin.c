#include "capture/launch/origin.h"

#include "format/record/label.h"

void (*_Atomic launch_find_origin)(struct launch *launch, struct origin *origin);

struct operand {
    struct clc_label label;
    uint64_t origin;
    bool taken;
};

struct search {
    struct launch *launch;
    struct operand *operands;
    size_t operand_count, next; /* pointers mostly come in the order of their operands */
    uint64_t began;
    struct clc_buffer found;
};

static void locate_operands(struct search *search, const struct origin *origin)
{
    if (origin->operand_count)
        search->operands = clc_arena_array(&search->launch->arena, origin->operand_count,
                                           sizeof *search->operands);
    for (size_t i = 0; search->operands && i < origin->operand_count; i++) {
        struct operand *operand = &search->operands[search->operand_count];
        struct allocation *allocation = labels_locate(&origin->operands[i], &operand->label);
        if (!allocation)
            continue;
        operand->origin = clc_label_origin(&operand->label);
        search->operand_count++;
        object_drop(allocation);
    }
}

/* Operands that start at one byte, as a matrix and its transpose do, go to pointers in turn. */
static struct operand *choose_operand(struct search *search, uint64_t allocation, uint64_t offset)
{
    struct operand *best = NULL;
    int best_score = 0;
    for (size_t i = 0; i < search->operand_count && best_score < 3; i++) {
        size_t at = search->next + i;
        struct operand *operand =
            &search->operands[at < search->operand_count ? at : at - search->operand_count];
        if (operand->label.allocation != allocation ||
            offset - operand->label.offset >= operand->label.size)
            continue;
        int score = operand->origin != offset ? 1 : operand->taken ? 2 : 3;
        if (score > best_score) {
            best = operand;
            best_score = score;
        }
    }
    return best;
}

static void label_pointer(struct search *search, size_t argument, size_t position,
                          const struct allocation *allocation, uint64_t offset)
{
    struct operand *operand = choose_operand(search, allocation->record.id, offset);
    const struct clc_label *standing = labels_find_locked(allocation, offset);
    if (!operand && !standing)
        return;
    struct clc_arena *arena = &search->launch->arena;
    struct clc_label label = operand ? operand->label : *standing;
    label.argument = (uint32_t)argument;
    label.position = (uint32_t)position;
    label.fresh = standing && standing->fresh;
    label.born = standing ? standing->born : 0;
    label.incidental = !operand && label.born < search->began;
    const char *name = !*label.name && standing ? standing->name : label.name;
    label.name = *name ? clc_arena_copy(arena, name, strlen(name)) : "";
    label.axes = clc_arena_copy(arena, label.axes, label.rank * sizeof *label.axes);
    if (operand) {
        operand->taken = true;
        search->next = (size_t)(operand - search->operands);
    }
    if (label.name && label.axes)
        clc_buffer_append(&search->found, &label, sizeof label);
}

static const struct allocation *reached(const struct launch *launch, uint64_t id)
{
    for (size_t i = 0; i < launch->reach_count; i++)
        if (launch->reach[i]->record.id == id)
            return launch->reach[i];
    return NULL;
}

static void label_argument(struct search *search, size_t index)
{
    const struct launch *launch = search->launch;
    const struct clc_argument *argument = &launch->record.arguments[index];
    const struct allocation *allocation = reached(launch, argument->allocation);
    if (allocation && argument->kind != CLC_ARGUMENT_IMAGE)
        label_pointer(search, index, 0, allocation, argument->offset);
    const struct clc_address_map *pointers = &launch->queue->context->pointers;
    uint64_t low = pointers->lowest, span = pointers->highest - low;
    for (size_t at = 0; at + sizeof(uint64_t) <= argument->value.size; at++) {
        uint64_t word = word_at(argument->value.data, at);
        if (word - low < span && (allocation = clc_address_map_find(pointers, word)) &&
            reached(launch, allocation->record.id))
            label_pointer(search, index, at, allocation, word - allocation->record.address);
    }
}

void launch_take_origin(struct launch *launch)
{
    struct clc_launch *record = &launch->record;
    struct origin origin = {0};
    void (*find)(struct launch *, struct origin *) = launch_find_origin;
    labels_catch_up();
    if (find)
        find(launch, &origin);
    record->operation = origin.operation ? origin.operation : "";
    record->place = origin.place;
    record->stack = origin.stack;
    if (!origin.operand_count && !labels_exist())
        return;

    struct search search = {launch, .began = origin.began};
    locate_operands(&search, &origin);
    state_lock();
    for (size_t i = 0; i < record->argument_count; i++)
        label_argument(&search, i);
    if (search.found.size)
        record->labels = clc_arena_copy(&launch->arena, search.found.data, search.found.size);
    record->label_count = record->labels ? search.found.size / sizeof *record->labels : 0;
    for (size_t i = 0; i < record->label_count; i++) {
        const struct clc_label *label = &record->labels[i];
        struct clc_label *standing =
            label->fresh && !label->incidental
                ? labels_find_locked(reached(launch, label->allocation), label->offset)
                : NULL;
        if (standing)
            standing->fresh = false;
    }
    state_unlock();
    clc_buffer_free(&search.found);
}
