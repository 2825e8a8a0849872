/* The parts of the workbench that need no device. */
#include "tests/unit/support.h"

#include "analysis/data/heatmap.h"
#include "analysis/data/npy.h"
#include "replay/workbench/resources.h"
#include "replay/workbench/tune/plan.h"
#include "replay/workbench/tune/trial.h"

#include <CL/cl.h>
#include <math.h>
#include <string.h>

static double uniform(uint64_t *seed)
{
    return (double)(random_next(seed) >> 11) / (double)(1ULL << 53);
}

static void interval_has_the_ranks_of_the_sign_test(void **state)
{
    (void)state;
    struct clc_samples samples = {0};
    struct clc_summary summary;
    for (int i = 100; i > 0; i--) {
        clc_samples_add(&samples, i);
        assert_ok(clc_summarize(&samples, 0.95, &summary));
        assert_int_equal(summary.bounded, summary.count >= 6);
    }
    assert_true(summary.min == 1 && summary.median == 50.5 && summary.max == 100);
    assert_true(summary.low == 40 && summary.high == 61);
    struct clc_histogram histogram = clc_histogram_of(&samples, &summary);
    size_t total = 0;
    for (size_t i = 0; i < CLC_HISTOGRAM_BINS; i++) {
        assert_in_range(histogram.counts[i], 12, 13);
        total += histogram.counts[i];
    }
    assert_int_equal(total, 100);
    clc_samples_free(&samples);
}

static int count_changes(double factor, enum clc_change change)
{
    uint64_t seed = 7;
    int count = 0;
    for (int trial = 0; trial < 500; trial++) {
        struct clc_samples speedups = {0};
        for (int i = 0; i < 60; i++) {
            double original = 1 + pow(uniform(&seed), 4);
            clc_samples_add(&speedups, factor * original / (1 + pow(uniform(&seed), 4)));
        }
        struct clc_summary summary;
        assert_ok(clc_summarize(&speedups, CLC_SPEEDUP_CONFIDENCE, &summary));
        count += clc_speedup_change(&summary) == change;
        clc_samples_free(&speedups);
    }
    return count;
}

static void noise_is_not_taken_for_a_change(void **state)
{
    (void)state;
    assert_in_range(count_changes(1, CLC_CHANGE_NONE), 498, 500);
    assert_in_range(count_changes(1.5, CLC_CHANGE_FASTER), 498, 500);
    assert_in_range(count_changes(0.6, CLC_CHANGE_SLOWER), 498, 500);
}

static clc_status evaluate(const char *text, int64_t *value, bool *defined)
{
    static const struct clc_variable variables[] = {{"N", 10, 0}, {"order", 3, 0}};
    return clc_expression_evaluate(text, variables, CLC_COUNT(variables), value, defined);
}

static void expressions_follow_c(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int64_t value;
    } cases[] = {
        {"1 + 2 * 3 - 4", 3},    {"20 / 2 / 5", 2},
        {"-N % order", -1},      {"1 << 2 + 1", 8},
        {"N>order==1", 1},       {"round_up(N, 4)", 12},
        {"ceil_div(N, 5)", 2},   {"max(min(N, 4), 0x3)", 4},
        {"not N == 3", 1},       {"!N == 3", 0},
        {"0 or order and N", 1}, {"1 || 1 / 0", 1},
        {"0 && 1 / 0", 0},       {"010", 10},
    };
    int64_t value;
    bool defined;
    for (size_t i = 0; i < CLC_COUNT(cases); i++) {
        assert_ok(evaluate(cases[i].name, &value, &defined));
        assert_true(defined);
        assert_int_equal(value, cases[i].value);
    }
    static const char *const undefined[] = {"N % 0", "1 << 64", "9223372036854775807 + 1"};
    for (size_t i = 0; i < CLC_COUNT(undefined); i++) {
        assert_ok(evaluate(undefined[i], &value, &defined));
        assert_false(defined);
    }
    assert_fails(evaluate("M + 1", &value, &defined), CLC_INVALID,
                 "'M' is not one of the integers N, order");
    assert_fails(evaluate("(N", &value, &defined), CLC_INVALID, "expected ')' at the end");
    assert_fails(evaluate("N = 1", &value, &defined), CLC_INVALID, "operator at '= 1'");
    char deep[200] = {0};
    memset(deep, '(', sizeof deep - 1);
    assert_fails(evaluate(deep, &value, &defined), CLC_UNSUPPORTED, "nests");
}

