/* clinspect dump: writes an argument's memory as raw bytes, a NumPy array or a picture. */
#include "analysis/clang/types.h"
#include "analysis/data/given.h"
#include "analysis/data/npy.h"
#include "analysis/data/render.h"
#include "base/text/json.h"
#include "base/text/terminal.h"
#include "tools/clinspect/clinspect.h"
#include "tools/clinspect/dump_launch.h"
#include "tools/common/output.h"

#include <inttypes.h>
#include <string.h>

#define MAX_HEATMAP_SIDE 2048

enum form {
    FORM_BY_SUFFIX,
    FORM_RAW,
    FORM_NPY,
    FORM_PNG,
    FORM_NPZ,
};

static const char *const form_names[] = {"auto", "raw", "npy", "png", "npz", NULL};

struct dump_options {
    struct clc_selection selection;
    bool json, pre, post;
    const char *argument, *path, *shape;
    enum form form;
};

struct dump {
    const struct dump_options *options;
    enum form form;
    struct clc_launch_view view;
    size_t index;
    struct clc_type type;
    struct clc_array array;
    struct clc_shape shape; /* in items */
    struct clc_scale scale;
};

static enum form form_of(const struct dump_options *options)
{
    if (options->form != FORM_BY_SUFFIX)
        return options->form;
    const char *dot = strrchr(options->path, '.');
    for (enum form form = FORM_NPY; dot && form <= FORM_NPZ; form++) {
        if (strcasecmp(dot + 1, form_names[form]) == 0)
            return form;
    }
    return FORM_RAW;
}

static clc_status check_usage(const struct dump_options *options)
{
    bool whole = options->path && form_of(options) == FORM_NPZ;
    if (!whole && !options->argument)
        return clc_fail(CLC_INVALID, "name an argument with --arg, which 'clinspect show' lists, "
                                     "or write them all with -o FILE.npz");
    if (!whole && options->pre == options->post)
        return clc_fail(CLC_INVALID, "give one of --pre (before the launch) and --post (after it)");
    if (whole && options->shape)
        return clc_fail(CLC_INVALID, "--shape is for one argument; write that to FILE.npy");
    if (!options->path)
        return clc_fail(CLC_INVALID, "name a file with -o: FILE.npy, FILE.png, or any other for "
                                     "raw bytes");
    if (options->json && strcmp(options->path, "-") == 0)
        return clc_fail(CLC_INVALID, "--json and '-o -' cannot share stdout");
    return clc_ok();
}

static void choose_type(struct dump *dump, struct clc_reader *reader)
{
    if (clc_given_bare_type()) {
        dump->type = *clc_given_bare_type();
    } else {
        struct clc_types types = {0};
        clc_argument_type(&types, reader, &dump->view, dump->index, &dump->type);
        clc_types_free(&types);
    }
    if (dump->form == FORM_RAW)
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &dump->type);
}

/* Fills in an open size, rounding down. Returns how many items the shape holds, or 0 where the
 * array has too few. */
static uint64_t fit_within(struct clc_shape *shape, uint64_t items)
{
    struct clc_shape smallest = *shape;
    for (size_t i = 0; i < smallest.count; i++)
        smallest.sizes[i] += smallest.sizes[i] == 0;
    uint64_t least = clc_shape_elements(&smallest);
    if (least > items)
        return 0;
    if (!clc_shape_fit(shape, items - items % least))
        return least;
    return clc_shape_elements(shape);
}

/* The user's shape may count items, or end with a vector's lanes. It may also leave out the end of
 * the memory, because allocators round sizes up. */
