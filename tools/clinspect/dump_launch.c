#include "tools/clinspect/dump_launch.h"

#include "analysis/clang/types.h"
#include "analysis/data/elements.h"
#include "analysis/data/npy.h"
#include "analysis/data/npz.h"
#include "base/text/json.h"
#include "base/text/terminal.h"
#include "tools/common/output.h"

struct writing {
    const struct launch_dump *dump;
    struct clc_npz npz;
    struct clc_types types;
    struct clc_type type;
    struct clc_elements elements;
    struct clc_array array;
    struct clc_buffer bytes, keys;
    struct clc_arena arena, items;
};

static void add_header(struct writing *writing, struct clc_shape shape)
{
    if (clc_npy_lanes(&writing->type) > 1)
        shape.sizes[shape.count++] = clc_npy_lanes(&writing->type);
    clc_buffer_clear(&writing->bytes);
    clc_npy_header(&writing->type, &shape, &writing->bytes);
}

static clc_status flush(struct writing *writing, FILE *file)
{
    CLC_TRY(clc_buffer_status(&writing->bytes));
    fwrite(writing->bytes.data, 1, writing->bytes.size, file);
    clc_buffer_clear(&writing->bytes);
    return clc_ok();
}

static clc_status write_value(FILE *file, void *context)
{
    struct writing *writing = context;
    struct clc_bytes value = writing->elements.operand.argument->value;
    bool typed = clc_type_known(&writing->type);
    add_header(writing, (struct clc_shape){{value.size}, !typed});
    clc_npy_append(&writing->type, value.data, typed ? 1 : value.size, &writing->bytes);
    return flush(writing, file);
}

static clc_status write_array(FILE *file, void *context)
{
    struct writing *writing = context;
    add_header(writing, writing->array.shape);
    CLC_TRY(flush(writing, file));
    return clc_npy_write(&writing->array, file);
}

static clc_status add(struct writing *writing, const char *suffix,
                      clc_status (*write)(FILE *, void *))
{
    const char *name = clc_launch_parameter(writing->dump->view, writing->elements.index)->name;
    const char *key = clc_arena_printf(&writing->arena, "%.200s%s",
                                       *name ? name : writing->elements.operand.id, suffix);
    clc_buffer_append(&writing->keys, &key, sizeof key);
    return key ? clc_npz_add(&writing->npz, key, write, writing) : clc_no_memory();
}

static clc_status add_operand(struct writing *writing, size_t index)
{
    const struct launch_dump *dump = writing->dump;
    clc_argument_type(&writing->types, dump->reader, dump->view, index, &writing->type);
    writing->elements = clc_elements_of(dump->view, index, &writing->type);
    const struct clc_launch_operand *operand = &writing->elements.operand;
    if (operand->argument->kind == CLC_ARGUMENT_VALUE)
        return add(writing, "", write_value);
    if (operand->memory && !clc_type_known(&writing->type))
        clc_print_warning("the type of argument %s is not known, so it is written as bytes; name "
                          "it with --type %s=TYPE",
                          operand->id, operand->id);
    for (int after = 0; operand->memory && after < 2; after++) {
        if (!dump->when[after])
            continue;
        clc_status status =
            clc_array_open(dump->reader, dump->view, index, after, &writing->type, &writing->array);
        /* The inputs of a launch that crashed are what one wants to see. */
        if (status.code == CLC_NOT_FOUND && after && dump->when[0] && !dump->view->has_outputs) {
            clc_print_warning("%s", status.message);
            continue;
        }
        CLC_TRY(status);
        clc_array_keep_own(&writing->array, dump->view, index);
        clc_arena_reset(&writing->items);
        CLC_TRY(clc_array_gather(&writing->array, operand, &writing->items));
        CLC_TRY(add(writing, after ? ".post" : ".pre", write_array));
    }
    return clc_ok();
}

static void print_json(const struct writing *writing)
{
    const struct launch_dump *dump = writing->dump;
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_unsigned(&json, "process", clc_reader_info(dump->reader)->number);
    clc_json_unsigned(&json, "id", dump->view->launch.id);
    clc_json_string(&json, "kernel", dump->view->kernel.name);
    clc_json_string(&json, "file", dump->path);
    clc_json_string(&json, "format", "npz");
    clc_json_strings(&json, "arrays", (const char *const *)writing->keys.data,
                     writing->keys.size / sizeof(const char *));
    clc_json_end_object(&json);
}

clc_status dump_launch(const struct launch_dump *dump)
{
    struct writing writing = {.dump = dump};
    struct clc_output output = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_output_file(&output, dump->path));
    writing.npz.file = output.file;
    for (size_t i = dump->first; i < dump->end && !clc_failed(status); i++)
        status = add_operand(&writing, i);
    clc_status ended = clc_npz_end(&writing.npz);
    CLC_TRY_CLEANUP(clc_failed(status) ? status : ended);
    CLC_TRY_CLEANUP(clc_output_commit(&output));
    if (dump->json)
        print_json(&writing);
cleanup:
    clc_output_close(&output);
    clc_types_free(&writing.types);
    clc_buffer_free(&writing.bytes);
    clc_buffer_free(&writing.keys);
    clc_arena_free(&writing.arena);
    clc_arena_free(&writing.items);
    return status;
}
