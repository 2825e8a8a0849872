/* Prints a launch for scripts. */
#include "tools/clinspect/show/show.h"

#include "tools/common/difference.h"
#include "tools/common/origin.h"
#include "tools/common/writers.h"

/* A number, an array for a vector, an object for a struct, or null where the type is not known. */
static void print_value(struct clc_json *json, const struct shown_argument *item)
{
    const struct clc_type *type = &item->type;
    struct clc_bytes value = item->argument->value;
    clc_json_hex(json, "bytes", value.data, value.size);
    if (!clc_type_known(type) || type->size != value.size) {
        clc_json_null(json, "value");
        return;
    }
    bool is_struct = type->members[0].name[0];
    if (is_struct)
        clc_json_begin_object(json, "value");
    for (uint32_t m = 0; m < type->member_count; m++) {
        const struct clc_member *member = &type->members[m];
        const char *key = is_struct ? member->name : "value";
        if (member->count > 1)
            clc_json_begin_array(json, key);
        for (uint32_t lane = 0; lane < member->count; lane++)
            clc_json_scalar(json, member->count > 1 ? NULL : key, member,
                            clc_member_bits(member, value.data, lane));
        if (member->count > 1)
            clc_json_end_array(json);
    }
    if (is_struct)
        clc_json_end_object(json);
}

static void print_figures(struct clc_json *json, const char *key, const struct clc_member *member,
                          const struct clc_figures *each)
{
    clc_json_begin_object(json, key);
    if (each->finite) {
        clc_json_scalar(json, "min", member, each->min);
        clc_json_scalar(json, "max", member, each->max);
        clc_json_double(json, "mean", each->mean);
    } else {
        clc_json_null(json, "min");
        clc_json_null(json, "max");
        clc_json_null(json, "mean");
    }
    clc_json_optional(json, "nan", each->nan, member->scalar != CLC_SCALAR_BYTE);
    clc_json_optional(json, "inf", each->infinite, member->scalar != CLC_SCALAR_BYTE);
    clc_json_end_object(json);
}

static void print_member(struct clc_json *json, const struct shown_argument *item, uint32_t m)
{
    static const char *const keys[] = {[SHOWN_BEFORE] = "pre", [SHOWN_AFTER] = "post"};
    for (int when = SHOWN_BEFORE; when <= SHOWN_AFTER; when++) {
        if (item->saved[when])
            print_figures(json, keys[when], &item->type.members[m], &item->figures[when][m]);
        else
            clc_json_null(json, keys[when]);
    }
    if (item->saved[SHOWN_BEFORE] && item->saved[SHOWN_AFTER])
        clc_json_unsigned(json, "changed", item->changed[m]);
}