static clc_status choose_shape(struct dump *dump)
{
    struct clc_array *array = &dump->array;
    dump->shape = array->shape;
    if (!dump->options->shape || dump->form == FORM_RAW)
        return clc_ok();
    CLC_TRY(clc_shape_parse(dump->options->shape, &dump->shape));
    struct clc_shape without_lanes = dump->shape;
    uint32_t lanes = clc_npy_lanes(array->type);
    uint64_t items = fit_within(&dump->shape, array->count);
    if (lanes > 1 && without_lanes.sizes[--without_lanes.count] == lanes) {
        uint64_t vectors = fit_within(&without_lanes, array->count);
        if (vectors == array->count || (items != array->count && without_lanes.count)) {
            dump->shape = without_lanes;
            items = vectors;
        }
    }
    if (items == 0)
        return clc_fail(CLC_INVALID,
                        "--shape %s does not fit argument %s, which holds %" PRIu64
                        " of %s: the sizes must multiply to %" PRIu64 " or less",
                        dump->options->shape, dump->options->argument, array->count,
                        array->type->name, array->count);
    if (items < array->count)
        clc_print_note("--shape takes the first %" PRIu64 " of %" PRIu64 " elements", items,
                       array->count);
    array->count = items;
    return clc_ok();
}

static void warn_of_losses(const struct dump *dump)
{
    const struct clc_array *array = &dump->array;
    if (dump->form != FORM_RAW && !clc_type_known(array->type))
        clc_print_warning("the type of argument %s is not known, so it is written as bytes; "
                          "name it with --type",
                          dump->options->argument);
    if (!array->image && array->size % array->type->size)
        clc_print_warning("the last %" PRIu64 " bytes are less than one %s, and are left out",
                          array->size % array->type->size, array->type->name);
}

static struct clc_shape shape_with_lanes(const struct dump *dump)
{
    struct clc_shape shape = dump->shape;
    if (clc_npy_lanes(&dump->type) > 1)
        shape.sizes[shape.count++] = clc_npy_lanes(&dump->type);
    return shape;
}

static uint64_t row_length(const struct dump *dump)
{
    if (dump->shape.count > 1)
        return dump->shape.sizes[dump->shape.count - 1];
    return clc_render_row_length(&dump->array, &dump->view.launch);
}

static clc_status write_file(struct dump *dump)
{
    struct clc_buffer front = {0};
    struct clc_output output = {0};
    struct clc_shape shape = shape_with_lanes(dump);
    clc_status status;
    if (dump->form == FORM_NPY)
        clc_npy_header(&dump->type, &shape, &front);
    else if (dump->form == FORM_PNG && dump->array.image && !dump->options->shape)
        CLC_TRY_CLEANUP(clc_render_image(&dump->array, &front, &dump->scale));
    else if (dump->form == FORM_PNG)
        CLC_TRY_CLEANUP(clc_render_heatmap(&dump->array, row_length(dump), MAX_HEATMAP_SIDE, &front,
                                           &dump->scale));
    CLC_TRY_CLEANUP(clc_buffer_status(&front));

    CLC_TRY_CLEANUP(clc_output_file(&output, dump->options->path));
    if (front.size)
        fwrite(front.data, 1, front.size, output.file);
    if (dump->form != FORM_PNG)
        CLC_TRY_CLEANUP(clc_npy_write(&dump->array, output.file));
    status = clc_output_commit(&output);
cleanup:
    clc_output_close(&output);
    clc_buffer_free(&front);
    return status;
}

static void print_json(const struct dump *dump, unsigned process)
{
    struct clc_json json = {.out = stdout};
    struct clc_shape shape = shape_with_lanes(dump);
    clc_json_begin_object(&json, NULL);
    clc_json_unsigned(&json, "process", process);
    clc_json_unsigned(&json, "id", dump->view.launch.id);
    clc_json_string(&json, "kernel", dump->view.kernel.name);
    if (dump->index < dump->view.launch.argument_count)
        clc_json_unsigned(&json, "arg", dump->index);
    else
        clc_json_string(&json, "arg", dump->options->argument);
    clc_json_string(&json, "name", clc_launch_parameter(&dump->view, dump->index)->name);
    clc_json_string(&json, "when", dump->options->post ? "post" : "pre");
    clc_json_string(&json, "file", dump->options->path);
    clc_json_string(&json, "format", form_names[dump->form]);
    clc_json_unsigned(&json, "size", dump->array.count * dump->type.size);
    clc_json_string(&json, "type", dump->type.name);
    clc_json_numbers(&json, "shape", shape.sizes, shape.count);
    if (dump->form == FORM_PNG) {
        clc_json_double(&json, "darkest", dump->scale.low);
        clc_json_double(&json, "brightest", dump->scale.high);
    }
    clc_json_end_object(&json);
}

