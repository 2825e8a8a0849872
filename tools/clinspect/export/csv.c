/* A directory of tables with rocprofv3's columns. Agent 0 is the host; a device is its id. */
#include "analysis/timeline/timeline.h"
#include "base/text/escape.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/output.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* The calls of each API come first, by its domain. */
enum file {
    MARKERS = CLC_DOMAIN_MARKER,
    KERNELS = CLC_DOMAIN_COUNT,
    COPIES,
    FILE_COUNT
};

#define CALL_COLUMNS                                                                               \
    "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp"

struct table {
    char name[48], domain[32];
    const char *columns;
};

static const struct table other_tables[FILE_COUNT] = {
    [MARKERS] = {"marker_api_trace.csv", "MARKER_CORE_API", CALL_COLUMNS},
    [KERNELS] = {"kernel_trace.csv", "KERNEL_DISPATCH",
                 "Kind,Agent_Id,Queue_Id,Kernel_Id,Kernel_Name,Correlation_Id,Start_Timestamp,"
                 "End_Timestamp,Private_Segment_Size,Group_Segment_Size,Workgroup_Size_X,"
                 "Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z,Stream_Id,"
                 "Thread_Id,Dispatch_Id,LDS_Block_Size,Scratch_Size"},
    [COPIES] =
        {"memory_copy_trace.csv", "MEMORY_COPY",
         "Kind,Direction,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,Start_Timestamp,"
         "End_Timestamp,Stream_Id"},
};

struct tables {
    struct table files[FILE_COUNT];
    struct clc_output directory, outputs[FILE_COUNT];
    uint64_t first_id, next_first_id; /* of the current process's calls, and of the next one's */
    struct clc_buffer field;
};

static void write_text(struct tables *tables, FILE *out, const char *text)
{
    clc_buffer_clear(&tables->field);
    clc_escape(&tables->field, CLC_ESCAPE_CSV, text);
    fputs_unlocked(clc_buffer_text(&tables->field), out);
}

static void write_times(const struct tables *tables, FILE *out, const struct event *event)
{
    fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, tables->first_id + event->call_id,
            event->start_ns, event->end_ns);
}

static void write_call(struct timeline *timeline, FILE *out, const struct event *event)
{
    write_text(timeline->context, out, event->name);
    fprintf(out, ",%" PRIu64 ",%" PRIu32, timeline->info->process->pid, event->thread);
    write_times(timeline->context, out, event);
}

