/* --html: the findings, as the data of a page. */
#include "analysis/data/given.h"
#include "base/text/terminal.h"
#include "format/digests.h"
#include "tools/cldiff/report.h"
#include "tools/common/difference.h"

#include <string.h>

#define MOST_FINDINGS 100000

static struct {
    const struct options *options;
    struct clc_page page;
    uint64_t findings;
    struct clc_junk_finder finders[2];
    unsigned process;          /* that they are for */
    struct clc_buffer junk[2]; /* spans of the read-back in hand that nothing wrote */
    struct clc_buffer text;
} html;

static clc_status open_html(struct options *options)
{
    const char *kernel = options->diff.selection.kernel;
    html.options = options;
    html.page.one_launch = kernel && !kernel[strspn(kernel, "0123456789")];
    CLC_TRY(clc_page_open(&html.page, options->html));
    clc_json_begin_array(&html.page.json, "findings");
    return clc_ok();
}

/* Writes the text that has been gathered, and starts afresh. */
static void flush(const char *key)
{
    clc_page_string(&html.page, key, clc_buffer_text(&html.text));
    clc_buffer_clear(&html.text);
}

static const char *sample_text(const struct clc_mismatch *sample, enum side side,
                               char text[CLC_SCALAR_TEXT])
{
    const struct clc_buffer *junk = &html.junk[side];
    if (clc_spans_fill(clc_spans(junk), clc_span_count(junk), sample->offset, sample->member.size,
                       NULL, 0))
        return "never written";
    clc_member_format(&sample->member, side == EXPECTED ? sample->expected : sample->actual, text);
    return text;
}

static void write_samples(struct clc_json *json, const struct clc_difference *difference)
{
    clc_json_begin_array(json, "samples");
    for (const struct clc_mismatch *sample = difference->samples;
         sample < difference->samples + difference->sample_count; sample++) {
        char text[CLC_SCALAR_TEXT];
        clc_json_begin_array(json, NULL);
        clc_json_signed(json, NULL, sample->index);
        clc_json_numbers(json, NULL, sample->at.sizes, sample->at.count);
        clc_json_string(json, NULL, sample->member.name);
        for (enum side side = EXPECTED; side <= ACTUAL; side++)
            clc_json_string(json, NULL, sample_text(sample, side, text));
        clc_json_end_array(json);
    }
    clc_json_end_array(json);
}

/* What last wrote the first element that differs, in the actual run. */
static void write_source(struct clc_json *json, const struct finding *finding, size_t input)
{
    if (!describe_source(finding, input, ACTUAL, &html.text))
        return;
    flush("writer");
    const struct input_source *source = &finding->sources[input];
    const struct clc_writer_of *writer = &source->writers[ACTUAL];
    writer = writer->by == CLC_BY_COPY ? &source->copied[ACTUAL] : writer;
    if (writer->by == CLC_BY_LAUNCH)
        clc_json_unsigned(json, "writer_id", writer->id);
}

static clc_status write_difference(const struct finding *finding, size_t index, bool input)
{
    struct clc_json *json = &html.page.json;
    const struct clc_difference *difference =
        &(input ? finding->inputs : finding->outputs)->items[index];
    const struct clc_launch_view *view = finding->sides ? finding->sides[EXPECTED].view : NULL;
    bool is_operand = view && (size_t)difference->argument < view->operand_count;
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "arg",
                    is_operand ? clc_operand(view, (size_t)difference->argument).id : NULL);
    clc_page_string(&html.page, "name", difference->name);
    clc_json_bool(json, "input", input);
    clc_describe_difference(difference, &html.text);
    flush("text");
    clc_describe_errors(difference, &html.text);
    flush("largest");
    if (difference->by_hash)
        clc_json_bool(json, "by_hash", true);
    write_samples(json, difference);
    if (input)
        write_source(json, finding, index);
    else if (finding->writers[ACTUAL].kernel && finding->writers[ACTUAL].by == CLC_BY_LAUNCH)
        clc_json_unsigned(json, "writer_id", finding->writers[ACTUAL].id);
    clc_status status =
        write_layers(&html.page, html.finders, html.junk, finding, difference, input);
    clc_json_end_object(json);
    return status;
}

static void free_finders(void)
{
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        clc_junk_finder_free(&html.finders[side]);
        html.finders[side] = (struct clc_junk_finder){0};
    }
}

static void aim_finder(const struct finding *finding, enum side side, struct clc_reader *reader)
{
    if (finding->process != html.process)
        free_finders();
    html.process = finding->process;
    html.finders[side].reader = reader;
}

