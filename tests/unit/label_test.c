/* Where a label's elements lie, for random views of dense arrays. */
#include "format/record/label.h"
#include "format/record/valid.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

#define ITEM 4

/* As slicing, reversing and transposing make them. */
static struct clc_label random_view(unsigned *seed, struct clc_label_axis axes[CLC_MAX_RANK])
{
    struct clc_label label = {.offset = 64, .type = "float32", .axes = axes};
    label.rank = (size_t)rand_r(seed) % 5;
    int64_t pitch = ITEM;
    for (size_t i = 0; i < label.rank; i++) {
        int64_t size = 1 + rand_r(seed) % 4, step = 1 + rand_r(seed) % 2;
        size_t place = (size_t)rand_r(seed) % (i + 1);
        axes[i] = axes[place];
        axes[place] =
            (struct clc_label_axis){(uint64_t)size, pitch * (rand_r(seed) % 3 ? step : -step)};
        pitch *= size * step + rand_r(seed) % 2;
    }
    uint64_t before;
    assert_true(clc_axes_span(axes, label.rank, ITEM, &label.size, &before));
    return label;
}

static void every_element_is_found_and_no_gap(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (int round = 0; round < 500; round++) {
        struct clc_label_axis axes[CLC_MAX_RANK] = {{0}};
        struct clc_label label = random_view(&seed, axes);
        uint64_t bytes = ITEM, found = 0, at[CLC_MAX_RANK];
        assert_true(label_is_valid(&label));
        for (size_t i = 0; i < label.rank; i++)
            bytes *= axes[i].size;
        for (uint64_t offset = 0; offset < label.offset + label.size + ITEM; offset++) {
            if (!clc_label_coordinates(&label, offset, at))
                continue;
            uint64_t place = clc_label_origin(&label);
            for (size_t i = 0; i < label.rank; i++) {
                assert_true(at[i] < axes[i].size);
                place += at[i] * (uint64_t)axes[i].stride;
            }
            assert_int_equal(place, offset - offset % ITEM);
            found++;
        }
        assert_int_equal(found, bytes);
    }
}

static void a_label_must_span_its_size(void **state)
{
    (void)state;
    struct clc_label_axis axes[] = {{3, 0}, {5, ITEM}};
    struct clc_label label = {.size = 20, .type = "float32", .axes = axes, .rank = 2};
    assert_true(label_is_valid(&label));
    label.size = 19;
    assert_false(label_is_valid(&label));
    label.size = 20;
    axes[0].size = UINT64_MAX;
    assert_false(label_is_valid(&label));
    axes[0] = (struct clc_label_axis){3, INT64_MIN};
    assert_false(label_is_valid(&label));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_element_is_found_and_no_gap),
        cmocka_unit_test(a_label_must_span_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