static void write_kernel(struct tables *tables, FILE *out, const struct event *event)
{
    const struct clc_launch *launch = &event->launch->launch;
    const struct clc_kernel *kernel = &event->launch->kernel;
    uint64_t private_bytes = 0, local_bytes = 0;
    for (size_t i = 0; i < kernel->limit_count; i++) {
        if (i == 0 || kernel->limits[i].device == launch->device) {
            private_bytes = kernel->limits[i].private_memory;
            local_bytes = kernel->limits[i].local_memory;
        }
    }
    for (size_t i = 0; i < launch->argument_count; i++)
        local_bytes +=
            launch->arguments[i].kind == CLC_ARGUMENT_LOCAL ? launch->arguments[i].size : 0;
    fprintf(out, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", launch->device, launch->queue, kernel->id);
    write_text(tables, out, event->name);
    write_times(tables, out, event);
    fprintf(out, ",%" PRIu64 ",%" PRIu64, private_bytes, local_bytes);
    for (uint32_t i = 0; i < 3; i++)
        fprintf(out, ",%" PRIu64,
                i < launch->dimensions ? launch->local[i] : launch->local[0] != 0);
    for (uint32_t i = 0; i < 3; i++)
        fprintf(out, ",%" PRIu64, i < launch->dimensions ? launch->global[i] : 1);
    fprintf(out, ",%" PRIu64 ",%" PRIu32 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, launch->queue,
            event->thread, launch->id, local_bytes, private_bytes);
}

static void write_copy(struct tables *tables, FILE *out, const struct event *event)
{
    const struct clc_command *command = event->command;
    bool from_host = command->kind == CLC_COMMAND_WRITE,
         to_host = command->kind == CLC_COMMAND_READ;
    fprintf(out, "\"%s_TO_%s\",%" PRIu64 ",%" PRIu64, from_host ? "HOST" : "DEVICE",
            to_host ? "HOST" : "DEVICE", from_host ? 0 : command->device,
            to_host ? 0 : command->device);
    write_times(tables, out, event);
    fprintf(out, ",%" PRIu64, command->queue);
}

/* FILE_COUNT for an event that has no row. A marker's row stands for the calls that made it. */
static enum file file_of(const struct event *event)
{
    if (event->kind == EVENT_CALL) {
        uint64_t domain = CLC_FUNCTION_DOMAIN(event->call->function->id);
        return domain < KERNELS && domain != CLC_DOMAIN_MARKER ? (enum file)domain : FILE_COUNT;
    }
    if (event->kind != EVENT_COMMAND)
        return event->marker ? MARKERS : event->timed ? KERNELS : FILE_COUNT;
    uint32_t kind = event->command->kind;
    bool copies = kind == CLC_COMMAND_WRITE || kind == CLC_COMMAND_READ || kind == CLC_COMMAND_COPY;
    return copies && event->timed ? COPIES : FILE_COUNT;
}

static clc_status write_row(struct timeline *timeline, const struct event *event)
{
    struct tables *tables = timeline->context;
    enum file file = file_of(event);
    if (file == FILE_COUNT)
        return clc_ok();
    FILE *out = tables->outputs[file].file;
    write_text(tables, out, tables->files[file].domain);
    putc_unlocked(',', out);
    if (file == KERNELS)
        write_kernel(tables, out, event);
    else if (file == COPIES)
        write_copy(tables, out, event);
    else
        write_call(timeline, out, event);
    putc_unlocked('\n', out);
    return ferror_unlocked(out) ? clc_fail_errno("cannot write %s", tables->files[file].name)
                                : clc_ok();
}

/* Two tables have no column for the process, so correlation ids run on from one to the next. */
static clc_status begin_process(struct timeline *timeline)
{
    struct tables *tables = timeline->context;
    tables->first_id = tables->next_first_id;
    tables->next_first_id += timeline->info->calls;
    return clc_ok();
}

static const struct table *describe(struct table *table, size_t file)
{
    *table = other_tables[file];
    if (table->columns)
        return table;
    snprintf(table->name, sizeof table->name, "%s_api_trace.csv", clc_api_facts(file)->identifier);
    for (size_t i = 0; i < strlen(table->name) - strlen("_trace.csv"); i++)
        table->domain[i] = (char)toupper(table->name[i]);
    table->columns = CALL_COLUMNS;
    return table;
}

static clc_status open_tables(struct tables *tables, const char *path)
{
    CLC_TRY(clc_output_directory(&tables->directory, path));
    for (size_t i = 0; i < FILE_COUNT; i++) {
        const struct table *table = describe(&tables->files[i], i);
        CLC_TRY(clc_output_member(&tables->outputs[i], &tables->directory, table->name));
        FILE *out = tables->outputs[i].file;
        for (const char *column = table->columns; *column;) {
            int length = (int)strcspn(column, ",");
            fprintf(out, "\"%.*s\"%c", length, column, column[length] ? ',' : '\n');
            column += length + (column[length] != '\0');
        }
    }
    return clc_ok();
}

static clc_status write_tables(const struct clc_export *request)
{
    struct tables tables = {0};
    struct timeline timeline = {CLC_EXPORTED(request),
                                .kinds = EVENT_BIT(EVENT_CALL) | EVENT_BIT(EVENT_KERNEL) |
                                         EVENT_BIT(EVENT_COMMAND) | EVENT_BIT(EVENT_MARKER),
                                .visit = write_row, .begin_process = begin_process,
                                .context = &tables};
    clc_status status;
    CLC_TRY_CLEANUP(open_tables(&tables, request->path));
    CLC_TRY_CLEANUP(timeline_walk(&timeline));
    for (size_t i = 0; i < FILE_COUNT; i++)
        CLC_TRY_CLEANUP(clc_output_commit(&tables.outputs[i]));
    CLC_TRY_CLEANUP(clc_output_commit(&tables.directory));
    status = timeline_status(&timeline);
cleanup:
    for (size_t i = 0; i < FILE_COUNT; i++)
        clc_output_close(&tables.outputs[i]);
    clc_output_close(&tables.directory);
    clc_buffer_free(&tables.field);
    return status;
}

static const struct clc_export_format csv = {
    "csv", "a directory of tables of calls, kernels, copies and markers, in rocprofv3's columns",
    write_tables};
CLC_EXPORT_FORMAT(csv, 30)
