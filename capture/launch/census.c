#include "capture/launch/census.h"

#include <stdlib.h>
#include <sys/param.h>

enum side {
    BEFORE,
    AFTER,
    FIRST, /* the allocation's first version, which tells junk */
    SIDES
};

/* One chunk of an allocation, whose sides are read when they are needed. */
struct look {
    const struct outcome *outcome;
    struct census *censuses;
    bool *wrote_untyped;
    struct pack_reader pack;
    size_t memory;
    struct clc_span chunk;
    const struct clc_chunk *names; /* of the first two sides, if they are known */
    bool has[SIDES];
    uint8_t bytes[SIDES][CLC_CHUNK_SIZE];
};

static void move_to(struct look *look, size_t index, const struct clc_chunk *names)
{
    uint64_t size = look->outcome->inputs[look->memory].content.size;
    look->chunk = (struct clc_span){index * CLC_CHUNK_SIZE, clc_chunk_size(size, index)};
    look->names = names;
    memset(look->has, 0, sizeof look->has);
}

static clc_status load(struct look *look, enum side side)
{
    const struct clc_version *input = &look->outcome->inputs[look->memory];
    const struct clc_content *contents[] = {
        &input->content, &look->outcome->outputs[look->memory].content, &input->first};
    if (look->has[side])
        return clc_ok();
    look->has[side] = true;
    if (look->names && side != FIRST)
        return pack_get_chunk(&look->pack, &look->names[side], look->chunk.size, look->bytes[side]);
    return pack_get_content(&look->pack, contents[side], look->chunk.offset, look->chunk.size,
                            look->bytes[side]);
}

/* The bytes of an array that lie in the chunk, counted from its start. */
static struct clc_span overlap(const struct look *look, const struct array *array)
{
    uint64_t start = MAX(array->span.offset, look->chunk.offset);
    uint64_t end =
        MIN(array->span.offset + array->span.size, look->chunk.offset + look->chunk.size);
    if (array->memory != look->memory || start >= end)
        return (struct clc_span){0};
    return (struct clc_span){start - look->chunk.offset, end - start};
}

static bool differs(const struct look *look, struct clc_span part)
{
    return memcmp(look->bytes[BEFORE] + part.offset, look->bytes[AFTER] + part.offset, part.size);
}

/* In a fresh array, one that has the bits of the junk that lay there counts too. */
static clc_status count_written(struct look *look, const struct array *array, struct clc_span part,
                                struct census *census)
{
    struct specials specials = specials_of(array->type);
    CLC_TRY(load(look, AFTER));
    if (!specials_among(&specials, look->bytes[AFTER] + part.offset, part.size))
        return clc_ok();
    CLC_TRY(load(look, BEFORE));
    if (!differs(look, part))
        return clc_ok();
    for (size_t at = part.offset; at < part.offset + part.size; at += specials.size) {
        uint64_t bits = specials_bits(&specials, look->bytes[AFTER] + at);
        enum special kind = specials_kind(&specials, bits);
        if (kind == SPECIAL_NONE ||
            (!array->fresh && bits == specials_bits(&specials, look->bytes[BEFORE] + at)))
            continue;
        struct special_census *own = &census->of[kind];
        if (!own->written++) {
            own->first = (look->chunk.offset + at - array->span.offset) / specials.size;
            own->bits = bits;
        }
        own->mixed |= bits != own->bits;
    }
    return clc_ok();
}

static clc_status look_beside_arrays(struct look *look)
{
    CLC_TRY(load(look, BEFORE));
    CLC_TRY(load(look, AFTER));
    for (size_t i = 0; i < look->outcome->array_count; i++) {
        struct clc_span part = overlap(look, &look->outcome->arrays[i]);
        memcpy(look->bytes[BEFORE] + part.offset, look->bytes[AFTER] + part.offset, part.size);
    }
    *look->wrote_untyped = differs(look, (struct clc_span){0, look->chunk.size});
    return clc_ok();
}

static clc_status see_change(size_t index, const struct clc_chunk names[2], void *context)
{
    struct look *look = context;
    bool covered = false;
    move_to(look, index, names);
    for (size_t i = 0; i < look->outcome->array_count; i++) {
        const struct array *array = &look->outcome->arrays[i];
        struct clc_span part = overlap(look, array);
        covered |= part.size == look->chunk.size;
        if (part.size && array->type->exponent_bits)
            CLC_TRY(count_written(look, array, part, &look->censuses[i]));
    }
    return covered || !look->wrote_untyped || *look->wrote_untyped ? clc_ok()
                                                                   : look_beside_arrays(look);
}

static struct look *look_new(const struct outcome *outcome, struct census *censuses)
{
    struct look *look = malloc(sizeof *look);
    if (look) {
        look->outcome = outcome;
        look->censuses = censuses;
        look->pack = clc_writer_pack(recorder_writer());
    }
    return look;
}

clc_status census_take_outputs(const struct outcome *outcome, struct census *censuses,
                               bool *wrote_untyped)
{
    struct look *look = look_new(outcome, censuses);
    if (!look)
        return clc_no_memory();
    clc_status status = clc_ok();
    look->wrote_untyped = wrote_untyped;
    for (size_t i = 0; !clc_failed(status) && i < outcome->launch->reach_count; i++) {
        const struct clc_content sides[] = {outcome->inputs[i].content,
                                            outcome->outputs[i].content};
        look->memory = i;
        status = pack_visit_changes(&look->pack, sides, see_change, look);
    }
    free(look);
    return status;
}

static clc_status count_held(struct look *look, const struct array *array, struct census *census)
{
    const struct clc_version *input = &look->outcome->inputs[array->memory];
    struct specials specials = specials_of(array->type);
    struct clc_span part = overlap(look, array);
    CLC_TRY(load(look, BEFORE));
    CLC_TRY(load(look, AFTER));
    census->changed |= differs(look, part);
    if (array->fresh || !specials_among(&specials, look->bytes[BEFORE] + part.offset, part.size))
        return clc_ok();
    if (input->unwritten_count)
        CLC_TRY(load(look, FIRST));
    for (size_t at = part.offset; at < part.offset + part.size; at += specials.size) {
        uint64_t bits = specials_bits(&specials, look->bytes[BEFORE] + at);
        enum special kind = specials_kind(&specials, bits);
        if (kind == SPECIAL_NONE || (clc_spans_fill(input->unwritten, input->unwritten_count,
                                                    look->chunk.offset + at, 1, NULL, 0) &&
                                     bits == specials_bits(&specials, look->bytes[FIRST] + at)))
            continue;
        census->of[kind].held++;
        census->of[kind].cleared +=
            specials_kind(&specials, specials_bits(&specials, look->bytes[AFTER] + at)) ==
            SPECIAL_NONE;
    }
    return clc_ok();
}

clc_status census_take_inputs(const struct outcome *outcome, struct census *censuses)
{
    struct look *look = look_new(outcome, censuses);
    clc_status status = look ? clc_ok() : clc_no_memory();
    for (size_t i = 0; look && i < outcome->array_count; i++) {
        const struct array *array = &outcome->arrays[i];
        size_t end = clc_chunk_count(array->span.offset + array->span.size);
        look->memory = array->memory;
        for (size_t index = array->span.offset / CLC_CHUNK_SIZE;
             array->type->exponent_bits && index < end; index++) {
            move_to(look, index, NULL);
            CLC_TRY_CLEANUP(count_held(look, array, &censuses[i]));
        }
    }
cleanup:
    free(look);
    return status;
}