/* Only in the pieces that the page shows something of. */
static clc_status find_junk(const struct finding *finding, enum side side)
{
    const struct clc_result *result = &finding->results[side];
    const struct clc_difference *difference = finding->outputs->items;
    struct clc_launch_view view = {0};
    struct clc_types types = {0};
    clc_status status = clc_ok();
    aim_finder(finding, side, finding->readers[side]);
    for (const struct clc_piece *piece = result->pieces;
         piece < result->pieces + result->piece_count && !clc_failed(status); piece++) {
        bool shown = finding->pair != NULL;
        for (size_t i = 0; i < difference->sample_count; i++)
            shown |= difference->samples[i].offset - piece->offset < piece->size;
        if (shown)
            status = clc_junk_in_piece(&html.finders[side], &types, result, piece, &view,
                                       &html.junk[side]);
    }
    clc_types_free(&types);
    clc_launch_free(&view);
    return clc_failed(status) ? status : clc_buffer_status(&html.junk[side]);
}

static void write_launch(const struct finding *finding)
{
    const struct clc_side *actual = &finding->sides[ACTUAL];
    unsigned process = clc_reader_info(actual->reader)->number;
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        aim_finder(finding, side, finding->sides[side].reader);
    clc_json_unsigned(&html.page.json, "actual_process", process);
    clc_json_bool(&html.page.json, "replayable",
                  !actual->view->reason && !clc_has_digests(actual->reader));
    clc_page_source(&html.page, "source", actual->reader, process, actual->view);
}

/* An output that no launch changed is among the inputs. */
static clc_status write_differences(const struct finding *finding)
{
    size_t inputs = finding->inputs ? finding->inputs->count : 0;
    clc_status status = clc_ok();
    clc_json_begin_array(&html.page.json, "differences");
    for (size_t i = 0; finding->outputs && i < finding->outputs->count && !clc_failed(status); i++)
        if (!inputs || finding->outputs->items[i].written)
            status = write_difference(finding, i, false);
    for (size_t i = 0; i < inputs && !clc_failed(status); i++)
        status = write_difference(finding, i, true);
    clc_json_end_array(&html.page.json);
    return status;
}

static clc_status add_html(const struct finding *finding)
{
    struct clc_json *json = &html.page.json;
    if ((!is_difference(finding->kind) && finding->kind != FINDING_TROUBLE) ||
        html.findings++ >= MOST_FINDINGS)
        return clc_ok();
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        clc_buffer_clear(&html.junk[side]);
        if (finding->results && finding->outputs && finding->outputs->items->sample_count)
            CLC_TRY(find_junk(finding, side));
    }
    bool has_launch = finding->subject == OF_LAUNCH && finding->kind != FINDING_SLOWER;
    clc_json_begin_object(json, NULL);
    clc_json_unsigned(json, "process", finding->process);
    clc_json_optional(json, "id", finding->id, has_launch);
    clc_json_optional(json, "actual_id", finding->actual_id,
                      has_launch && finding->kind != FINDING_MISSING);
    clc_page_string(&html.page, "kernel", finding->kernel);
    clc_json_bool(json, "culprit", is_culprit(finding));
    describe_title(finding, &html.text);
    flush("title");
    describe_verdict(finding, &html.text);
    flush("verdict");
    if (finding->kind == FINDING_DIFFERS)
        describe_circumstances(finding, &html.text);
    flush("circumstances");
    if (finding->sides && finding->kind == FINDING_DIFFERS)
        write_launch(finding);
    clc_status status = write_differences(finding);
    clc_json_end_object(json);
    return status;
}

static clc_status finish_html(const struct summary *summary, clc_status outcome)
{
    struct clc_json *json = &html.page.json;
    const struct clc_diff_options *diff = &html.options->diff;
    clc_json_end_array(json);
    clc_json_unsigned(json, "findings_left_out",
                      html.findings > MOST_FINDINGS ? html.findings - MOST_FINDINGS : 0);
    if (clc_failed(outcome))
        clc_buffer_printf(&html.text, "%s", outcome.message);
    else
        describe_summary(summary, &html.text);
    flush("outcome");
    clc_json_bool(json, "retyped", html.options->comparison.rules || clc_given_type_text(0));
    clc_json_bool(json, "same", !html.findings && !clc_failed(outcome));
    clc_json_begin_object(json, "filter");
    clc_page_selection(&html.page, &diff->selection);
    clc_json_end_object(json);
    clc_json_begin_array(json, "captures");
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        clc_page_capture(&html.page, diff->captures[side]);
    clc_json_end_array(json);
    CLC_TRY(clc_page_commit(&html.page));
    if (html.findings)
        clc_print_note(
            "wrote %s. It reveals the names, source and arguments of the kernels that "
            "differ, and their memory in both runs, and the way from there to the captures",
            html.options->html);
    return clc_ok();
}

static void close_html(void)
{
    free_finders();
    clc_page_close(&html.page);
    clc_buffer_free(&html.text);
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        clc_buffer_free(&html.junk[side]);
}

const struct report_format html_report = {open_html, add_html, finish_html, close_html};
