#include "analysis/nans/census.h"

#include "analysis/common/mix.h"
#include "analysis/history/moves.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    CLEAN_SLOTS = 1 << 20,
    CENSUS_SLOTS = 1 << 16,
    BATCH = 1024, /* chunks that are named at once */
    OVERHANG = sizeof(uint64_t),
};

enum {
    BEFORE,
    AFTER,
    FIRST,
};

/* Both tables are direct-mapped: a newer entry takes an older one's place. */
struct clc_counter {
    uint64_t bytes_seen;
    uint64_t clean[CLEAN_SLOTS];
    struct remembered {
        uint64_t key;
        struct clc_census census;
    } censuses[CENSUS_SLOTS];
    struct clc_chunk names[2][BATCH];
    uint8_t bytes[3][CLC_CHUNK_SIZE + OVERHANG], unwritten[CLC_CHUNK_SIZE];
};

struct taking {
    struct clc_counter *counter;
    const struct clc_elements *elements;
    const struct clc_data *sides;
    const struct clc_version *version; /* NULL unless some of its bytes may be junk */
    bool fresh, packed;
    uint64_t type_key, array_key;
    /* Of the part that is being counted. */
    struct clc_span part;
    const uint8_t *bytes[3];
    bool has_unwritten, last_changed, pending;
    enum clc_special pending_kind;
    uint64_t pending_offset, value;
    struct clc_census *census;
};

struct clc_counter *clc_counter_create(void)
{
    return calloc(1, sizeof(struct clc_counter));
}

uint64_t clc_counter_bytes(const struct clc_counter *counter)
{
    return counter->bytes_seen;
}

bool clc_type_has_floats(const struct clc_type *type)
{
    for (uint32_t m = 0; m < type->member_count; m++)
        if (clc_member_is_float(&type->members[m]))
            return true;
    return false;
}

/* The bits that are all set in a NaN or an infinity, and in no finite number. */
static uint64_t mask_of(enum clc_scalar scalar)
{
    switch (scalar) {
    case CLC_SCALAR_DOUBLE:
        return 0x7ff0000000000000;
    case CLC_SCALAR_FLOAT:
        return 0x7f800000;
    case CLC_SCALAR_HALF:
        return 0x7c00;
    case CLC_SCALAR_BFLOAT16:
        return 0x7f80;
    case CLC_SCALAR_FLOAT8_E5M2:
        return 0x7c;
    case CLC_SCALAR_FLOAT8_E4M3:
        return 0x7f;
    default:
        return 0;
    }
}

enum clc_special clc_special_of(const struct clc_member *member, uint64_t bits)
{
    uint64_t mask = mask_of(member->scalar);
    if (!mask || (bits & mask) != mask)
        return CLC_SPECIALS;
    return isnan(clc_member_number(member, bits)) ? CLC_NAN : CLC_INF;
}

static clc_status read_span(const struct clc_data *data, struct clc_span span, uint8_t *bytes)
{
    if (!data->bytes)
        return clc_reader_content(data->reader, &data->content, span.offset, span.size, bytes);
    memcpy(bytes, (const uint8_t *)data->bytes + span.offset, span.size);
    return clc_ok();
}

/* Tests eight bytes at a time: adding 1 to a field of ones carries into the sign bit above it. */
static bool may_hold_any(const struct clc_member *member, const uint8_t *bytes, size_t size)
{
    uint64_t mask = 0, ones = 0, signs = 0, carried = 0, field = mask_of(member->scalar), word;
    for (unsigned shift = 0; shift < 64; shift += 8 * member->size) {
        mask |= field << shift;
        ones |= (field & -field) << shift;
        signs |= (uint64_t)1 << (shift + 8 * member->size - 1);
    }
    size_t at = 0;
    for (; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        carried |= (word & mask) + ones;
    }
    word = 0;
    memcpy(&word, bytes + at, size - at);
    return (carried | ((word & mask) + ones)) & signs;
}

