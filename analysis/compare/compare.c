/* Works out which memory each argument of a launch can see. */
#include "analysis/compare/comparer.h"

#include "format/digests.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

struct launches {
    struct clc_comparer *comparer;
    const struct clc_side *sides[2];
    struct clc_differences *differences;
};

static bool holds_data(const struct clc_launch_memory *memory)
{
    return memory && memory->allocation.kind != CLC_ALLOCATION_PIPE;
}

/* Starts a subject that covers all of both allocations. Either may be NULL. */
static clc_status start_subject(const struct launches *launches,
                                const struct clc_launch_memory *expected,
                                const struct clc_launch_memory *actual, struct clc_subject *subject)
{
    const struct clc_launch_memory *memories[] = {expected, actual};
    /* A replay starts from the recorded bytes and maps its pointers back by itself. */
    bool replayed = launches->sides[0]->source || launches->sides[1]->source;
    *subject = (struct clc_subject){
        .argument = -1,
        .region = {.rows = 1,
                   .slices = 1,
                   .pointers = replayed ? NULL : &launches->comparer->pointers},
        .sides = {*launches->sides[0], *launches->sides[1]},
        .arguments = {-1, -1},
    };
    for (size_t i = 0; i < 2; i++) {
        const struct clc_side *side = launches->sides[i];
        const struct clc_launch_memory *memory = memories[i];
        if (!holds_data(memory))
            continue;
        struct clc_region_side *own = &subject->region.sides[i];
        CLC_TRY(clc_side_data(side, memory, false, &own->data));
        own->version = replayed ? NULL : &memory->before;
        subject->sizes[i] = memory->allocation.size;
        subject->written |= !clc_content_equal(&memory->before.content, &own->data.content);
        if (side->before && !side->source)
            own->data.content = memory->before.content;
    }
    subject->moved =
        expected && actual && expected->allocation.address != actual->allocation.address;
    subject->output = replayed || (subject->written && !launches->sides[0]->before);
    return clc_ok();
}

void clc_subject_aim(struct clc_subject *subject, const char *name)
{
    struct clc_owner *owners = subject->target.owners;
    for (size_t i = 0; i < 2; i++)
        owners[i] = clc_owner_of(subject->sides[i].view, subject->arguments[i], name);
    /* A driver may not describe the arguments of a program that came from a cached binary. */
    subject->name = owners[0].name = *owners[0].name ? owners[0].name : owners[1].name;
    if (strcmp(owners[0].kernel, owners[1].kernel) == 0)
        owners[1].kernel = NULL;
}

static bool same_shape(const struct clc_image *a, const struct clc_image *b)
{
    return a && b && a->channel_order == b->channel_order && a->channel_type == b->channel_type &&
           a->pixel_size == b->pixel_size && a->width == b->width && a->height == b->height &&
           a->depth == b->depth && a->layers == b->layers;
}

static uint64_t image_bytes(const struct clc_image *image)
{
    uint64_t factors[] = {image->width, image->height, image->depth, image->layers};
    uint64_t size = image->pixel_size;
    for (size_t i = 0; i < CLC_COUNT(factors); i++)
        if (__builtin_mul_overflow(size, factors[i], &size))
            return UINT64_MAX;
    return size;
}

static void view_image(struct clc_subject *subject, const struct clc_argument *const arguments[2])
{
    const struct clc_image *image = arguments[0]->image;
    subject->reshaped = !same_shape(image, arguments[1]->image);
    if (subject->reshaped || image_bytes(image) == 0 || image_bytes(image) > subject->sizes[0])
        return;
    struct clc_region *region = &subject->region;
    uint64_t row_size = image->width * image->pixel_size, slices = image->depth * image->layers;
    bool padded = false;
    for (size_t i = 0; i < 2; i++) {
        const struct clc_image *own = arguments[i]->image;
        struct clc_region_side *side = &region->sides[i];
        side->row_pitch = image->height > 1 ? own->row_pitch : row_size;
        side->slice_pitch = slices > 1 ? own->slice_pitch : row_size * image->height;
        padded |= side->row_pitch != row_size || side->slice_pitch != row_size * image->height;
        subject->sizes[i] = image_bytes(image);
    }
    region->row_size = padded ? row_size : subject->sizes[0];
    region->rows = padded ? image->height : 1;
    region->slices = padded ? slices : 1;
}