static void stretches_agree_with_each_byte(void **state)
{
    (void)state;
    uint64_t seed = 3;
    struct clc_allocation allocation = {.id = 1, .size = 40};
    for (int trial = 0; trial < 300; trial++) {
        struct clc_argument arguments[3];
        for (size_t i = 0; i < CLC_COUNT(arguments); i++)
            arguments[i] = (struct clc_argument){.kind = CLC_ARGUMENT_BUFFER,
                                                 .allocation = 1,
                                                 .offset = random_next(&seed) % 20,
                                                 .size = 1 + random_next(&seed) % 20,
                                                 .flags = i ? 0 : CL_MEM_READ_ONLY};
        struct clc_launch_view view = {
            .launch = {.arguments = arguments, .argument_count = CLC_COUNT(arguments)},
            .operand_count = CLC_COUNT(arguments)};
        struct clc_stretch stretch = {0};
        for (uint64_t at = 0; at < allocation.size; at++) {
            if (at == stretch.end)
                stretch = clc_stretch_at(&view, &allocation, at);
            bool inside[CLC_COUNT(arguments)];
            for (size_t i = 0; i < CLC_COUNT(arguments); i++)
                inside[i] = at - arguments[i].offset < arguments[i].size;
            assert_int_equal(stretch.writable, inside[1] || inside[2]);
            assert_int_equal(stretch.reachable, stretch.writable || inside[0]);
        }
    }
}

struct planning {
    struct clc_arena arena;
    struct clc_space space;
    struct clc_point point;
    struct clc_plan plan;
};

static clc_status plan_for(const char *folder, const char *yaml, struct planning *planning)
{
    static const struct clc_launch_view view = {.launch = {.dimensions = 2}};
    static const struct clc_edits base;
    static const struct clc_resources limits = {.ranges = {2, {12, 8, 1}, {2, 2, 1}},
                                                .limits.max_group_size = 16,
                                                .limits.max_item_sizes = {8, 8, 8},
                                                .limits.local_memory = 4};
    clc_plan_free(&planning->plan);
    clc_arena_free(&planning->arena);
    const char *path = clc_arena_printf(&planning->arena, "%s/space.yaml", folder);
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(yaml, file) >= 0 && fclose(file) == 0);
    CLC_TRY(clc_space_load(path, &planning->arena, &planning->space));
    planning->point = (struct clc_point){
        .space = &planning->space, .view = &view, .base = &base, .start = limits.ranges};
    CLC_TRY(clc_point_open(&planning->point, NULL, &planning->arena));
    return clc_plan_create(&planning->plan, &planning->point, &limits);
}

static void a_plan_offers_each_legal_size_once(void **state)
{
    struct planning planning = {0};
    assert_ok(plan_for(*state, "defines:", &planning));
    assert_memory_equal(clc_plan_next(&planning.plan, NULL)->local, planning.point.start.local,
                        sizeof planning.point.start.local);
    int offered[13][9] = {{0}};
    for (struct clc_candidate *next = NULL; (next = clc_plan_next(&planning.plan, next));) {
        next->tried = true;
        offered[next->local[0]][next->local[1]]++;
    }
    for (int x = 1; x <= 12; x++) {
        for (int y = 1; y <= 8; y++)
            assert_int_equal(offered[x][y], 12 % x == 0 && 8 % y == 0 && x <= 8 && x * y <= 16);
    }
    clc_plan_free(&planning.plan);
    clc_arena_free(&planning.arena);
}

