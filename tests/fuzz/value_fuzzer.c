/* The input is a .npy file, or the text of --type, --shape, --set-arg or a layout's member. */
#include "analysis/data/npy.h"
#include "analysis/types/plain_numbers.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

#define ITEMS 6

static struct clc_type types[4];

void fuzz_start(void)
{
    clc_type_of_scalar(CLC_SCALAR_FLOAT, 3, &types[0]);
    clc_type_of_scalar(CLC_SCALAR_BFLOAT16, 1, &types[1]);
    clc_type_of_scalar(CLC_SCALAR_LONG, 1, &types[2]);
    if (!clc_type_add_declared(&types[3], "float3 position, speed") ||
        !clc_type_add_declared(&types[3], "uchar id[3]") || !clc_type_end(&types[3], "cell"))
        abort();
    for (size_t i = 0; i < CLC_COUNT(types); i++) {
        static const uint8_t zeros[ITEMS * 64];
        struct clc_buffer file = {0};
        struct clc_shape shape = {{2, ITEMS / 2, clc_npy_lanes(&types[i])}, 3};
        clc_npy_header(&types[i], &shape, &file);
        clc_npy_append(&types[i], zeros, ITEMS, &file);
        fuzz_add_seed(clc_buffer_bytes(&file));
        clc_buffer_free(&file);
    }
    const char *const texts[] = {"torch.Float8_e4m3fn", "unsigned long long", "(480, -1)",
                                 "1_0e-3, -inf, 0b1u", "half16 a[2][3], b"};
    for (size_t i = 0; i < CLC_COUNT(texts); i++)
        fuzz_add_seed_text(texts[i]);
}

/* What is printed of an item reads back. */
static void read_as(struct clc_bytes input, const char *text, const struct clc_type *type)
{
    struct clc_buffer printed = {0};
    uint8_t *items = calloc(ITEMS, type->size);
    must(items ? clc_ok() : clc_no_memory());
    if (clc_is_npy(input)) {
        (void)clc_npy_shape(input);
        (void)clc_npy_size(input, type);
        clc_ignore(clc_npy_read(input, type, items, (size_t)ITEMS * type->size));
    } else if (!clc_failed(clc_item_parse(type, text, items))) {
        clc_item_format(type, items, &printed);
        if (type->scalars == 1 && !*type->members[0].name)
            must(clc_item_parse(type, clc_buffer_text(&printed), items));
    }
    clc_buffer_free(&printed);
    free(items);
}

void fuzz_one(struct clc_bytes input)
{
    const char *text = fuzz_text(input);
    static struct clc_type type;
    struct clc_shape shape;
    struct clc_arena arena = {0};
    const char *plain = clc_plain_numbers(text, &arena);
    for (size_t i = 0; plain && i < CLC_COUNT(types); i++)
        read_as(input, plain, &types[i]);
    clc_arena_free(&arena);
    if (!clc_failed(clc_npy_parse_type(text, &type)))
        read_as(input, "1", &type);
    type = (struct clc_type){0};
    if (clc_type_add_declared(&type, text) && clc_type_end(&type, "layout"))
        read_as(input, "1", &type);
    if (!clc_failed(clc_shape_parse(text, &shape)))
        (void)clc_shape_fit(&shape, 480);
}
