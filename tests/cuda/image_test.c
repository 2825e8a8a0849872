#include "capture/backends/cuda/image.h"
#include "capture/backends/cuda/symbol.h"
#include "format/api/cuda/code.h"
#include "tests/cuda/kernels.h"
#include "tests/cuda/samples.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>

struct findings {
    bool read, prints, allocates, launches;
    char variable[32]; /* the first */
};

static struct findings survey_for(unsigned architecture, struct clc_bytes image)
{
    struct image_survey found = image_survey(image, architecture);
    struct findings kept = {found.read, found.prints, found.allocates, found.launches, ""};
    snprintf(kept.variable, sizeof kept.variable, "%s", clc_buffer_text(&found.variables));
    clc_buffer_free(&found.variables);
    return kept;
}

static struct findings survey(const void *image)
{
    return survey_for(90, image_extent(image));
}

static void each_kind_of_image_has_its_size(void **state)
{
    struct cubin cubin = cubin_with("counter", GLOBAL_SECTION);
    struct clc_buffer fatbin = {0};
    add_code(&fatbin, CLC_CUDA_CUBIN, 90, CLC_CUDA_PLAIN, &cubin, sizeof cubin);
    const uintptr_t wrapper[] = {(uintptr_t)1 << 32 | 0x466243b1, (uintptr_t)fatbin.data, 0};
    assert_int_equal(image_extent(&cubin).size, sizeof cubin);
    assert_int_equal(image_extent(fatbin.data).size, fatbin.size);
    assert_ptr_equal(image_extent(wrapper).data, fatbin.data);
    assert_int_equal(image_extent(plain_ptx).size, sizeof plain_ptx);
    clc_buffer_free(&fatbin);
}

static struct findings survey_symbol(const char *symbol, uint16_t section)
{
    struct cubin cubin = cubin_with(symbol, section);
    return survey(&cubin);
}

static void a_cubin_tells_what_it_uses(void **state)
{
    assert_string_equal(survey_symbol("counter", GLOBAL_SECTION).variable, "counter");
    assert_string_equal(survey_symbol("counter", CONSTANT_SECTION).variable, "");
    struct findings text = survey_symbol("$str", GLOBAL_SECTION);
    assert_true(text.read && !text.prints && !text.allocates && !*text.variable);
    assert_true(survey_symbol("vprintf", SHN_UNDEF).prints);
    assert_true(survey_symbol("malloc", SHN_UNDEF).allocates);
    assert_true(survey_symbol("cudaLaunchDeviceV2", SHN_UNDEF).launches);
}

static void a_fatbin_tells_of_the_code_that_the_gpu_runs(void **state)
{
    struct cubin cubin = cubin_with("counter", GLOBAL_SECTION);
    for (enum clc_cuda_packing packing = 0; packing <= CLC_CUDA_ZSTD; packing++) {
        struct clc_buffer fatbin = {0};
        add_code(&fatbin, CLC_CUDA_PTX, 75, packing, variable_ptx, sizeof variable_ptx);
        add_code(&fatbin, CLC_CUDA_CUBIN, 80, packing, &cubin, sizeof cubin);
        struct clc_bytes bytes = clc_buffer_bytes(&fatbin);
        assert_false(survey_for(70, bytes).read);
        assert_string_equal(survey_for(75, bytes).variable, "amount");
        assert_string_equal(survey_for(86, bytes).variable, "counter");
        assert_string_equal(survey_for(90, bytes).variable, "amount");
        memcpy(fatbin.data + 16 + 56, &(uint64_t){CLC_CUDA_MAX_UNPACKED + 1}, 8);
        assert_int_equal(survey_for(90, bytes).read, packing == CLC_CUDA_PLAIN);
        clc_buffer_free(&fatbin);
    }
}

static void too_many_variables_are_not_all_known(void **state)
{
    struct clc_buffer text = {0};
    for (int i = 0; i < IMAGE_MAX_VARIABLES; i++)
        clc_buffer_printf(&text, ".global .u32 v%d;", i);
    assert_true(survey(clc_buffer_text(&text)).read);
    clc_buffer_printf(&text, ".global .u32 last;");
    assert_false(survey(clc_buffer_text(&text)).read);
    clc_buffer_free(&text);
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
    for (int round = 0; round < 6000; round++) {
        struct cubin cubin = cubin_with("counter", GLOBAL_SECTION);
        struct clc_buffer whole = {0};
        add_code(&whole, CLC_CUDA_CUBIN, 90, round % 3, &cubin, sizeof cubin);
        size_t size = round % 4 ? whole.size : 1 + random_next(&seed) % whole.size;
        uint8_t *bytes = memcpy(malloc(size), whole.data, size);
        for (int i = 0; i < 3; i++)
            bytes[random_next(&seed) % size] = (uint8_t)random_next(&seed);
        found += *survey_for(90, (struct clc_bytes){bytes, size}).variable != '\0';
        free(bytes);
        clc_buffer_free(&whole);
    }
    assert_in_range(found, 300, 5700);
}

static void assert_types(const char *symbol, size_t count, const char *expected)
{
    const struct clc_span places[] = {{0, 4}, {4, 4}, {8, 8}, {16, 8}, {24, 8}, {32, 16}};
    struct clc_arena arena = {0};
    struct clc_kernel_parameter parameters[CLC_COUNT(places)] = {0};
    struct clc_buffer text = {0};
    symbol_types(symbol, places, count, &arena, parameters);
    for (size_t i = 0; i < count; i++)
        clc_buffer_printf(&text, "%s%s ", parameters[i].qualifiers ? "const " : "",
                          parameters[i].type ? parameters[i].type : "-");
    clc_arena_free(&arena);
    assert_string_equal(clc_buffer_text(&text), expected);
    clc_buffer_free(&text);
}

static void a_symbol_tells_the_types_of_numbers(void **state)
{
    assert_types("_Z5saxpyIfEviT_PKS0_PS0_", 4, "int float const float* float* ");
    assert_types("_Z1k7__half214__nv_bfloat162P6__halfPKN3c108BFloat16EP13__nv_fp8_e4m36float4", 6,
                 "half2 bfloat162 half* const bfloat16* float8_e4m3fn* float4 ");
    assert_types("_Z1k6uchar4iP6float3PN3c107complexIdEEm7double2", 6,
                 "uchar4 int float* double2* ulong double2 ");
    assert_types("_Z1kiiPPfPvP3boxIN3c107complexIfEEE", 5, "int int - - - ");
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
        cmocka_unit_test(a_fatbin_tells_of_the_code_that_the_gpu_runs),
        cmocka_unit_test(too_many_variables_are_not_all_known),
        cmocka_unit_test(ptx_tells_what_it_uses),
        cmocka_unit_test(a_damaged_image_is_read_within_its_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