static void view_pointer(struct clc_subject *subject, const struct clc_launch *launch,
                         const struct clc_argument *argument)
{
    struct clc_span reach = clc_argument_reach(launch, argument);
    uint64_t start = reach.offset, end = start + reach.size;
    subject->region.start = -(int64_t)(argument->offset - start);
    for (size_t i = 0; i < 2; i++) {
        uint64_t own = subject->region.sides[i].data.content.size;
        subject->region.sides[i].offset = start;
        subject->sizes[i] =
            (end == argument->offset + argument->size ? own : MIN(end, own)) - start;
    }
}

/* A label's type ends with it. The rest of the argument is compared as bytes. */
static clc_status compare_around(const struct launches *launches, const struct clc_subject *whole,
                                 struct clc_span typed)
{
    struct clc_type bytes;
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &bytes);
    uint64_t size = whole->sizes[0], offset = whole->region.sides[0].offset;
    uint64_t start = MIN(size, typed.offset > offset ? typed.offset - offset : 0);
    const uint64_t edges[] = {0, start, MAX(start, MIN(size, typed.offset + typed.size - offset)),
                              size};
    for (size_t i = 0; i < 3; i++) {
        struct clc_subject part = *whole;
        part.type = i == 1 ? NULL : &bytes;
        part.region.start += (int64_t)edges[i];
        part.region.row_size = part.sizes[0] = part.sizes[1] = edges[i + 1] - edges[i];
        part.region.sides[0].offset += edges[i];
        part.region.sides[1].offset += edges[i];
        if (part.region.row_size)
            CLC_TRY(clc_compare_subject(launches->comparer, &part, launches->differences));
    }
    return clc_ok();
}

static clc_status compare_argument(const struct launches *launches, size_t index)
{
    static const struct clc_argument missing;
    const struct clc_launch_view *expected = launches->sides[0]->view;
    const struct clc_launch_view *actual = launches->sides[1]->view;
    const struct clc_argument *partner = clc_partner_argument(expected, index, actual);
    const struct clc_argument *arguments[] = {&expected->launch.arguments[index],
                                              partner ? partner : &missing};
    struct clc_subject subject;
    CLC_TRY(start_subject(launches, clc_launch_memory(expected, arguments[0]->allocation),
                          clc_launch_memory(actual, arguments[1]->allocation), &subject));
    if (subject.sizes[0] == 0 && subject.sizes[1] == 0)
        return clc_ok();
    subject.argument = subject.arguments[0] = (int)index;
    subject.arguments[1] = partner ? (int)(partner - actual->launch.arguments) : -1;
    clc_subject_aim(&subject, "");
    bool both = subject.sizes[0] && subject.sizes[1];
    for (size_t i = 0; i < 2; i++) {
        subject.region.sides[i].offset = arguments[i]->offset;
        subject.sizes[i] = subject.sizes[i] ? arguments[i]->size : 0;
    }
    if (both && arguments[0]->kind == CLC_ARGUMENT_POINTER &&
        arguments[1]->kind == CLC_ARGUMENT_POINTER && arguments[0]->offset == arguments[1]->offset)
        view_pointer(&subject, &expected->launch, arguments[0]);
    subject.region.row_size = MIN(subject.sizes[0], subject.sizes[1]);
    if (both && (arguments[0]->image || arguments[1]->image))
        view_image(&subject, arguments);
    struct clc_launch_operand operand = clc_operand(expected, index);
    if (operand.label && subject.sizes[0] == subject.sizes[1] &&
        clc_data_readable(&subject.region.sides[0].data) &&
        clc_data_readable(&subject.region.sides[1].data))
        return compare_around(launches, &subject, operand.typed);
    return clc_compare_subject(launches->comparer, &subject, launches->differences);
}

