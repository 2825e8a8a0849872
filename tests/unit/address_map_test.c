#include "base/address_map.h"
#include "tests/unit/support.h"

enum {
    SPACE = 200
};

static void note_order(const struct clc_address_range *range, void *context)
{
    uint64_t *next = context;
    assert_true(range->address >= *next);
    *next = range->address + 1;
}

/* Against a table with the owner of every byte, at both ends of the address space. */
static void it_agrees_with_a_table(void **state)
{
    (void)state;
    static char values[2000];
    for (uint64_t seed = 1; seed <= 2; seed++) {
        uint64_t random = seed, base = seed == 1 ? 0 : UINT64_MAX - SPACE + 1;
        struct clc_address_map map = {0};
        char *owners[SPACE] = {0};
        for (size_t step = 0; step < sizeof values; step++) {
            uint64_t at = random_next(&random) % (SPACE - 18), size = random_next(&random) % 20;
            bool adds = random_next(&random) % 3, overlaps = false;
            for (uint64_t i = at; i == at || i < at + size; i++) {
                const char *owner = owners[i];
                overlaps |= owner != NULL;
                for (size_t j = 0; owner && j < SPACE; j++)
                    owners[j] = owners[j] == owner ? NULL : owners[j];
                owners[i] = adds ? &values[step] : NULL;
            }
            assert_int_equal(clc_address_map_overlaps(&map, base + at, size), overlaps);
            assert_true(!adds || clc_address_map_add(&map, base + at, size, &values[step]));
            while (!adds && clc_address_map_take(&map, base + at, size))
                continue;
            for (size_t i = 0; i < SPACE; i++) {
                const struct clc_address_range *range = clc_address_map_pointee(&map, base + i);
                assert_ptr_equal(clc_address_map_find(&map, base + i), owners[i]);
                assert_ptr_equal(range ? range->value : NULL, owners[i - (i && !owners[i])]);
            }
            clc_address_map_each(&map, note_order, &(uint64_t){0});
        }
        clc_address_map_free(&map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_agrees_with_a_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
