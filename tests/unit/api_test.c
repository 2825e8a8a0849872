#include "format/api/api.h"
#include "format/api/plan.h"
#include "format/api/print.h"
#include "format/api/symbols.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

static void the_dispatch_table_has_no_function_that_is_not_described(void **state)
{
    (void)state;
    size_t described = 0;
#define UNEXPORTED EXPORTED
#define EXPORTED(name, ...) described++;
#include "generated/opencl_entries.h"
    assert_int_equal(described, CLC_API_TABLE_SIZE);
    assert_true(described * sizeof(void *) >= sizeof(cl_icd_dispatch));
}

static void ids_stay_what_captures_hold(void **state)
{
    (void)state;
    assert_int_equal(clc_api_find("clGetPlatformIDs")->record.id, 1);
    assert_int_equal(clc_api_find("clSetContextDestructorCallback")->record.id, 149);
    assert_int_equal(clc_api_find("clCreateCommandQueueWithPropertiesKHR")->record.id, 256);
    assert_null(clc_api_find("clNothing"));
}

static void a_version_chooses_the_signature(void **state)
{
    (void)state;
    const struct clc_api_function *copy = clc_api_find("clCommandCopyBufferKHR");
    const struct clc_api_function *old = clc_api_variant(copy, CL_MAKE_VERSION(0, 9, 4));
    assert_ptr_equal(clc_api_variant(copy, CL_MAKE_VERSION(0, 9, 5)), copy);
    assert_ptr_equal(clc_api_variant(copy, CL_MAKE_VERSION(1, 0, 0)), copy);
    assert_string_equal(copy->parameters[2].name, "properties");
    assert_string_equal(old->parameters[2].name, "src_buffer");
    assert_int_equal(old->parameters[8].count, 7);
}

static void assert_info(cl_device_info name, const void *data, size_t size, const char *expected)
{
    struct clc_buffer text = {0};
    clc_api_format_info(clc_api_find_constant(clc_api_find_type("cl_device_info"), name), data,
                        size, &text);
    assert_string_equal(clc_buffer_text(&text), expected);
    clc_buffer_free(&text);
}

static void query_results_become_text(void **state)
{
    (void)state;
    assert_info(CL_DEVICE_NAME, "no end", 2, "no");
    assert_info(CL_DEVICE_TYPE, &(cl_ulong){CL_DEVICE_TYPE_GPU | 1 << 20}, 8,
                "CL_DEVICE_TYPE_GPU|0x100000");
    assert_info(CL_DEVICE_MAX_WORK_ITEM_SIZES, (size_t[]){4, 5}, 16, "[4, 5]");
    assert_info(CL_DEVICE_MAX_COMPUTE_UNITS, "\1\2", 2, "<0102>");
    assert_info(CL_DEVICE_ILS_WITH_VERSION, &(cl_name_version){CL_MAKE_VERSION(1, 2, 3), "SPIR-V"},
                sizeof(cl_name_version), "[{version=1.2.3, name=\"SPIR-V\"}]");
    assert_string_equal(clc_api_error_name(-52), "CL_INVALID_KERNEL_ARGS");
    assert_string_equal(clc_api_error_name(-9999), "OpenCL error -9999");
}

static void a_function_from_a_later_version_is_shown_from_its_record(void **state)
{
    (void)state;
    struct clc_parameter parameters[] = {{"flags", "cl_map_flags", false}, {"x\n", "new", false}};
    struct clc_function function = {4000, "clLater\033", "cl_error", "", parameters, 2};
    struct clc_value values[] = {{.kind = CLC_VALUE_UNSIGNED, .number = 3},
                                 {.kind = CLC_VALUE_SIGNED, .number = UINT64_MAX}};
    struct clc_call call = {.function = &function, .arguments = values};
    struct clc_call_printer printer = {0};
    struct clc_buffer line = {0};
    clc_print_call(&printer, &call, &line);
    assert_string_equal(clc_buffer_text(&line),
                        "clLater\\x1b(flags=CL_MAP_READ|CL_MAP_WRITE, x\\n=-1) <unfinished>");
    clc_buffer_free(&line);
    clc_call_printer_free(&printer);
}

/* The only memory that the random calls may read. ASan sees any step outside it. */
enum {
    WORDS = 64
};
static uint64_t memory[WORDS];