static bool may_follow_pointers(const struct launches *launches)
{
    for (size_t i = 0; i < 2; i++)
        if (clc_kernel_habits(&launches->comparer->types, launches->sides[i]->reader,
                              launches->sides[i]->view) &
            CLC_FOLLOWS_POINTERS)
            return true;
    return false;
}

static clc_status compare_indirect(const struct launches *launches)
{
    const struct clc_buffer *list = &launches->comparer->pointers.pairs;
    const struct clc_memory_pair *pairs = (const struct clc_memory_pair *)list->data;
    for (size_t i = 0, number = 0; i < list->size / sizeof *pairs; i++) {
        if (!pairs[i].indirect || !holds_data(pairs[i].expected))
            continue;
        char name[32];
        snprintf(name, sizeof name, "indirect-%zu", number++);
        struct clc_subject subject;
        CLC_TRY(start_subject(launches, pairs[i].expected, pairs[i].actual, &subject));
        /* Whether memory that the launch leaves alone was alive at the time proves nothing. */
        if (!pairs[i].actual && !subject.written)
            continue;
        /* Any word that looks like an address brings its allocation into a snapshot, whoever is
         * writing it at the time. */
        const struct clc_region_side *sides = subject.region.sides;
        if (!clc_content_equal(&sides[0].data.content, &sides[1].data.content) &&
            (subject.written || pairs[i].expected->guessed) && !may_follow_pointers(launches))
            continue;
        clc_subject_aim(&subject, name);
        subject.region.row_size = MIN(subject.sizes[0], subject.sizes[1]);
        CLC_TRY(clc_compare_subject(launches->comparer, &subject, launches->differences));
    }
    return clc_ok();
}

static clc_status compare_part(const struct launches *launches, const struct clc_pool_part *part)
{
    const struct clc_anchor *anchor = &part->anchor;
    uint64_t size = (uint64_t)(part->high - part->low);
    struct clc_subject subject;
    CLC_TRY(start_subject(launches, size ? anchor->memory[0] : NULL,
                          size ? anchor->memory[1] : NULL, &subject));
    subject.argument = anchor->operand[0];
    subject.pooled = true;
    subject.slack = (uint64_t)(part->limit - part->high);
    const struct clc_launch_memory *memory = anchor->memory[!anchor->memory[0]];
    int64_t origin =
        subject.argument < 0
            ? 0
            : (int64_t)subject.sides[0].view->launch.arguments[subject.argument].offset;
    subject.region.start = (int64_t)anchor->place[0] + part->low - origin;
    struct clc_version stale[2];
    struct clc_span all = {0, CLC_MAX_CONTENT_SIZE};
    for (size_t i = 0; i < 2; i++) {
        struct clc_region_side *side = &subject.region.sides[i];
        subject.arguments[i] = anchor->operand[i];
        side->offset = size ? anchor->place[i] + (uint64_t)part->low : 0;
        uint64_t room = side->offset < subject.sizes[i] ? subject.sizes[i] - side->offset : 0;
        subject.sizes[i] = MIN(room, size && anchor->extent[i] ? anchor->extent[i] : size);
        subject.slack = MIN(subject.slack, room - subject.sizes[i]);
        /* What neither launch changed is stale, as if nothing had ever written it. */
        if (side->version && !subject.sides[i].before) {
            stale[i] = (struct clc_version){
                .first = side->version->content, .unwritten = &all, .unwritten_count = 1};
            side->version = &stale[i];
        }
    }
    subject.region.row_size = MIN(subject.sizes[0], subject.sizes[1]);
    clc_subject_aim(&subject, *memory->allocation.symbol ? memory->allocation.symbol : "indirect");
    return clc_compare_subject(launches->comparer, &subject, launches->differences);
}

