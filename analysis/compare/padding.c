/* Padding may hold junk: from the host, or from a kernel that stores a whole struct or 3-vector.
 * It is data where a kernel that can address it put it there: one that takes the memory for a type
 * with other padding, or whose source treats a padded type as another, as vstore3() does. */
#include "analysis/compare/comparer.h"

#include <stdlib.h>
#include <string.h>

#define MEMO_COUNT 256

/* One chunk of a version of an allocation. */
struct peephole {
    struct clc_content content;
    size_t held;
    uint8_t bytes[CLC_CHUNK_SIZE];
};

/* What the last launch that could address the padding did to one side's allocation. */
struct witness {
    bool found;
    bool blind;     /* its bytes are not at hand */
    uint64_t place; /* of the region's first byte in the allocation */
    struct peephole before, after;
};

/* Of the launches before `searched`, `found` - 1 is the last such launch; 0 if there is none. */
struct memo {
    uint64_t key[4], searched, found;
};

struct clc_padding {
    struct clc_comparer *comparer;
    const struct clc_subject *subject;
    const struct clc_type *type;
    bool unordered, asked;
    struct witness witnesses[2];
    struct memo memos[2][MEMO_COUNT];
};

struct clc_padding *clc_padding_create(void)
{
    return calloc(1, sizeof(struct clc_padding));
}

static bool same_layout(const struct clc_type *a, const struct clc_type *b)
{
    bool same = a->size == b->size && a->member_count == b->member_count;
    for (uint32_t i = 0; same && i < a->member_count; i++)
        same = a->members[i].offset == b->members[i].offset &&
               a->members[i].count * a->members[i].size == b->members[i].count * b->members[i].size;
    return same;
}

static bool opens(const struct clc_padding *padding, struct clc_reader *reader,
                  const struct clc_launch_view *view)
{
    return clc_kernel_habits(&padding->comparer->types, reader, view) &
           (padding->type->members[0].name[0] ? CLC_OPENS_STRUCTS : CLC_OPENS_VECTORS);
}

/* Whether a launch can address what is padding in the subject's type, at `place` of its memory. */
static bool reaches(const struct clc_padding *padding, struct clc_reader *reader,
                    const struct clc_launch_view *view, uint64_t allocation, uint64_t place)
{
    struct clc_types *types = &padding->comparer->types;
    int64_t origin = (int64_t)place - padding->subject->region.start;
    bool named = false;
    for (size_t i = 0; i < view->launch.argument_count; i++) {
        const struct clc_argument *argument = &view->launch.arguments[i];
        if (argument->allocation != allocation ||
            (argument->kind == CLC_ARGUMENT_BUFFER &&
             (argument->offset + argument->size <= place ||
              argument->offset >= place + padding->subject->sizes[0])))
            continue;
        struct clc_type type;
        named = true;
        clc_argument_type(types, reader, view, i, &type);
        /* A launch's other arguments are compared by their own types. */
        if (padding->subject->pieces && (!same_layout(&type, padding->type) ||
                                         ((int64_t)argument->offset - origin) % type.size))
            return true;
    }
    return named && opens(padding, reader, view);
}

static void testify(struct witness *witness, const struct clc_launch_memory *memory)
{
    witness->found = true;
    witness->before.content = memory->before.content;
    witness->after.content = memory->after;
    witness->before.held = witness->after.held = SIZE_MAX;
}

/* Goes back from a read-back's writer to the launch that made its allocation's padding data. */
static void find_witness(struct clc_padding *padding, size_t side)
{
    const struct clc_subject *subject = padding->subject;
    struct clc_reader *reader = subject->sides[side].reader;
    const struct clc_launch_view *writer = subject->sides[side].view;
    uint64_t allocation = subject->region.sides[side].data.allocation,
             place = subject->places[side];
    uint64_t key[] = {clc_reader_info(reader)->number, allocation, padding->type->size, place};
    struct memo *memo = &padding->memos[side][allocation % MEMO_COUNT];
    uint64_t end = writer->launch.id + 1;
    if (memcmp(memo->key, key, sizeof key) != 0 || memo->searched > end)
        *memo = (struct memo){{key[0], key[1], key[2], key[3]}, 0, 0};
    const struct clc_launch_memory *memory = clc_launch_memory(writer, allocation);
    uint64_t created = memory ? memory->allocation.call : 0;
    struct clc_launch_view view = {0};
    for (uint64_t id = end; id-- > memo->searched;) {
        if (clc_failed(clc_launch_load(reader, id, &view)))
            continue;
        if (view.launch.call && view.launch.call < created)
            break;
        memory = clc_launch_memory(&view, allocation);
        if (memory && !(view.has_outputs && !clc_memory_changed(memory)) &&
            reaches(padding, reader, &view, allocation, place)) {
            memo->found = id + 1;
            break;
        }
    }
    memo->searched = end;
    if (memo->found && !clc_failed(clc_launch_load(reader, memo->found - 1, &view)) &&
        (memory = clc_launch_memory(&view, allocation)))
        testify(&padding->witnesses[side], memory);
    clc_launch_free(&view);
}