static void add_one(struct clc_some *some, uint64_t offset)
{
    if (!some->count++)
        some->first = offset;
}

static uint64_t bits_at(const struct taking *taking, int side, const struct clc_member *member,
                        uint64_t offset)
{
    const uint8_t *bytes = taking->bytes[side] + (offset - taking->part.offset);
    uint64_t bits = 0;
    for (unsigned i = 0; i < member->size; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    return bits;
}

static void count_element(const struct clc_member *member, uint64_t offset, void *context)
{
    struct taking *taking = context;
    struct clc_census *census = taking->census;
    uint64_t old = bits_at(taking, BEFORE, member, offset);
    uint64_t new = bits_at(taking, AFTER, member, offset);
    enum clc_special was = clc_special_of(member, old), is = clc_special_of(member, new);
    bool changed = old != new;
    if (changed) {
        census->mixed |= census->changed++ && new != taking->value;
        taking->value = new;
    }
    if (taking->pending && changed)
        add_one(&census->of[taking->pending_kind].lone, taking->pending_offset);
    taking->pending = is != CLC_SPECIALS && !changed && taking->last_changed;
    taking->pending_kind = is;
    taking->pending_offset = offset;
    taking->last_changed = changed;
    if (was != CLC_SPECIALS) {
        bool junk = taking->fresh || (taking->has_unwritten &&
                                      taking->counter->unwritten[offset - taking->part.offset] &&
                                      bits_at(taking, FIRST, member, offset) == old);
        add_one(junk ? &census->of[was].junk : &census->of[was].held, offset);
        census->of[was].cleared += is == CLC_SPECIALS;
    }
    if (is == CLC_SPECIALS)
        return;
    if (changed && !census->of[is].written.count)
        census->of[is].bits = new;
    add_one(changed ? &census->of[is].written : &census->of[is].kept, offset);
}

/* With the rest of a packed struct's member that starts in the part. */
static struct clc_span to_read(const struct taking *taking)
{
    struct clc_span part = taking->part, all = taking->elements->span;
    if (taking->packed)
        part.size = MIN(part.size + OVERHANG, all.offset + all.size - part.offset);
    return part;
}

static clc_status read_side(struct taking *taking, int side)
{
    if (taking->bytes[side])
        return clc_ok();
    taking->bytes[side] = taking->counter->bytes[side];
    taking->counter->bytes_seen += CLC_CHUNK_SIZE;
    return read_span(&taking->sides[side], to_read(taking), taking->counter->bytes[side]);
}

static void note_any(const struct clc_member *member, uint64_t offset, void *context)
{
    struct taking *taking = context;
    taking->pending |=
        clc_special_of(member, bits_at(taking, FIRST, member, offset)) != CLC_SPECIALS;
}

/* Whether the part has neither kind, gaps and all. The answer holds for any array of this type. */
static clc_status is_clean(struct taking *taking, int side, struct clc_hash hash, bool *clean)
{
    const struct clc_elements *elements = taking->elements;
    const struct clc_type *type = elements->type;
    const struct clc_span part = taking->part;
    const uint64_t facts[] = {hash.low,
                              hash.high,
                              part.offset % CLC_CHUNK_SIZE,
                              part.size,
                              (part.offset - elements->span.offset) % type->size,
                              taking->type_key};
    uint64_t key = CLC_MIX(0, facts), *slot = &taking->counter->clean[key % CLEAN_SLOTS];
    if ((*clean = !taking->packed && *slot == key))
        return clc_ok();
    CLC_TRY(read_side(taking, side));
    if (type->member_count == 1 && !taking->packed &&
        !may_hold_any(type->members, taking->bytes[side], part.size)) {
        *clean = true;
    } else if (type->member_count > 1 || taking->packed) {
        struct clc_elements all = *elements;
        all.gaps = taking->pending = false;
        taking->bytes[FIRST] = taking->bytes[side];
        clc_elements_visit(&all, part, clc_member_is_float, note_any, taking);
        *clean = !taking->pending;
    }
    *slot = *clean ? key : *slot;
    return clc_ok();
}

static clc_status read_junk(struct taking *taking)
{
    const struct clc_version *version = taking->version;
    struct clc_counter *counter = taking->counter;
    struct clc_span span = to_read(taking);
    memset(counter->unwritten, 0, taking->part.size);
    taking->has_unwritten =
        version && clc_spans_fill(version->unwritten, version->unwritten_count, taking->part.offset,
                                  taking->part.size, counter->unwritten, 1);
    taking->bytes[FIRST] = counter->bytes[FIRST];
    return taking->has_unwritten ? clc_reader_content(taking->sides->reader, &version->first,
                                                      span.offset, span.size, counter->bytes[FIRST])
                                 : clc_ok();
}

static clc_status count_part(struct taking *taking, const struct clc_hash hashes[2],
                             struct clc_census *census)
{
    const uint64_t facts[] = {hashes[0].low,  hashes[0].high,      hashes[1].low,
                              hashes[1].high, taking->part.offset, taking->array_key};
    uint64_t key = CLC_MIX(0, facts);
    struct remembered *slot = &taking->counter->censuses[key % CENSUS_SLOTS];
    if (!taking->packed && slot->key == key) {
        *census = slot->census;
        return clc_ok();
    }
    bool same = !taking->packed && clc_hash_equal(hashes[0], hashes[1]), clean;
    *census = (struct clc_census){0};
    taking->bytes[BEFORE] = taking->bytes[AFTER] = NULL;
    CLC_TRY(is_clean(taking, BEFORE, hashes[BEFORE], &clean));
    if (clean && !same)
        CLC_TRY(is_clean(taking, AFTER, hashes[AFTER], &clean));
    if (clean) {
        census->mixed = !same;
        census->changed = same ? 0 : taking->part.size / taking->elements->type->members->size;
        return clc_ok();
    }
    CLC_TRY(read_side(taking, BEFORE));
    if (same)
        taking->bytes[AFTER] = taking->bytes[BEFORE];
    CLC_TRY(read_side(taking, AFTER));
    CLC_TRY(read_junk(taking));
    taking->census = census;
    taking->counter->bytes_seen += 4 * taking->part.size;
    taking->pending = taking->last_changed = false;
    clc_elements_visit(taking->elements, taking->part, clc_member_is_float, count_element, taking);
    *slot = (struct remembered){key, *census};
    return clc_ok();
}

static void add_some(struct clc_some *sum, struct clc_some more)
{
    sum->first = sum->count ? sum->first : more.first;
    sum->count += more.count;
}

static void add_census(struct clc_census *sum, const struct clc_census *more)
{
    for (int kind = 0; kind < CLC_SPECIALS; kind++) {
        struct clc_special_census *own = &sum->of[kind];
        const struct clc_special_census *other = &more->of[kind];
        own->bits = own->written.count ? own->bits : other->bits;
        sum->mixed |= other->written.count && own->bits != other->bits;
        add_some(&own->held, other->held);
        add_some(&own->junk, other->junk);
        add_some(&own->written, other->written);
        add_some(&own->kept, other->kept);
        add_some(&own->lone, other->lone);
        own->cleared += other->cleared;
    }
    sum->changed += more->changed;
    sum->mixed |= more->mixed;
}

static void make_keys(struct taking *taking)
{
    const struct clc_elements *elements = taking->elements;
    const struct clc_type *type = elements->type;
    const struct clc_label *label = elements->operand.label;
    const struct clc_image *image = elements->operand.argument->image;
    const struct clc_version *version = &elements->operand.memory->before;
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        const uint64_t facts[] = {type->size, member->scalar, member->offset, member->count};
        taking->type_key = CLC_MIX(taking->type_key, facts);
        taking->packed |=
            clc_member_is_float(member) &&
            ((elements->span.offset + member->offset) % member->size || type->size % member->size);
    }
    taking->fresh = elements->fresh;
    /* The host writes to memory that it shares with no call. */
    if (version->unwritten_count && version->first.size == version->content.size &&
        clc_content_stored(&version->first) &&
        !clc_allocation_host_visible(&elements->operand.memory->allocation))
        taking->version = version;
    const uint64_t facts[] = {elements->span.offset,
                              elements->span.size,
                              taking->fresh,
                              image ? image->width : 0,
                              image ? image->row_pitch : 0,
                              taking->version ? version->first.root.hash.low : 0};
    taking->array_key = CLC_MIX(taking->type_key, facts);
    if (label && label->rank)
        taking->array_key =
            clc_mix(taking->array_key, label->axes, label->rank * sizeof *label->axes);
    if (taking->version)
        taking->array_key = clc_mix(taking->array_key, version->unwritten,
                                    version->unwritten_count * sizeof *version->unwritten);
}