static clc_status compare_pools(const struct launches *launches)
{
    struct clc_comparer *comparer = launches->comparer;
    const struct clc_pool_part *parts;
    size_t count;
    CLC_TRY(clc_pool_divide(comparer->pool, launches->sides, &comparer->pointers, &parts, &count));
    for (size_t i = 0; i < count; i++)
        CLC_TRY(compare_part(launches, &parts[i]));
    /* A kernel that has only its module's variables, and leaves them as they were or alike. */
    launches->differences->compared += !count && launches->sides[0]->view->memory_count;
    return clc_ok();
}

clc_status clc_compare_launch(struct clc_comparer *comparer, const struct clc_side *expected,
                              const struct clc_side *actual, struct clc_differences *differences)
{
    struct launches launches = {comparer, {expected, actual}, differences};
    clc_differences_clear(differences);
    for (size_t i = 0; i < 2; i++) {
        const struct clc_side *side = launches.sides[i];
        if (!side->source && !(side->before ? side->view->has_inputs : side->view->has_outputs))
            return clc_fail(CLC_NOT_FOUND, "the %s of launch %" PRIu64 " were not saved",
                            side->before ? "inputs" : "outputs", side->view->launch.id);
    }
    if (clc_has_digests(expected->reader) || clc_has_digests(actual->reader))
        return clc_compare_digests(comparer, launches.sides, differences);
    CLC_TRY(clc_pointers_pair(&comparer->pointers, expected, actual));
    if (clc_launch_uses_pools(&expected->view->launch))
        return compare_pools(&launches);
    for (size_t i = 0; i < expected->view->launch.argument_count; i++)
        CLC_TRY(compare_argument(&launches, i));
    return compare_indirect(&launches);
}

static bool lies_beyond_label(const struct clc_piece_pair *pieces)
{
    struct clc_launch_operand operand = clc_operand(pieces->writer->view, (size_t)pieces->argument);
    uint64_t start = operand.shown.offset + (uint64_t)pieces->position - operand.typed.offset;
    return operand.label &&
           (start > operand.typed.size || pieces->size > operand.typed.size - start);
}

clc_status clc_compare_pieces(struct clc_comparer *comparer, const struct clc_piece_pair *pieces,
                              struct clc_differences *differences)
{
    const struct clc_launch_view *view = pieces->writer->view;
    struct clc_subject subject = {
        .argument = pieces->argument,
        .region = {.row_size = pieces->size,
                   .rows = 1,
                   .slices = 1,
                   .start = pieces->position,
                   .pointers = &comparer->pointers},
        .sizes = {pieces->size, pieces->size},
        .written = true,
        .output = true,
        .sides = {pieces->sides[0], pieces->sides[1]},
        .type = pieces->type,
        .pieces = pieces,
    };
    subject.name = pieces->argument < 0 || clc_names_inner_pointer(pieces->name)
                       ? pieces->name
                       : clc_launch_parameter(view, (size_t)pieces->argument)->name;
    subject.target = (struct clc_aim){{{view, view->kernel.name, subject.name, pieces->argument}},
                                      pieces->alias};
    for (size_t i = 0; i < 2; i++) {
        const struct clc_launch_view *own = pieces->sides[i].view;
        const struct clc_argument *argument = NULL;
        if (pieces->argument >= 0 && strcmp(own->kernel.name, view->kernel.name) == 0)
            argument = clc_partner_argument(view, (size_t)pieces->argument, own);
        subject.arguments[i] = argument ? (int)(argument - own->launch.arguments) : -1;
        subject.region.sides[i] =
            (struct clc_region_side){.data = pieces->data[i], .offset = pieces->offset};
        if (argument) {
            subject.region.sides[i].data.allocation = argument->allocation;
            subject.places[i] = argument->offset + (uint64_t)pieces->position;
        }
    }
    struct clc_type bytes;
    if (pieces->argument >= 0 && !subject.type && lies_beyond_label(pieces)) {
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &bytes);
        subject.type = &bytes;
    }
    clc_differences_clear(differences);
    CLC_TRY(clc_pointers_pair(&comparer->pointers, &pieces->sides[0], &pieces->sides[1]));
    comparer->pointers.anywhere = true;
    return clc_compare_subject(comparer, &subject, differences);
}
