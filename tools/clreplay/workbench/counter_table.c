/* --csv: counter_collection.csv, in rocprofv3's columns. Its ids are those of the tables that
 * `clinspect export --format csv` writes, so the two join. */
#include "base/text/escape.h"
#include "tools/clreplay/workbench.h"

#include <inttypes.h>

clc_status counter_table_open(struct counter_table *table, const char *folder)
{
    CLC_TRY(clc_output_directory(&table->folder, folder));
    CLC_TRY(clc_output_member(&table->file, &table->folder, "counter_collection.csv"));
    fputs("\"Correlation_Id\",\"Dispatch_Id\",\"Agent_Id\",\"Queue_Id\",\"Process_Id\","
          "\"Thread_Id\",\"Grid_Size\",\"Kernel_Name\",\"Workgroup_Size\",\"Counter_Name\","
          "\"Counter_Value\"\n",
          table->file.file);
    return clc_ok();
}

/* Correlation ids run on from one selected process to the next. */
static clc_status count_earlier_calls(const struct clreplay *clreplay, unsigned process,
                                      uint64_t *calls)
{
    *calls = 0;
    for (unsigned i = 0; !clreplay->selection.one_process && i < process; i++) {
        struct clc_reader *reader;
        CLC_TRY(clc_capture_process(clreplay->capture, i, &reader));
        *calls += clc_reader_info(reader)->calls;
    }
    return clc_ok();
}

clc_status counter_table_add(struct workbench *workbench, const struct clc_launch_view *view,
                             const struct examination *facts)
{
    FILE *out = workbench->counter_table.file.file;
    if (!out)
        return clc_ok();
    struct clc_reader *reader;
    uint64_t earlier_calls;
    CLC_TRY(clc_capture_process(workbench->clreplay->capture, facts->process, &reader));
    CLC_TRY(count_earlier_calls(workbench->clreplay, facts->process, &earlier_calls));
    const struct clc_launch *launch = &view->launch;
    struct clc_call call = {0};
    struct clc_arena arena = {0};
    clc_status status = clc_reader_find(reader, CLC_RECORD_ENTRY, launch->call, &arena, &call);
    clc_arena_free(&arena);
    /* A trimmed capture has no calls. */
    if (status.code != CLC_NOT_FOUND)
        CLC_TRY(status);

    const struct clc_timing *timing = &facts->measurement.timing;
    for (size_t i = 0; i < CLC_COUNTER_COUNT; i++) {
        if (!(facts->measurement.counters >> i & 1) || timing->absent[i])
            continue;
        fprintf(out,
                "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu32 ",%" PRIu64
                ",",
                earlier_calls + launch->call, launch->id, launch->device, launch->queue,
                clc_reader_info(reader)->process->pid, call.thread,
                clc_volume(facts->resources.ranges.global));
        clc_write_escaped(out, CLC_ESCAPE_CSV, view->kernel.name);
        fprintf(out, ",%" PRIu64 ",\"%s\",%f\n", clc_volume(facts->resources.ranges.local),
                clc_counter_at(i)->name, timing->counters[i]);
    }
    return clc_ok();
}

clc_status counter_table_commit(struct counter_table *table)
{
    if (!table->file.file)
        return clc_ok();
    CLC_TRY(clc_output_commit(&table->file));
    return clc_output_commit(&table->folder);
}

void counter_table_close(struct counter_table *table)
{
    clc_output_close(&table->file);
    clc_output_close(&table->folder);
    *table = (struct counter_table){0};
}
