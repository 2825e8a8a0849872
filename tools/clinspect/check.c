/* `clinspect check`: holds results that something else computed against a launch's outputs. */
#include "analysis/clang/types.h"
#include "analysis/compare/overlay.h"
#include "analysis/data/npy.h"
#include "analysis/data/strided.h"
#include "base/file.h"
#include "base/text/escape.h"
#include "base/text/kernel_name.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/comparison.h"
#include "tools/common/difference.h"
#include "tools/common/junit.h"
#include "tools/common/origin.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

struct check_options {
    struct clc_option_list results;
    struct clc_comparison_options comparison;
    struct clc_selection selection;
    bool json;
};

struct check {
    struct clc_launch_view view;
    struct clc_reader *reader;
    struct clc_overlay overlay;
    struct clc_comparison comparison;
    struct clc_differences differences;
    struct clc_junit junit;
    struct clc_buffer text;
};

/* The file may be a pipe. */
static clc_status read_result(struct check *check, size_t index, const char *path,
                              struct clc_buffer *file)
{
    struct clc_types types = {0};
    struct clc_type type;
    struct clc_array array;
    clc_argument_type(&types, check->reader, &check->view, index, &type);
    clc_types_free(&types);
    CLC_TRY(clc_array_open(check->reader, &check->view, index, false, &type, &array));
    struct clc_launch_operand operand = clc_operand(&check->view, index);
    struct clc_strided strided = clc_strided_of(&operand, &type);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool read = descriptor >= 0 &&
                clc_read_rest(descriptor,
                              (array.size + strided.size) * sizeof(double) + CLC_CHUNK_SIZE, file);
    clc_status status = read ? clc_ok() : clc_fail_errno("cannot read %s", path);
    clc_file_close(descriptor);
    CLC_TRY(status);
    bool is_npy = clc_is_npy(clc_buffer_bytes(file));
    if (!is_npy && file->size != array.size)
        return clc_fail(CLC_INVALID,
                        "%s is no .npy file, nor the %" PRIu64 " bytes of the argument", path,
                        array.size);
    struct clc_bytes result = {.size = is_npy && strided.label ? strided.size : array.size};
    uint8_t *bytes = clc_arena_array(&check->view.arena, result.size, 1);
    if (!(result.data = bytes))
        return clc_no_memory();
    if (is_npy) {
        /* For a struct's padding. */
        if (!strided.label)
            CLC_TRY(
                clc_reader_content(check->reader, array.content, array.offset, array.size, bytes));
        CLC_TRY(clc_npy_read(clc_buffer_bytes(file), &type, bytes, result.size));
        CLC_TRY(
            clc_strided_scatter(&strided, check->reader, &operand, &check->view.arena, &result));
    } else if (file->data) {
        memcpy(bytes, file->data, file->size);
    }
    clc_overlay_add(&check->overlay, operand.argument->allocation, array.offset, result);
    return clc_ok();
}

static clc_status add_result(struct check *check, const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return clc_fail(CLC_INVALID, "--result takes ARG=FILE, not '%s'", text);
    const char *name = clc_arena_copy(&check->view.arena, text, (size_t)(equals - text));
    size_t index;
    CLC_TRY(name ? clc_launch_find_argument(&check->view, name, &index) : clc_no_memory());
    struct clc_buffer file = {0};
    clc_status status = read_result(check, index, equals + 1 + (equals[1] == '@'), &file);
    clc_buffer_free(&file);
    return clc_failed(status) ? clc_fail(status.code, "--result %s: %s", name, status.message)
                              : status;
}

static void print_json(const struct check *check, const char *verdict)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_unsigned(&json, "process", clc_reader_info(check->reader)->number);
    clc_json_unsigned(&json, "id", check->view.launch.id);
    clc_json_string(&json, "kernel", check->view.kernel.name);
    clc_json_origin(&json, &check->view.launch);
    clc_json_string(&json, "status", verdict);
    clc_json_begin_array(&json, "differences");
    for (size_t i = 0; i < check->differences.count; i++) {
        clc_json_begin_object(&json, NULL);
        clc_json_difference(&json, &check->differences.items[i]);
        clc_json_end_object(&json);
    }
    clc_json_end_array(&json);
    clc_json_end_object(&json);
}

