/* --list-devices. */
#include "tools/clreplay/clreplay.h"

#include "base/text/human.h"
#include "tools/common/table.h"

static const char *type_name(uint64_t type)
{
    return type & CLC_DEVICE_CPU           ? "CPU"
           : type & CLC_DEVICE_GPU         ? "GPU"
           : type & CLC_DEVICE_ACCELERATOR ? "accelerator"
                                           : "custom";
}

static void write_json(const struct clc_targets *targets)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_begin_array(&json, "devices");
    for (const struct clc_target *target = targets->first; target; target = target->next) {
        clc_json_begin_object(&json, NULL);
        clc_json_printf(&json, "id", "%s", target->id);
        clc_json_string(&json, "name", target->name);
        clc_json_string(&json, "platform", target->platform_name);
        clc_json_string(&json, "type", type_name(target->type));
        clc_json_string(&json, "vendor", target->vendor);
        clc_json_string(&json, "version", target->version);
        clc_json_string(&json, "driver", target->driver);
        clc_json_unsigned(&json, "compute_units", target->compute_units);
        clc_json_unsigned(&json, "memory_bytes", target->memory_size);
        clc_json_end_object(&json);
    }
    clc_json_end_array(&json);
    clc_json_end_object(&json);
}

static clc_status write_table(const struct clc_targets *targets)
{
    static const struct clc_column columns[] = {
        {.title = "device"},   {.title = "type"},   {.title = "name"},
        {.title = "platform"}, {.title = "driver"}, {.title = "memory", .right = true}};
    struct clc_table table = {
        .out = stdout, .columns = columns, .column_count = CLC_COUNT(columns)};
    for (const struct clc_target *target = targets->first; target; target = target->next) {
        clc_table_cell(&table, "%s", target->id);
        clc_table_cell(&table, "%s", type_name(target->type));
        clc_table_cell(&table, "%s", target->name);
        clc_table_cell(&table, "%s", target->platform_name);
        clc_table_cell(&table, "%s", target->driver);
        clc_table_cell(&table, "%s", clc_human_size(target->memory_size).text);
    }
    return clc_table_end(&table);
}

clc_status clreplay_show_devices(const char *selection, bool json)
{
    struct clc_targets targets = {0};
    clc_status status = clc_targets_list(&targets, NULL, selection);
    if (!clc_failed(status) && json)
        write_json(&targets);
    else if (!clc_failed(status))
        status = write_table(&targets);
    clc_arena_free(&targets.arena);
    return status;
}
