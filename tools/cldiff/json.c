/* The report for scripts: an entry for each differing argument, and for each other finding. */
#include "base/spool.h"
#include "tools/cldiff/report.h"
#include "tools/common/difference.h"
#include "tools/common/origin.h"
#include "tools/common/writers.h"

#include <stdlib.h>

/* An entry that is repeated before the list. */
struct kept {
    char *text;
    size_t size;
};

static struct {
    struct clc_json differences, errors; /* each writes an array to a spool */
    struct kept first, culprit;
} lists;

static clc_status open_json(struct options *options)
{
    (void)options;
    CLC_TRY(clc_spool_open(&lists.differences.out));
    CLC_TRY(clc_spool_open(&lists.errors.out));
    clc_json_begin_array(&lists.differences, NULL);
    clc_json_begin_array(&lists.errors, NULL);
    return clc_ok();
}

static void write_cause(struct clc_json *json, const struct finding *finding)
{
    static const char *const inputs[CAUSE_COUNT] = {"equal", "close", "different", "different",
                                                    "unknown"};
    clc_json_bool(json, "culprit", is_culprit(finding));
    clc_json_string(json, "inputs",
                    inputs[finding->subject == OF_LAUNCH ? finding->cause : CAUSE_UNKNOWN]);
    clc_json_begin_array(json, "different_inputs");
    for (size_t i = 0; finding->inputs && i < finding->inputs->count; i++)
        if (finding->inputs->items[i].argument >= 0)
            clc_json_argument(json, NULL, finding->inputs->items[i].argument,
                              finding->inputs->items[i].name);
    clc_json_end_array(json);
    clc_json_begin_array(json, "input_writers");
    for (size_t i = 0;
         finding->inputs && finding->sources && i < finding->inputs->count && i < MOST_SOURCES;
         i++) {
        const struct clc_difference *input = &finding->inputs->items[i];
        const struct input_source *source = &finding->sources[i];
        clc_json_begin_object(json, NULL);
        clc_json_argument(json, "arg", input->argument, input->name);
        if (input->sample_count)
            clc_json_signed(json, "index", input->samples->index);
        clc_json_writers(json, "expected", &source->writers[EXPECTED], &source->copied[EXPECTED]);
        clc_json_writers(json, "actual", &source->writers[ACTUAL], &source->copied[ACTUAL]);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
    clc_json_begin_array(json, "changes");
    for (const struct change *change = finding->changes; change; change = change->next) {
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "what", change->what);
        if (change->expected) {
            clc_json_string(json, "expected", change->expected);
            clc_json_string(json, "actual", change->actual);
        } else {
            clc_json_string(json, "diff", change->diff);
        }
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

static void write_writer(struct clc_json *json, const char *key, const struct writer *writer)
{
    static const char *const authors[] = {"nothing", "launch", "upload", "copy", "fill", "host"};
    if (!writer->known) {
        clc_json_null(json, key);
        return;
    }
    clc_json_begin_object(json, key);
    clc_json_string(json, "by", authors[writer->by < CLC_COUNT(authors) ? writer->by : 0]);
    if (writer->kernel) {
        clc_json_unsigned(json, "id", writer->id);
        clc_json_string(json, "kernel", writer->kernel);
        clc_json_origin(json, writer->launch);
    }
    if (writer->kernel && writer->argument >= 0) {
        clc_json_argument(json, "arg", writer->argument, writer->name);
        clc_json_string(json, "name", writer->name);
    }
    clc_json_end_object(json);
}

static void write_result(struct clc_json *json, const struct finding *finding)
{
    if (finding->result) {
        clc_json_unsigned(json, "read_back", finding->result->id);
        clc_json_string(json, "function", finding->result->function);
    } else if (finding->kind == FINDING_DIFFERS) {
        if (finding->subject == OF_PRINTED)
            clc_json_string(json, "function", "printf");
        clc_json_string(json, "expected", finding->values[EXPECTED]);
        clc_json_string(json, "actual", finding->values[ACTUAL]);
    }
    if (finding->subject != OF_ENDING && finding->kind != FINDING_TROUBLE) {
        write_writer(json, "expected_writer", &finding->writers[EXPECTED]);
        write_writer(json, "actual_writer", &finding->writers[ACTUAL]);
    }
    if (!finding->note && !finding->outputs) {
        struct clc_buffer verdict = {0};
        describe_verdict(finding, &verdict);
        clc_json_string(json, "reason", clc_buffer_text(&verdict));
        clc_buffer_free(&verdict);
    }
}

static void write_entry(struct clc_json *json, const struct finding *finding, size_t output)
{
    static const char *const kinds[] = {[FINDING_DIFFERS] = "memory",
                                        [FINDING_MISSING] = "missing",
                                        [FINDING_ADDED] = "added",
                                        [FINDING_SLOWER] = "slower",
                                        [FINDING_TROUBLE] = "error"};
    bool of_launch = finding->subject == OF_LAUNCH;
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "kind",
                    of_launch || finding->kind == FINDING_TROUBLE ? kinds[finding->kind]
                    : finding->subject == OF_ENDING               ? "ending"
                                                                  : "read-back");
    clc_json_unsigned(json, "process", finding->process);
    clc_json_optional(json, "id", finding->id, of_launch || *finding->kernel);
    clc_json_string(json, "kernel", of_launch || *finding->kernel ? finding->kernel : NULL);
    clc_json_origin(json, finding->launch);
    if (finding->kind == FINDING_DIFFERS) {
        clc_json_optional(json, "actual_id", finding->actual_id,
                          of_launch || finding->writers[ACTUAL].kernel);
        write_cause(json, finding);
    }
    if (finding->outputs) {
        clc_json_difference(json, &finding->outputs->items[output]);
    } else if (finding->kind != FINDING_TROUBLE) {
        static const char *const absent[] = {"arg", "type", "index", "count"};
        for (size_t i = 0; i < CLC_COUNT(absent); i++)
            clc_json_null(json, absent[i]);
    }
    if (!of_launch)
        write_result(json, finding);
    if (finding->kind == FINDING_SLOWER)
        clc_json_double(json, "slowdown", finding->slowdown);
    if (finding->note)
        clc_json_string(json, "reason", finding->note);
    clc_json_end_object(json);
}

static clc_status keep_first(struct kept *kept, const struct finding *finding)
{
    if (kept->text)
        return clc_ok();
    struct clc_json json = {.out = open_memstream(&kept->text, &kept->size)};
    if (!json.out)
        return clc_no_memory();
    write_entry(&json, finding, 0);
    return fclose(json.out) == 0 ? clc_ok() : clc_no_memory();
}

static clc_status add_json(const struct finding *finding)
{
    if (finding->kind == FINDING_TROUBLE)
        write_entry(&lists.errors, finding, 0);
    if (!is_difference(finding->kind))
        return clc_ok();
    for (size_t i = 0; i < (finding->outputs ? finding->outputs->count : 1); i++)
        write_entry(&lists.differences, finding, i);
    if (is_culprit(finding))
        CLC_TRY(keep_first(&lists.culprit, finding));
    return keep_first(&lists.first, finding);
}

static clc_status write_list(struct clc_json *json, const char *key, struct clc_json *list)
{
    clc_json_end_array(list);
    clc_json_raw(json, key, "");
    return clc_spool_copy(list->out, json->out);
}

static clc_status finish_json(const struct summary *summary, clc_status outcome)
{
    if (clc_failed(outcome) && !summary->compared && !summary->totals[FINDING_TROUBLE] &&
        !summary->counts[OF_ENDING][FINDING_DIFFERS])
        return clc_ok();
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_bool(&json, "same",
                  !clc_failed(outcome) && !count_differences(summary) &&
                      !summary->totals[FINDING_TROUBLE]);
    clc_json_unsigned(&json, "compared", summary->compared);
    clc_json_unsigned(&json, "differing", summary->kinds[FINDING_DIFFERS]);
    clc_json_unsigned(&json, "missing", summary->kinds[FINDING_MISSING]);
    clc_json_unsigned(&json, "added", summary->kinds[FINDING_ADDED]);
    clc_json_unsigned(&json, "skipped", summary->kinds[FINDING_SKIPPED]);
    clc_json_unsigned(&json, "timed", summary->timed);
    clc_json_unsigned(&json, "read_backs",
                      count_compared(summary, OF_READ_BACK) + count_compared(summary, OF_PRINTED));
    clc_json_unsigned(&json, "padding_bytes", summary->padding);
    if (clc_failed(outcome))
        clc_json_string(&json, "error", outcome.message);
    clc_json_raw(&json, "first_difference", lists.first.text ? lists.first.text : "null");
    clc_json_raw(&json, "first_culprit", lists.culprit.text ? lists.culprit.text : "null");
    CLC_TRY(write_list(&json, "errors", &lists.errors));
    CLC_TRY(write_list(&json, "differences", &lists.differences));
    clc_json_end_object(&json);
    return clc_ok();
}

static void close_json(void)
{
    if (lists.differences.out)
        fclose(lists.differences.out);
    if (lists.errors.out)
        fclose(lists.errors.out);
    free(lists.first.text);
    free(lists.culprit.text);
}

const struct report_format json_report = {open_json, add_json, finish_json, close_json};