static void ask(struct clc_padding *padding)
{
    const struct clc_subject *subject = padding->subject;
    bool stubs = !subject->sides[0].view->memory_count && !subject->sides[1].view->memory_count;
    padding->asked = true;
    for (size_t i = 0; i < 2; i++) {
        struct witness *witness = &padding->witnesses[i];
        const struct clc_side *side = &subject->sides[i];
        const struct clc_region_side *own = &subject->region.sides[i];
        witness->place = subject->pieces ? subject->places[i] : own->offset;
        witness->blind = padding->unordered || side->before || stubs;
        witness->found =
            stubs && subject->arguments[i] >= 0 && opens(padding, side->reader, side->view);
        if (!clc_launch_memory(side->view, own->data.allocation))
            continue;
        if (subject->pieces)
            find_witness(padding, i);
        else if (reaches(padding, side->reader, side->view, own->data.allocation, own->offset))
            testify(witness, clc_launch_memory(side->view, own->data.allocation));
    }
}

/* Whether a version holds these bytes at `offset`. `blind` is set if that cannot be told. */
static bool holds(struct peephole *hole, const struct clc_reader *reader, uint64_t offset,
                  const uint8_t *bytes, size_t size, bool *blind)
{
    for (size_t i = 0; i < size && !*blind; i++, offset++) {
        size_t chunk = offset / CLC_CHUNK_SIZE;
        *blind = offset >= hole->content.size ||
                 (hole->held != chunk &&
                  clc_failed(clc_reader_content(reader, &hole->content, chunk * CLC_CHUNK_SIZE,
                                                clc_chunk_size(hole->content.size, chunk),
                                                hole->bytes)));
        hole->held = chunk;
        if (!*blind && hole->bytes[offset % CLC_CHUNK_SIZE] != bytes[i])
            return false;
    }
    return true;
}

static bool is_data(void *context, uint64_t at, const uint8_t *const values[2], size_t size)
{
    struct clc_padding *padding = context;
    const struct clc_subject *subject = padding->subject;
    if (!padding->asked)
        ask(padding);
    bool changed = false, kept = true;
    for (size_t i = 0; i < 2; i++) {
        struct witness *witness = &padding->witnesses[i];
        const struct clc_reader *reader = subject->sides[i].reader;
        uint64_t offset =
            witness->place + at - clc_region_head(&subject->region, padding->type->size);
        if (!witness->found)
            continue;
        changed |= !holds(&witness->before, reader, offset, values[i], size, &witness->blind);
        if (subject->pieces)
            kept &= holds(&witness->after, reader, offset, values[i], size, &witness->blind);
        changed |= witness->blind;
    }
    return changed && kept;
}

void clc_padding_ready(struct clc_comparer *comparer, const struct clc_subject *subject,
                       struct clc_tally *tally)
{
    /* A rule's type and an image's format leave no doubt about what padding is. */
    for (size_t i = 0; i < 2; i++)
        if (subject->arguments[i] >= 0 &&
            subject->sides[i].view->launch.arguments[subject->arguments[i]].image)
            return;
    if (tally->policy->type || subject->type || (!subject->written && !subject->sides[0].before))
        return;
    struct clc_padding *padding = tally->padding = comparer->padding;
    padding->comparer = comparer;
    padding->subject = subject;
    padding->type = tally->type;
    padding->unordered = tally->policy->unordered;
    padding->asked = false;
    tally->is_data = is_data;
}