static bool readable(const void *data, size_t size)
{
    uintptr_t offset = (uintptr_t)data - (uintptr_t)memory;
    return size == 0 || (offset < sizeof(memory) && size <= sizeof(memory) - offset);
}

static bool string_length(const char *text, size_t *length)
{
    for (*length = 0; readable(text, *length + 1); ++*length)
        if (text[*length] == '\0')
            return true;
    return false;
}

static uint64_t object_id(const void *handle)
{
    return (uintptr_t)handle % 3;
}

static uint64_t random_word(uint64_t *seed)
{
    uint64_t word = random_next(seed);
    const uint64_t choices[] = {0, word % 9, word, CL_DEVICE_TYPE + word % 100,
                                (uintptr_t)memory + word % sizeof(memory)};
    return choices[random_next(seed) % CLC_COUNT(choices)];
}

static const struct clc_api_encoder encoder = {readable, string_length, object_id, NULL, NULL};

static size_t planned, unplanned;

static void check_planned(const uint8_t *place, const uint8_t *end, const struct clc_buffer *values)
{
    ++*(end ? &planned : &unplanned);
    if (!end)
        return;
    assert_int_equal(end - place, values->size);
    assert_memory_equal(place, values->data, values->size);
}

static void check_random_call(const struct clc_api_function *function, uint64_t *seed, FILE *sink)
{
    const uint64_t *slots = memory;
    struct clc_value values[CLC_API_MAX_PARAMETERS];
    struct clc_call call = {.function = &function->record, .returned = true, .arguments = values};
    struct clc_api_outcome outcome = {random_word(seed), random_next(seed) % 4, random_word(seed)};
    struct clc_buffer entry = {0}, back = {0}, line = {0};
    struct clc_call_printer printer = {0};
    struct clc_arena arena = {0};
    for (size_t i = 0; i < WORDS; i++)
        memory[i] = random_word(seed);

    clc_api_encode_entry(&encoder, function, slots, &entry);
    clc_api_encode_return(&encoder, function, slots, &outcome, &back);
    struct clc_api_plan plan;
    uint8_t place[CLC_API_PLAN_MOST_BYTES];
    const struct clc_api_arguments arguments = {memory, random_next(seed) % sizeof memory};
    clc_api_plan_make(function, &plan);
    check_planned(place, clc_api_plan_entry(&plan, &encoder, arguments, place), &entry);
    check_planned(
        place,
        clc_api_plan_return(&plan, &encoder, arguments, outcome.result, outcome.succeeded, place),
        &back);
    struct clc_bytes in[] = {clc_buffer_bytes(&entry), clc_buffer_bytes(&back)};
    if (function->result)
        assert_true(clc_take_value(&in[1], &arena, &call.result));
    for (size_t i = 0; i < function->parameter_count; i++)
        assert_true(
            clc_take_value(&in[function->record.parameters[i].at_return], &arena, &values[i]));
    assert_int_equal(in[0].size + in[1].size, 0);

    struct clc_json json = {.out = sink};
    clc_print_call_json(&printer, &call, &json);
    assert_int_equal(json.depth, 0);
    clc_print_call(&printer, &call, &line);
    for (size_t i = 0; i < line.size; i++)
        assert_true(line.data[i] >= ' ');
    clc_buffer_free(&entry);
    clc_buffer_free(&back);
    clc_buffer_free(&line);
    clc_call_printer_free(&printer);
    clc_arena_free(&arena);
}

static void any_arguments_give_one_printable_value_for_each_parameter(void **state)
{
    (void)state;
    uint64_t seed = 1;
    FILE *sink = fopen("/dev/null", "w");
    assert_non_null(sink);
    for (uint32_t id = 0; id < CLC_FUNCTION_ID(CLC_DOMAIN_COUNT, 0); id++)
        for (int round = 0; clc_api_function_of(id) && round < 50; round++)
            check_random_call(clc_api_function_of(id), &seed, sink);
    fclose(sink);
    assert_true(planned > unplanned && unplanned > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_dispatch_table_has_no_function_that_is_not_described),
        cmocka_unit_test(ids_stay_what_captures_hold),
        cmocka_unit_test(a_version_chooses_the_signature),
        cmocka_unit_test(query_results_become_text),
        cmocka_unit_test(a_function_from_a_later_version_is_shown_from_its_record),
        cmocka_unit_test(any_arguments_give_one_printable_value_for_each_parameter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
