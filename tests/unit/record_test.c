/* Every kind of record survives encoding, whatever its fields hold. */
#include "base/wire.h"
#include "format/record/walk.h"
#include "tests/unit/support.h"

static uint64_t any_number(uint64_t *seed)
{
    return random_next(seed) >> random_next(seed) % 64;
}

static void fill_record(const struct clc_schema *schema, void *record, uint64_t *seed,
                        struct clc_arena *arena);

static void fill_value(const struct clc_field *field, void *value, uint64_t *seed,
                       struct clc_arena *arena)
{
    size_t length = random_next(seed) % 300;
    char *text = clc_arena_array(arena, length + 1, 1);
    memset(text, (int)(1 + random_next(seed) % 255), length);
    struct clc_hash hash = {random_next(seed), random_next(seed)};
    switch (field->type) {
    case CLC_FIELD_BOOL:
        *(bool *)value = random_next(seed) & 1;
        break;
    case CLC_FIELD_U32:
        *(uint32_t *)value = (uint32_t)any_number(seed);
        break;
    case CLC_FIELD_STRING:
        *(const char **)value = text;
        break;
    case CLC_FIELD_BYTES:
        *(struct clc_bytes *)value = (struct clc_bytes){(uint8_t *)text, length};
        break;
    case CLC_FIELD_CONTENT:
        *(struct clc_content *)value = (struct clc_content){length + 1, {hash, any_number(seed)}};
        break;
    case CLC_FIELD_TEXT:
        *(struct clc_text *)value = (struct clc_text){length + 1, hash};
        break;
    case CLC_FIELD_STRUCT:
        fill_record(field->schema, value, seed, arena);
        break;
    default:
        *(uint64_t *)value = any_number(seed);
    }
}

static void fill_field(const struct clc_field *field, char *record, uint64_t *seed,
                       struct clc_arena *arena)
{
    size_t count = field->shape == CLC_SHAPE_LIST ? random_next(seed) % 4 : 1;
    char *items = record + field->offset;
    if (field->shape != CLC_SHAPE_ONE) {
        items = clc_arena_array(arena, count, field_item_size(field));
        memcpy(record + field->offset, &items, sizeof items);
    }
    if (field->shape == CLC_SHAPE_LIST)
        memcpy(record + field->other, &count, sizeof count);
    for (size_t i = 0; i < count; i++)
        fill_value(field, items + i * field_item_size(field), seed, arena);
}

/* Fields are left empty more and more often, over and over, until the struct is a consistent one.
 */
static void fill_record(const struct clc_schema *schema, void *record, uint64_t *seed,
                        struct clc_arena *arena)
{
    for (uint64_t tries = 1; tries == 1 || (schema->valid && !schema->valid(record)); tries++) {
        assert_in_range(tries, 1, 10000);
        memset(record, 0, schema->size);
        if (schema->keyed)
            *(uint64_t *)record = any_number(seed);
        for (size_t i = 0; i < schema->field_count; i++)
            if (random_next(seed) % (1 + (tries - 1) % 16) == 0)
                fill_field(&schema->fields[i], record, seed, arena);
    }
}

/* Lists every value, in a form that does not depend on the encoder. */
static clc_status list_value(const struct clc_field *field, void *value, void *out)
{
    const char *const *text = value;
    const struct clc_bytes *bytes = value;
    clc_buffer_printf(out, "%s=", field->name);
    if (field->type == CLC_FIELD_STRING)
        clc_buffer_printf(out, "%s", *text ? *text : "");
    else if (field->type == CLC_FIELD_BYTES)
        clc_buffer_append(out, bytes->data, bytes->size);
    else
        clc_buffer_append(out, value, field_item_size(field));
    return clc_ok();
}

static void check_round_trip(const struct clc_schema *schema, uint64_t *seed)
{
    struct clc_arena arena = {0};
    struct clc_buffer encoded = {0}, before = {0}, after = {0};
    void *record = clc_arena_array(&arena, 1, schema->size);
    void *back = clc_arena_array(&arena, 1, schema->size);
    fill_record(schema, record, seed, &arena);
    clc_record_encode(schema, record, &encoded);
    /* Fields from a later version. */
    wire_put_varint(&encoded, 1000 << 1);
    wire_put_varint(&encoded, any_number(seed));
    wire_put_varint(&encoded, 1001 << 1 | 1);
    clc_buffer_append(&encoded, "\3new", 4);
    assert_true(clc_record_decode(schema, clc_buffer_bytes(&encoded), &arena, back));
    assert_true(!schema->keyed || *(uint64_t *)record == *(uint64_t *)back);
    assert_ok(clc_record_visit(schema, record, list_value, &before));
    assert_ok(clc_record_visit(schema, back, list_value, &after));
    assert_int_equal(before.size, after.size);
    assert_memory_equal(before.data, after.data, before.size);
    assert_false(clc_record_decode(schema, (struct clc_bytes){encoded.data, encoded.size - 1},
                                   &arena, back));
    clc_buffer_free(&encoded);
    clc_buffer_free(&before);
    clc_buffer_free(&after);
    clc_arena_free(&arena);
}

static void every_kind_comes_back_and_skips_new_fields(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++)
        for (int round = 0; clc_schema_of(kind) && round < 40; round++)
            check_round_trip(clc_schema_of(kind), &seed);
}

static void check_tags(const struct clc_schema *schema)
{
    for (size_t i = 0; i < schema->field_count; i++) {
        assert_true(schema->fields[i].tag > (i ? schema->fields[i - 1].tag : 0));
        if (schema->fields[i].schema)
            check_tags(schema->fields[i].schema);
    }
}

static void tags_rise_as_the_decoder_needs(void **state)
{
    (void)state;
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++)
        if (clc_schema_of(kind))
            check_tags(clc_schema_of(kind));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_comes_back_and_skips_new_fields),
        cmocka_unit_test(tags_rise_as_the_decoder_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