static void print_members(struct clc_json *json, const char *key, const struct shown_argument *item)
{
    clc_json_begin_array(json, key);
    for (uint32_t m = 0; m < item->type.member_count; m++) {
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "name", item->type.members[m].name);
        print_member(json, item, m);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

static void print_memory(struct clc_json *json, const struct shown_argument *item)
{
    const struct clc_type *type = &item->type;
    clc_json_unsigned(json, "allocation", item->argument->allocation);
    clc_json_unsigned(json, "offset", item->argument->offset);
    clc_json_label(json, item->operand.label);
    clc_json_writers(json, "writer", &item->writer, &item->copied);
    clc_json_string(json, "element_type", type->name);
    if (item->saved[SHOWN_BEFORE] || item->saved[SHOWN_AFTER])
        clc_json_unsigned(json, "elements", item->items);
    if (item->saved[SHOWN_BEFORE] && item->saved[SHOWN_AFTER])
        clc_json_double(json, "share_changed", shown_share_changed(item));
    if (type->members[0].name[0])
        print_members(json, "members", item);
    else
        print_member(json, item, 0);
    if (item->lanes)
        print_members(json, "lanes", item->lanes);
}

static void print_argument(struct clc_json *json, const struct shown_launch *shown, size_t index)
{
    static const char *const kinds[] = {
        [CLC_ARGUMENT_UNKNOWN] = "unknown", [CLC_ARGUMENT_VALUE] = "value",
        [CLC_ARGUMENT_LOCAL] = "local",     [CLC_ARGUMENT_NULL] = "null",
        [CLC_ARGUMENT_BUFFER] = "buffer",   [CLC_ARGUMENT_IMAGE] = "image",
        [CLC_ARGUMENT_POINTER] = "pointer", [CLC_ARGUMENT_SAMPLER] = "sampler",
        [CLC_ARGUMENT_PIPE] = "pipe",       [CLC_ARGUMENT_QUEUE] = "queue",
    };
    const struct shown_argument *item = &shown->arguments[index];
    const struct clc_argument *argument = item->argument;
    clc_json_begin_object(json, NULL);
    clc_json_argument(json, "index", (int64_t)index, item->name);
    clc_json_string(json, "name", item->name);
    clc_json_string(json, "type", clc_launch_parameter(&shown->view, index)->type);
    clc_json_string(json, "declaration", item->declaration);
    clc_json_string(json, "kind", kinds[argument->kind < CLC_COUNT(kinds) ? argument->kind : 0]);
    clc_json_string(json, "text", item->value);
    if (argument->kind == CLC_ARGUMENT_VALUE)
        print_value(json, item);
    else if (argument->size)
        clc_json_unsigned(json, "size",
                          item->operand.label ? item->operand.shown.size : argument->size);
    if (clc_argument_has_memory(argument))
        print_memory(json, item);
    clc_json_end_object(json);
}

static void write_build(struct clc_json *json, const struct shown_build *item)
{
    clc_json_string(json, "origin", clc_build_origin(item->build));
    clc_json_string(json, "source", item->source_path);
    clc_json_begin_array(json, "includes");
    for (size_t i = 0; i < item->build->include_count; i++)
        clc_json_string(json, NULL, item->build->includes[i].name);
    clc_json_end_array(json);
    clc_json_string(json, "options", item->build->options);
    clc_json_string(json, "log", item->log);
}

static void print_build(struct clc_json *json, const struct shown_launch *shown)
{
    clc_json_begin_object(json, "build");
    write_build(json, &shown->builds[0]);
    clc_json_begin_array(json, "linked");
    for (size_t i = 1; i < shown->program.unit_count; i++) {
        clc_json_begin_object(json, NULL);
        write_build(json, &shown->builds[i]);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
    clc_json_end_object(json);
}

static void print_api(struct clc_json *json, const struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    uint64_t grid[3];
    clc_json_string(json, "api", clc_api_facts(launch->domain)->option);
    if (launch->domain != CLC_DOMAIN_CUDA)
        return;
    for (size_t i = 0; i < CLC_COUNT(grid); i++)
        grid[i] = launch->local[i] ? launch->global[i] / launch->local[i] : 0;
    clc_json_string(json, "symbol", *view->kernel.symbol ? view->kernel.symbol : view->kernel.name);
    clc_json_numbers(json, "grid", grid, CLC_COUNT(grid));
    clc_json_unsigned(json, "shared_memory", launch->shared_memory);
    if (launch->cluster[0])
        clc_json_numbers(json, "cluster", launch->cluster, CLC_COUNT(launch->cluster));
    clc_json_bool(json, "cooperative", launch->cooperative);
    if (launch->graph) {
        clc_json_unsigned(json, "graph", launch->graph);
        clc_json_unsigned(json, "graph_run", launch->graph_run);
        clc_json_bool(json, "whole", launch->whole);
    }
}

void print_launch_json(struct clc_json *json, const struct clc_launch_view *view,
                       const struct clc_prospect *prospect)
{
    const struct clc_launch *launch = &view->launch;
    uint64_t ns = 0;
    bool timed = clc_launch_duration(view, &ns);
    print_api(json, view);
    clc_json_origin(json, launch);
    clc_json_ranges(json, launch->global, launch->local, launch->dimensions);
    clc_json_numbers(json, "offset", launch->offset, launch->dimensions);
    clc_json_optional(json, "duration_ns", ns, timed);
    clc_json_bool(json, "replayable", !prospect->reason);
    if (prospect->reason)
        clc_json_string(json, "reason", prospect->reason);
    if (prospect->caveat)
        clc_json_string(json, "caveat", prospect->caveat);
    if (prospect->unchecked)
        clc_json_string(json, "unchecked", prospect->unchecked);
    if (prospect->recomputed)
        clc_json_bool(json, "recomputed", true);
}

static void print_overview(struct clc_json *json, const struct shown_launch *shown)
{
    const struct clc_launch_view *view = &shown->view;
    const struct clc_launch *launch = &view->launch;
    clc_json_unsigned(json, "process", shown->process);
    clc_json_unsigned(json, "id", launch->id);
    clc_json_string(json, "kernel", view->kernel.name);
    clc_json_string(json, "name", shown->kernel);
    clc_json_unsigned(json, "ordinal", launch->ordinal);
    clc_json_string(json, "attributes", view->kernel.attributes);
    clc_json_string(json, "device", shown->device);
    print_launch_json(json, view, &shown->prospect);

    clc_json_strings(json, "ranges", launch->ranges, launch->range_count);
    clc_json_strings(json, "call_path", shown->call_path, shown->call_depth);
}

clc_status show_as_json(const struct shown_launch *shown)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    print_overview(&json, shown);
    clc_json_begin_array(&json, "arguments");
    for (size_t i = 0; i < shown->view.operand_count; i++)
        print_argument(&json, shown, i);
    clc_json_end_array(&json);
    if (shown->also_changed)
        clc_json_strings(&json, "also_changed", shown->also_changed, shown->also_count);
    if (shown->builds)
        print_build(&json, shown);
    else
        clc_json_null(&json, "build");
    clc_json_end_object(&json);
    return clc_ok();
}