static clc_status dump_argument(struct clc_capture *capture, const void *values)
{
    const struct dump_options *options = values;
    struct dump dump = {.options = options};
    struct clc_reader *reader;
    clc_status status;
    CLC_TRY_CLEANUP(check_usage(options));
    dump.form = form_of(options);
    CLC_TRY_CLEANUP(clc_select_one_launch(capture, &options->selection, &reader, &dump.view));
    if (options->argument)
        CLC_TRY_CLEANUP(clc_launch_find_argument(&dump.view, options->argument, &dump.index));
    if (dump.form == FORM_NPZ) {
        status = dump_launch(
            &(struct launch_dump){reader,
                                  &dump.view,
                                  options->path,
                                  dump.index,
                                  options->argument ? dump.index + 1 : dump.view.operand_count,
                                  {options->pre || !options->post, options->post || !options->pre},
                                  options->json});
        goto cleanup;
    }
    choose_type(&dump, reader);
    CLC_TRY_CLEANUP(
        clc_array_open(reader, &dump.view, dump.index, options->post, &dump.type, &dump.array));
    if (dump.form == FORM_RAW) {
        /* All of the view, with an image's padding, as clreplay --dump writes it. */
        dump.array.image = NULL;
        dump.array.count = dump.array.size;
        dump.array.shape = (struct clc_shape){{dump.array.size}, 1};
    }
    struct clc_launch_operand operand = clc_operand(&dump.view, dump.index);
    CLC_TRY_CLEANUP(clc_array_gather(&dump.array, &operand, &dump.view.arena));
    CLC_TRY_CLEANUP(choose_shape(&dump));
    warn_of_losses(&dump);
    CLC_TRY_CLEANUP(write_file(&dump));
    if (options->json)
        print_json(&dump, clc_reader_info(reader)->number);
    else if (dump.form == FORM_PNG)
        clc_print_note("the colours run from %g (darkest) to %g (brightest)", dump.scale.low,
                       dump.scale.high);
cleanup:
    clc_launch_free(&dump.view);
    return status;
}

#define AT(member) offsetof(struct dump_options, member)

static const struct clc_option options[] = {
    CLC_OPTION("arg", "ARG", TEXT, AT(argument),
               "the argument's index or name, or INDEX+OFFSET for a pointer inside it"),
    CLC_FLAG("pre", AT(pre), "as it was before the launch"),
    CLC_FLAG("post", AT(post), "as it was after the launch"),
    CLC_OPTION("output", "FILE", PATH, AT(path), "where to write; - is stdout", .letter = 'o'),
    CLC_OPTION("format", "FORMAT", CHOICE, AT(form), "the kind of file; auto goes by its suffix",
               .choices = form_names),
    CLC_OPTION("shape", "ROWS,COLUMNS", TEXT, AT(shape),
               "the array's sizes, slowest first; one may be -1; memory beyond them is left out"),
};

static const struct clc_tool dump_tool = {
    .name = "dump",
    ONE_CAPTURE,
    .summary = "write an argument's memory as raw bytes, .npy or .png, or a whole launch as .npz",
    .description = "A .npy file has the argument's element type; bfloat16 and 8-bit floats become "
                   "float32, with the same values. A .png file shows an image as it "
                   "is, and a buffer as a heat map in which NaN is magenta and infinity is red. A "
                   ".npz file holds every argument: NAME for a value, and NAME.pre and NAME.post "
                   "for memory. With --arg, a bare --type is that argument's.",
    CLC_EXAMPLES(
        {"clinspect dump run1 --kernel 42 --arg next --post -o next.npy", "for NumPy"},
        {"clinspect dump run1 --kernel 42 -o launch.npz", "every argument, before and after"},
        {"clinspect dump run1 --kernel 42 --arg 0 --pre --shape 480,640 -o in.png",
         "a heat map of 480 rows"}),
    CLC_TAKES(struct dump_options, CLC_OWN_OPTIONS(options), {&clc_launch_options, AT(selection)},
              {&clc_typing_options, 0}, {&clc_json_option, AT(json)}),
    .read = dump_argument,
};

CLC_SUBCOMMAND(dump_tool, 50)
