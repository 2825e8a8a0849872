#include "capture/backends/cuda/image.h"
#include "capture/backends/cuda/symbol.h"
#include "tests/cuda/kernels.h"
#include "tests/unit/support.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char names[] = "\0.nv.global\0.nv.constant0\0counter\0$str\0vprintf";

/* A fatbin with one cubin, whose one symbol the tests choose. */
struct sample {
    uint32_t header[4], entry[4];
    struct cubin {
        Elf64_Ehdr elf;
        char names[64];
        Elf64_Sym symbol;
        Elf64_Shdr sections[5];
    } cubin;
};

static uint32_t name_at(const char *name)
{
    return (uint32_t)((const char *)memmem(names, sizeof names, name, strlen(name) + 1) - names);
}

static struct sample sample_with(const char *symbol, uint16_t section)
{
    struct sample sample = {
        {0xba55ed50, 16 << 16 | 1, sizeof sample.entry + sizeof sample.cubin},
        {2, sizeof sample.entry, sizeof sample.cubin},
        {{ELFMAG, .e_shoff = offsetof(struct cubin, sections), .e_shnum = 5, .e_shstrndx = 1},
         .symbol = {name_at(symbol), .st_shndx = section, .st_size = 4},
         .sections = {
             [1] = {.sh_offset = offsetof(struct cubin, names), .sh_size = sizeof names},
             [2] = {.sh_type = SHT_SYMTAB,
                    .sh_offset = offsetof(struct cubin, symbol),
                    .sh_size = sizeof(Elf64_Sym),
                    .sh_link = 1},
             [3] = {name_at(".nv.global"), SHT_NOBITS, .sh_offset = 4096, .sh_size = 4096},
             [4] = {name_at(".nv.constant0")},
         }}};
    memcpy(sample.cubin.names, names, sizeof names);
    return sample;
}

struct findings {
    bool read, prints;
    char variable[32]; /* the first */
};

static struct findings survey_bytes(struct clc_bytes image)
{
    struct image_survey found = image_survey(image);
    struct findings kept = {found.read, found.prints, ""};
    snprintf(kept.variable, sizeof kept.variable, "%s", clc_buffer_text(&found.variables));
    clc_buffer_free(&found.variables);
    return kept;
}

static struct findings survey(const void *image)
{
    return survey_bytes(image_extent(image));
}

static void each_kind_of_image_has_its_size(void **state)
{
    struct sample sample = sample_with("counter", 3);
    const uintptr_t wrapper[] = {(uintptr_t)1 << 32 | 0x466243b1, (uintptr_t)&sample, 0};
    assert_int_equal(image_extent(&sample.cubin).size, sizeof sample.cubin);
    assert_int_equal(image_extent(&sample).size, sizeof sample);
    assert_ptr_equal(image_extent(wrapper).data, &sample);
    assert_int_equal(image_extent(plain_ptx).size, sizeof plain_ptx);
}

static void a_cubin_tells_what_it_uses(void **state)
{
    struct sample sample = sample_with("counter", 3);
    assert_string_equal(survey(&sample).variable, "counter");
    sample = sample_with("counter", 4);
    assert_string_equal(survey(&sample).variable, "");
    sample = sample_with("$str", 3);
    assert_string_equal(survey(&sample).variable, "");
    assert_true(survey(&sample).read && !survey(&sample).prints);
    sample = sample_with("vprintf", SHN_UNDEF);
    assert_true(survey(&sample.cubin).prints);
    sample.cubin.elf.e_ident[0] = 0; /* as if it were compressed */
    assert_false(survey(&sample).read);
}

static void ptx_tells_what_it_uses(void **state)
{
    assert_string_equal(survey(plain_ptx).variable, "");
    assert_string_equal(survey(variable_ptx).variable, "amount");
    assert_string_equal(survey(printing_ptx).variable, "");
    assert_true(survey(printing_ptx).prints && !survey(variable_ptx).prints);
    assert_string_equal(survey(".visible .global .attribute(.managed) .u32 m[2];").variable, "m");
    assert_string_equal(survey(".global .b8 _ZN9_INTERNAL_1a5beginE[1]; /* .global x").variable,
                        "");
}

/* The sanitizers would tell of a read outside the image. */
static void a_damaged_image_is_read_within_its_bytes(void **state)
{
    uint64_t seed = 1;
    unsigned found = 0;
    for (int round = 0; round < 20000; round++) {
        struct sample whole = sample_with("counter", 3);
        size_t size = round % 4 ? sizeof whole : 1 + random_next(&seed) % sizeof whole;
        uint8_t *bytes = memcpy(malloc(size), &whole, size);
        for (int i = 0; i < 3; i++)
            bytes[random_next(&seed) % size] = (uint8_t)random_next(&seed);
        found += *survey_bytes((struct clc_bytes){bytes, size}).variable != '\0';
        free(bytes);
    }
    assert_in_range(found, 1000, 19000);
}

static void assert_types(const char *symbol, size_t count, const char *expected)
{
    const struct clc_span places[] = {{0, 4}, {4, 4}, {8, 8}, {16, 8}, {24, 8}};
    struct clc_kernel_parameter parameters[CLC_COUNT(places)] = {0};
    struct clc_buffer text = {0};
    symbol_types(symbol, places, count, parameters);
    for (size_t i = 0; i < count; i++)
        clc_buffer_printf(&text, "%s ", parameters[i].type ? parameters[i].type : "-");
    assert_string_equal(clc_buffer_text(&text), expected);
    clc_buffer_free(&text);
}

static void a_symbol_tells_the_types_of_numbers(void **state)
{
    assert_types("_Z5saxpyIfEviT_PKS0_PS0_", 4, "int float - - ");
    assert_types("_Z1kj4pairIifEdPFviiE", 4, "uint - double - ");
    assert_types("_Z1kdi", 2, "- int "); /* the driver gives the first another size */
    assert_types("_Z1kif", 1, "- ");
    assert_types("_Z1kif", 3, "- - - ");
    assert_types("plain", 1, "- ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_image_has_its_size),
        cmocka_unit_test(a_cubin_tells_what_it_uses),
        cmocka_unit_test(a_symbol_tells_the_types_of_numbers),
        cmocka_unit_test(ptx_tells_what_it_uses),
        cmocka_unit_test(a_damaged_image_is_read_within_its_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