static void a_space_gives_options(void **state)
{
    struct planning planning = {0};
    assert_ok(
        plan_for(*state,
                 "\xef\xbb\xbf"
                 "defines:\r\n  W: {from: 1, to: 8, times: 2}\r\n  T: unsigned int\r\n"
                 "  FAST: [True]\r\n  A: yes\r\n  B: Off\r\n  C: 'ON'\r\n  D: 010\r\n  E: -0.5\r\n"
                 "parameters: {Y: [0, 2]}\r\nconstraints: W > 2 and global_x % W == 0\r\n"
                 "global: [global_x / W, global_y]\r\nlocal: [1, local_y * 4 / Y]",
                 &planning));
    assert_int_equal(planning.plan.count, 1);
    struct clc_edits edits;
    struct clc_buffer text = {0};
    assert_ok(clc_plan_edits(&planning.plan, planning.plan.candidates, &planning.arena, &edits));
    clc_edits_format(&edits, &text);
    assert_string_equal(clc_buffer_text(&text),
                        "-D W=4 -D 'T=unsigned int' -D FAST=1 -D A=1 -D B=0 -D C=ON -D D=10 "
                        "-D E=-0.5 --global 3,8 --local 1,4");
    clc_buffer_free(&text);

    assert_fails(plan_for(*state, "defines: {A: 1}\nconstraints: [0, B]", &planning), CLC_INVALID,
                 "space.yaml:2: in 'B'");
    static const char *const several[] = {"1, 2", "1 2", "1-8", "[1..8]", "[1; 2]"};
    for (size_t i = 0; i < CLC_COUNT(several); i++)
        assert_fails(plan_for(*state, clc_message("defines:\n  A: %s", several[i]), &planning),
                     CLC_INVALID, "is not one value");
    assert_fails(plan_for(*state, "constraints:\n  - ! (global_x == 8)", &planning), CLC_INVALID,
                 "quote text that starts with !");
    assert_fails(plan_for(*state, "defines:\n\tA: 1", &planning), CLC_INVALID, "not tabs");
    assert_fails(plan_for(*state, "constraints: [0]", &planning), CLC_INVALID, "no combination");
    assert_fails(plan_for(*state, "local: [1, 2, 4]", &planning), CLC_INVALID, "the launch has 2");
    assert_fails(plan_for(*state, "define: {}", &planning), CLC_INVALID, "defines");
    assert_fails(plan_for(*state, "defines: {A: {from: 0, to: 4, times: 2}}", &planning),
                 CLC_INVALID, "must rise");
    assert_fails(plan_for(*state, "defines: {A: &r {from: 1, to: 999}, B: *r, C: *r}", &planning),
                 CLC_UNSUPPORTED, "limit");
    clc_plan_free(&planning.plan);
    clc_arena_free(&planning.arena);
}

