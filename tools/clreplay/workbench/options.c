/* The workbench's options, and the list that --counters chooses from. */
#include "tools/clreplay/workbench.h"

#include "base/text/words.h"
#include "replay/workbench/counters.h"
#include "tools/common/table.h"

#include <string.h>
#include <sys/stat.h>

#define MAX_RUNS 1000000
#define AT(member) .offset = offsetof(struct workbench_options, member)

/* Tells the value of --tune from the capture, which is a directory. */
static bool is_space(const char *word)
{
    struct stat facts;
    return stat(word, &facts) == 0 ? !S_ISDIR(facts.st_mode) : clc_is_yaml_name(word);
}

/* Likewise for --counters. */
static bool is_list(const char *word)
{
    clc_counter_set set;
    struct stat facts;
    return !clc_failed(clc_counters_parse(word, &set)) || (*word != '-' && stat(word, &facts) != 0);
}

static const struct clc_option measure[] = {
    {.name = "profile",
     .help = "time each launch until its median is stable",
     .type = CLC_OPTION_FLAG,
     AT(profile)},
    {.name = "runs",
     .value = "N",
     .help = "time, or check, exactly N runs",
     .type = CLC_OPTION_UNSIGNED,
     AT(runs),
     .min = 1,
     .max = MAX_RUNS},
    {.name = "budget",
     .value = "SECONDS",
     .help = "the longest to spend timing a launch (2 s), or tuning (60 s)",
     .type = CLC_OPTION_SECONDS,
     AT(budget),
     .min = 0.001},
    {.name = "cold",
     .help = "flush the caches before each timed run",
     .type = CLC_OPTION_FLAG,
     AT(cold)},
    {.name = "bytes",
     .value = "SIZE",
     .help = "the bytes that a launch reads and writes, to get its bandwidth",
     .type = CLC_OPTION_SIZE,
     AT(bytes),
     .min = 1},
    {.name = "counters",
     .value = "LIST",
     .help = "read the device's main counters, or these, or 'all'",
     .type = CLC_OPTION_TEXT,
     AT(counters),
     .implied = "default",
     .is_value = is_list},
    {.name = "csv",
     .value = "DIR",
     .help = "write the counters as DIR/counter_collection.csv",
     .type = CLC_OPTION_PATH,
     AT(csv)},
    {.name = "list-counters",
     .help = "list the counters, and which this machine has",
     .type = CLC_OPTION_FLAG,
     AT(list_counters)},
    {.name = "check",
     .help = "look for stray writes, run-to-run differences, NaN and Inf",
     .type = CLC_OPTION_FLAG,
     AT(check)},
};

static const struct clc_option edit[] = {
    {.name = "source",
     .value = "FILE",
     .help = "build the kernel from this source",
     .type = CLC_OPTION_PATH,
     AT(source)},
    {.name = "build-options",
     .value = "TEXT",
     .help = "replace the build options",
     .type = CLC_OPTION_TEXT,
     AT(build_options)},
    {.name = "add-options",
     .value = "TEXT",
     .help = "add to the build options",
     .type = CLC_OPTION_TEXT,
     AT(added_options)},
    {.name = "define",
     .letter = 'D',
     .value = "NAME=VALUE",
     .help = "define a macro, in place of the program's own definition",
     .type = CLC_OPTION_LIST,
     AT(defines)},
    {.name = "local",
     .value = "X[,Y,Z]",
     .help = "the work-group size; 'auto' leaves it to the runtime",
     .type = CLC_OPTION_TEXT,
     AT(local)},
    {.name = "global",
     .value = "X[,Y,Z]",
     .help = "the global size",
     .type = CLC_OPTION_TEXT,
     AT(global)},
    {.name = "set-arg",
     .value = "ARG=VALUE",
     .help = "set or add an argument, by index or name: numbers, @FILE, or TYPE[COUNT]",
     .type = CLC_OPTION_LIST,
     AT(arguments)},
    {.name = "write-kernel",
     .value = "FILE",
     .help = "if it matches, write it with these changes for clcapture --replace",
     .type = CLC_OPTION_PATH,
     AT(write_kernel)},
    {.name = "watch",
     .help = "run again whenever a source, header or --set-arg file is saved",
     .type = CLC_OPTION_FLAG,
     AT(watch)},
};

static const struct clc_option tune[] = {
    {.name = "tune",
     .value = "SPACE.yaml",
     .help = "search work-group sizes, and the defines of SPACE.yaml",
     .type = CLC_OPTION_TEXT,
     AT(tune),
     .implied = "",
     .is_value = is_space},
    {.name = "resume",
     .value = "FILE",
     .help = "keep tuning results in FILE, and skip those that it has",
     .type = CLC_OPTION_PATH,
     AT(resume)},
};

const struct clc_option_group workbench_measure_options = {"Measuring and checking", measure,
                                                           CLC_COUNT(measure)};
const struct clc_option_group workbench_edit_options = {"Changing the launch", edit,
                                                        CLC_COUNT(edit)};
const struct clc_option_group workbench_tune_options = {"Tuning", tune, CLC_COUNT(tune)};

static void list_as_json(const struct clc_counters *counters)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_begin_array(&json, "counters");
    for (size_t i = 0; i < CLC_COUNTER_COUNT; i++) {
        const char *absent = clc_counters_absent(counters, i);
        clc_json_begin_object(&json, NULL);
        clc_json_string(&json, "name", clc_counter_at(i)->name);
        clc_json_string(&json, "kind", clc_counter_at(i)->kind);
        clc_json_string(&json, "description", clc_counter_at(i)->description);
        clc_json_bool(&json, "available", !absent);
        if (absent)
            clc_json_string(&json, "reason", absent);
        clc_json_end_object(&json);
    }
    clc_json_end_array(&json);
    clc_json_end_object(&json);
}

static clc_status list_as_table(const struct clc_counters *counters)
{
    static const struct clc_column columns[] = {
        {.title = "counter"}, {.title = "kind"}, {.title = "meaning"}, {.title = "here"}};
    struct clc_table table = {
        .out = stdout, .columns = columns, .column_count = CLC_COUNT(columns)};
    for (size_t i = 0; i < CLC_COUNTER_COUNT; i++) {
        const char *absent = clc_counters_absent(counters, i);
        clc_table_cell(&table, "%s", clc_counter_at(i)->name);
        clc_table_cell(&table, "%s", clc_counter_at(i)->kind);
        clc_table_cell(&table, "%s", clc_counter_at(i)->description);
        clc_table_cell(&table, "%s%s", absent ? "absent: " : "available", absent ? absent : "");
    }
    return clc_table_end(&table);
}

clc_status workbench_list_counters(bool json)
{
    struct clc_counters *counters = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_counters_open(CLC_ALL_COUNTERS, &counters));
    if (json)
        list_as_json(counters);
    else
        status = list_as_table(counters);
cleanup:
    clc_counters_close(counters);
    return status;
}