static void report(struct check *check, bool as_json)
{
    const struct clc_launch_view *view = &check->view;
    bool differs = check->differences.count;
    const char *verdict = differs ? "differs" : "match";
    for (size_t i = 0; i < check->differences.count; i++)
        clc_explain_difference(&check->differences.items[i], 2, &check->text);
    clc_junit_add(&check->junit,
                  &(struct clc_junit_case){.kernel = view->kernel.name,
                                           .process = clc_reader_info(check->reader)->number,
                                           .id = view->launch.id,
                                           .result = differs ? CLC_JUNIT_FAILED : CLC_JUNIT_PASSED,
                                           .message = differs ? verdict : NULL,
                                           .details = clc_buffer_text(&check->text)});
    if (as_json) {
        print_json(check, verdict);
        return;
    }
    printf("launch %" PRIu64 " ", view->launch.id);
    clc_write_escaped(stdout, CLC_ESCAPE_LINE,
                      clc_launch_caption(&view->launch, clc_human_kernel(view->kernel.name).text));
    printf(": %s\n", verdict);
    clc_write_escaped(stdout, CLC_ESCAPE_TERMINAL, clc_buffer_text(&check->text));
}

static clc_status compare(struct check *check, struct clc_capture *capture,
                          const struct check_options *options)
{
    const struct clc_launch_view *view = &check->view;
    CLC_TRY(clc_comparison_open(&options->comparison, &check->comparison));
    CLC_TRY(clc_select_one_launch(capture, &options->selection, &check->reader, &check->view));
    if (!view->has_inputs || !view->has_outputs)
        return clc_fail(CLC_NOT_FOUND, "launch %" PRIu64 " cannot be checked: %s", view->launch.id,
                        view->has_inputs ? view->unchecked : view->reason);
    check->overlay = (struct clc_overlay){.reader = check->reader, .view = view};
    for (size_t i = 0; i < options->results.count; i++)
        CLC_TRY(add_result(check, options->results.items[i]));
    struct clc_memory_source source = clc_overlay_source(&check->overlay);
    struct clc_side expected = {.reader = check->reader, .view = view}, actual = expected;
    actual.source = &source;
    CLC_TRY(
        clc_compare_launch(check->comparison.comparer, &expected, &actual, &check->differences));
    clc_comparison_warn(&check->comparison);
    if (!check->differences.count && !check->differences.compared)
        return clc_fail(CLC_NOT_FOUND, "nothing was compared: the launch has no memory, or the "
                                       "rules ignore all of it");
    report(check, options->json);
    return clc_ok();
}

static clc_status run(struct clc_invocation *invocation)
{
    const struct check_options *options = invocation->options;
    struct check check = {0};
    struct clc_capture *capture = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_junit_open(&check.junit, options->comparison.junit, "clinspect"));
    CLC_TRY_CLEANUP(clc_capture_open(invocation->operands[0], &capture));
    status = compare(&check, capture, options);
    clc_raise_exit(invocation, check.differences.count ? CLC_EXIT_DIFFERS : CLC_EXIT_OK);
cleanup:
    status = clc_junit_commit(&check.junit, status);
    clc_junit_close(&check.junit);
    clc_buffer_free(&check.text);
    clc_differences_free(&check.differences);
    clc_comparison_close(&check.comparison);
    clc_overlay_free(&check.overlay);
    clc_launch_free(&check.view);
    clc_capture_close(capture);
    return status;
}

#define AT(member) offsetof(struct check_options, member)

static const struct clc_option options[] = {
    CLC_OPTION("result", "ARG=FILE", LIST, AT(results),
               "what an argument would hold afterwards, as .npy or raw bytes; may repeat"),
};

static const struct clc_tool check_tool = {
    .name = "check",
    ONE_CAPTURE,
    .summary = "compare results that you computed with a launch's outputs",
    .description = "It needs no device. Memory that you give no result for counts as left "
                   "unchanged, so an output that is missing differs.",
    .exit_status = "0 if the results match, 1 if they differ, and 2 for trouble.",
    CLC_EXAMPLES({"clinspect check run1 --kernel 42 --result next=mine.npy --rtol 1e-5",
                  "test a rewritten kernel on recorded data"}),
    CLC_TAKES(struct check_options, CLC_OWN_OPTIONS(options), {&clc_launch_options, AT(selection)},
              {&clc_comparison_group, AT(comparison)}, {&clc_json_option, AT(json)}),
    .run = run,
};

CLC_SUBCOMMAND(check_tool, 52)