static void constraints_thin_out_a_space_of_any_size(void **state)
{
    static const struct {
        const char *constraints;
        size_t count;
    } cases[] = {
        {"[A == F, B == F, C == F, D == F, E == F, F <= 28]", 28},
        {"A * B * C * D * E * F == 4", 21},
        {"A + B + C + D + E + F <= 8", 28},
        {"A == 2 * B and B == 2 * C and C == D and D == E and E == F and A % 1024 == 0", 4},
    };
    struct planning planning = {0};
    for (size_t i = 0; i < CLC_COUNT(cases); i++) {
        assert_ok(
            plan_for(*state,
                     clc_message("defines: {A: &r {from: 1, to: 4096}, B: *r, C: *r, D: *r, E: *r, "
                                 "F: *r}\nlocal: [1, 1]\nconstraints: %s",
                                 cases[i].constraints),
                     &planning));
        assert_int_equal(planning.plan.count, cases[i].count);
    }
    clc_plan_free(&planning.plan);
    clc_arena_free(&planning.arena);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void add_random_expression(uint64_t *seed, int depth, struct clc_buffer *out)
{
    static const char *const atoms[] = {"A", "B", "-A", "!B", "0", "1", "3", "-2", "(1 << 62)"};
    static const char *const forms[] = {"(+",  "(-",    "(*",    "(/",         "(%",        "(<<",
                                        "(>>", "(<",    "(>=",   "(==",        "(!=",       "(&&",
                                        "(||", "min(,", "max(,", "ceil_div(,", "round_up(,"};
    if (depth == 0) {
        clc_buffer_printf(out, "%s", atoms[random_next(seed) % CLC_COUNT(atoms)]);
        return;
    }
    const char *form = forms[random_next(seed) % CLC_COUNT(forms)], *middle = strchr(form, '(') + 1;
    clc_buffer_append(out, form, (size_t)(middle - form));
    add_random_expression(seed, (int)(random_next(seed) % (unsigned)depth), out);
    clc_buffer_printf(out, " %s ", middle);
    add_random_expression(seed, depth - 1, out);
    clc_buffer_printf(out, ")");
}

static void pruning_loses_no_candidate(void **state)
{
    (void)state;
    uint64_t seed = 7, pruned = 0;
    struct clc_buffer text = {0};
    for (int trial = 0; trial < 20000; trial++) {
        clc_buffer_clear(&text);
        add_random_expression(&seed, 1 + trial % 4, &text);
        struct clc_variable open[] = {
            {"A", (int64_t)(random_next(&seed) % 9) - 4, 3},
            {"B", (int64_t)(random_next(&seed) % 9) - 4, (uint64_t)trial % 3}};
        if (clc_expression_may_hold(clc_buffer_text(&text), open, 2))
            continue;
        pruned++;
        for (uint64_t i = 0; i < 4 * (open[1].spread + 1); i++) {
            struct clc_variable one[] = {{"A", open[0].value + (int64_t)i % 4, 0},
                                         {"B", open[1].value + (int64_t)i / 4, 0}};
            int64_t value;
            bool defined;
            assert_ok(clc_expression_evaluate(clc_buffer_text(&text), one, 2, &value, &defined));
            if (defined && value)
                fail_msg("%s", clc_buffer_text(&text));
        }
    }
    assert_in_range(pruned, 2000, 18000);
    clc_buffer_free(&text);
}

static void a_results_file_survives_a_torn_line(void **state)
{
    char path[512];
    snprintf(path, sizeof path, "%s/results", (const char *)*state);
    struct clc_bytes subject = {(const uint8_t *)"ab", 2};
    struct clc_results_file kept = {0};
    for (uint64_t run = 0; run < 3; run++) {
        assert_ok(clc_results_file_open(&kept, path, subject));
        struct clc_results_entry entry;
        for (uint64_t i = 0; i < run; i++) {
            assert_true(clc_results_file_next(&kept, &entry));
            assert_true(entry.outcome == CLC_TRIAL_DROPPED && entry.median_ns == i);
            assert_string_equal(entry.options, "-D A=1");
        }
        assert_false(clc_results_file_next(&kept, &entry));
        assert_ok(clc_results_file_add(
            &kept, &(struct clc_results_entry){"-D A=1", CLC_TRIAL_DROPPED, run, "a\nb"}));
        fputs("measured\t5\t-D A=", kept.file);
        clc_results_file_close(&kept);
    }
    subject.size = 1;
    assert_fails(clc_results_file_open(&kept, path, subject), CLC_INVALID, "another launch");
    clc_results_file_close(&kept);
}

static void a_cut_or_damaged_npy_is_refused(void **state)
{
    (void)state;
    struct clc_type type;
    struct clc_shape shape;
    struct clc_buffer file = {0};
    uint32_t items[6];
    assert_ok(clc_npy_parse_type("int16", &type));
    assert_int_equal(type.size, 64);
    assert_ok(clc_npy_parse_type("uint32", &type));
    assert_ok(clc_shape_parse("(2, -1)", &shape));
    assert_false(clc_shape_fit(&shape, 7));
    assert_true(clc_shape_fit(&shape, 6));
    clc_npy_header(&type, &shape, &file);
    assert_int_equal(file.size % 64, 0);
    clc_buffer_append(&file, (uint32_t[]){1, 2, 3, 4, 5, 6}, 24);
    for (size_t size = 0; size <= file.size; size++)
        assert_int_equal(clc_failed(clc_npy_read((struct clc_bytes){file.data, size}, &type, items,
                                                 sizeof items)),
                         size < file.size);
    uint64_t seed = 1;
    for (int trial = 0; trial < 5000; trial++) {
        uint8_t *byte = &file.data[random_next(&seed) % 80];
        uint8_t kept = *byte;
        *byte = (uint8_t)random_next(&seed);
        if (!clc_failed(clc_npy_read(clc_buffer_bytes(&file), &type, items, sizeof items)))
            assert_true(items[0] == 1 || items[0] == 1 << 24);
        *byte = kept;
    }
    clc_buffer_free(&file);
}

static void a_shrunk_heat_map_keeps_an_outlier(void **state)
{
    (void)state;
    struct clc_heatmap *map;
    assert_ok(clc_heatmap_create(10000, 0, 8, &map));
    for (uint64_t i = 0; i < 10000; i++)
        clc_heatmap_set(map, i, i == 4321 ? -50 : 1);
    double low, high;
    assert_true(clc_heatmap_range(map, &low, &high));
    assert_true(low == -50 && high == 1);
    clc_heatmap_free(map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interval_has_the_ranks_of_the_sign_test),
        cmocka_unit_test(noise_is_not_taken_for_a_change),
        cmocka_unit_test(expressions_follow_c),
        cmocka_unit_test(stretches_agree_with_each_byte),
        scratch_test(a_plan_offers_each_legal_size_once),
        scratch_test(a_space_gives_options),
        scratch_test(constraints_thin_out_a_space_of_any_size),
        cmocka_unit_test(pruning_loses_no_candidate),
        scratch_test(a_results_file_survives_a_torn_line),
        cmocka_unit_test(a_cut_or_damaged_npy_is_refused),
        cmocka_unit_test(a_shrunk_heat_map_keeps_an_outlier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