static clc_status name_chunks(struct clc_counter *counter, const struct clc_data sides[2],
                              size_t first, size_t count)
{
    counter->bytes_seen += count * 256;
    CLC_TRY(clc_data_chunks(&sides[BEFORE], first, count, counter->names[BEFORE]));
    return clc_data_chunks(&sides[AFTER], first, count, counter->names[AFTER]);
}

clc_status clc_census_take(struct clc_counter *counter, const struct clc_elements *elements,
                           const struct clc_data sides[2], struct clc_census *census)
{
    struct taking taking = {.counter = counter, .elements = elements, .sides = sides};
    const struct clc_span span = elements->span;
    make_keys(&taking);
    const struct clc_hash roots[] = {sides[BEFORE].content.root.hash,
                                     sides[AFTER].content.root.hash};
    uint64_t key = CLC_MIX(taking.array_key, roots);
    struct remembered *slot = &counter->censuses[key % CENSUS_SLOTS];
    if (!sides->bytes && slot->key == key) {
        *census = slot->census;
        return clc_ok();
    }
    *census = (struct clc_census){0};
    size_t end = span.size ? clc_chunk_count(span.offset + span.size) : 0;
    for (size_t first = span.offset / CLC_CHUNK_SIZE; first < end; first += BATCH) {
        size_t count = MIN(end - first, BATCH);
        CLC_TRY(name_chunks(counter, sides, first, count));
        for (size_t i = 0; i < count; i++) {
            const struct clc_hash hashes[] = {counter->names[BEFORE][i].hash,
                                              counter->names[AFTER][i].hash};
            struct clc_census part;
            taking.part = clc_span_in_chunk(span, first + i);
            CLC_TRY(count_part(&taking, hashes, &part));
            add_census(census, &part);
        }
    }
    if (clc_hash_equal(roots[BEFORE], roots[AFTER]))
        *slot = (struct remembered){key, *census};
    return clc_ok();
}

clc_status clc_span_changed(struct clc_counter *counter, const struct clc_data sides[2],
                            struct clc_span span, bool *changed)
{
    *changed = false;
    if (!span.size || (!sides->bytes && clc_content_equal(&sides[0].content, &sides[1].content)))
        return clc_ok();
    size_t end = clc_chunk_count(span.offset + span.size);
    for (size_t first = span.offset / CLC_CHUNK_SIZE; first < end && !*changed; first += BATCH) {
        size_t count = MIN(end - first, BATCH);
        CLC_TRY(name_chunks(counter, sides, first, count));
        for (size_t i = 0; i < count && !*changed; i++) {
            struct clc_span part = clc_span_in_chunk(span, first + i);
            if (clc_hash_equal(counter->names[BEFORE][i].hash, counter->names[AFTER][i].hash))
                continue;
            for (int side = BEFORE; side <= AFTER; side++)
                CLC_TRY(read_span(&sides[side], part, counter->bytes[side]));
            *changed = memcmp(counter->bytes[BEFORE], counter->bytes[AFTER], part.size) != 0;
        }
    }
    return clc_ok();
}
