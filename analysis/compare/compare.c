/* Works out which memory each argument of a launch can see. */
#include "analysis/compare/comparer.h"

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
        const struct clc_allocation *allocation = &memory->allocation;
        struct clc_content after = memory->after;
        /* A capture of uploads may hold unchanged memory as an input, and only its hash after. */
        if (!clc_content_stored(&after) && clc_content_equal(&after, &memory->before.content))
            after = memory->before.content;
        if (side->source)
            CLC_TRY(
                clc_memory_source_content(side->source, allocation->id, allocation->size, &after));
        subject->region.sides[i] = (struct clc_region_side){
            .data = {side->reader, side->before && !side->source ? memory->before.content : after,
                     .source = side->source, .allocation = allocation->id},
            .version = replayed ? NULL : &memory->before,
        };
        subject->sizes[i] = allocation->size;
        subject->written |= !clc_content_equal(&memory->before.content, &after);
    }
    subject->moved =
        expected && actual && expected->allocation.address != actual->allocation.address;
    subject->output = replayed || (subject->written && !launches->sides[0]->before);
    return clc_ok();
}

/* Says what rules know the subject by. `name` is for memory that is no argument. */
static void aim(struct clc_subject *subject, const char *name)
{
    struct clc_owner *owners = subject->target.owners;
    for (size_t i = 0; i < 2; i++) {
        const struct clc_launch_view *view = subject->sides[i].view;
        int argument = subject->arguments[i];
        owners[i] = (struct clc_owner){
            view, view->kernel.name,
            argument < 0 ? name : clc_launch_parameter(view, (size_t)argument)->name, argument};
    }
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
    aim(&subject, "");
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
        aim(&subject, name);
        subject.region.row_size = MIN(subject.sizes[0], subject.sizes[1]);
        CLC_TRY(clc_compare_subject(launches->comparer, &subject, launches->differences));
    }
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
    CLC_TRY(clc_pointers_pair(&comparer->pointers, expected, actual));
    for (size_t i = 0; i < expected->view->launch.argument_count; i++)
        CLC_TRY(compare_argument(&launches, i));
    return compare_indirect(&launches);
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
    subject.name = pieces->argument < 0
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
    clc_differences_clear(differences);
    CLC_TRY(clc_pointers_pair(&comparer->pointers, &pieces->sides[0], &pieces->sides[1]));
    comparer->pointers.anywhere = true;
    return clc_compare_subject(comparer, &subject, differences);
}
