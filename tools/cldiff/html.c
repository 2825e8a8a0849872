/* --html: one page, without scripts, that shows the first findings with pictures. */
#include "base/spool.h"
#include "base/text/escape.h"
#include "base/text/human.h"
#include "tools/cldiff/report.h"
#include "tools/common/difference.h"
#include "tools/common/output.h"
#include "tools/common/report/style.h"

#include <inttypes.h>
#include <string.h>

#define MAX_CARDS 20 /* of culprits, and of other findings */
#define MAX_ROWS 1000
#define MAX_SIDE 128

/* A picture is never shrunk, which could hide its only coloured pixel. */
static const char own_style[] = ".pictures img { width: 256px; height: 256px }\n"
                                ".pictures figure { width: 256px }\n"
                                ".pictures table { width: auto; align-self: start }\n"
                                ".findings { max-height: 20em; overflow: auto }\n";

static struct {
    struct clc_output output;
    FILE *rows, *cards;
    uint64_t findings, culprits, others;
    struct clc_buffer text;
} page;

static clc_status open_html(struct options *options)
{
    CLC_TRY(clc_spool_open(&page.rows));
    CLC_TRY(clc_spool_open(&page.cards));
    return clc_output_file(&page.output, options->html);
}

/* Writes the text that has been gathered, and starts afresh. */
static void flush(FILE *out, const char *markup)
{
    clc_write_xml(out, markup, clc_buffer_text(&page.text));
    clc_buffer_clear(&page.text);
}

static void write_samples(FILE *out, const struct clc_difference *difference)
{
    fputs("<table><tr><th class=num>Index<th class=num>Expected<th class=num>Actual", out);
    for (size_t i = 0; i < difference->sample_count; i++) {
        const struct clc_mismatch *sample = &difference->samples[i];
        char expected[CLC_SCALAR_TEXT], actual[CLC_SCALAR_TEXT];
        clc_member_format(&sample->member, sample->expected, expected);
        clc_member_format(&sample->member, sample->actual, actual);
        clc_write_xml(out, "<tr><td class=num>", sample->member.name);
        fprintf(out, " %" PRId64 "<td class=num>%s<td class=num>%s", sample->index, expected,
                actual);
    }
    fputs("</table>\n", out);
}

static clc_status write_argument(const struct finding *finding,
                                 const struct clc_difference *difference)
{
    FILE *out = page.cards;
    clc_describe_difference(difference, &page.text);
    flush(out, "<p><b>");
    clc_describe_errors(difference, &page.text);
    flush(out, "</b><br>");
    fputs("</p><div class=pictures>", out);
    CLC_TRY(draw_difference(finding, difference, MAX_SIDE, &page.text));
    if (page.text.size) {
        fputs("<figure><img alt=\"Where the elements differ\" src=\"data:image/png;base64,", out);
        clc_write_base64(out, page.text.data, page.text.size);
        fputs("\"><figcaption class=muted>Errors, from small (blue) to large (yellow). Magenta is "
              "NaN and red is infinite.</figcaption></figure>",
              out);
        clc_buffer_clear(&page.text);
    }
    if (difference->sample_count)
        write_samples(out, difference);
    fputs("</div>\n", out);
    return clc_ok();
}

/* The lines of a diff are the ones that are indented further. */
static void write_circumstances(const struct finding *finding)
{
    describe_circumstances(finding, &page.text);
    if (page.text.size == 0)
        return;
    clc_buffer_append(&page.text, "", 1);
    fputs("<pre>", page.cards);
    char *rest = page.text.failed ? NULL : (char *)page.text.data;
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        clc_write_xml(page.cards,
                      strncmp(line, "    +", 5) == 0   ? "<span class=good>"
                      : strncmp(line, "    -", 5) == 0 ? "<span class=bad>"
                                                       : "<span>",
                      line + (line[0] == ' ' && line[1] == ' ' ? 2 : 0));
        fputs("</span>\n", page.cards);
    }
    fputs("</pre>\n", page.cards);
    clc_buffer_clear(&page.text);
}

static clc_status write_card(const struct finding *finding)
{
    fprintf(page.cards, "<section class=card id=finding%" PRIu64 ">", page.findings);
    describe_title(finding, &page.text);
    flush(page.cards, "<h2>");
    describe_verdict(finding, &page.text);
    flush(page.cards, is_culprit(finding) ? "</h2><p class=bad>" : "</h2><p class=muted>");
    fputs("</p>\n", page.cards);
    for (size_t i = 0; finding->outputs && i < finding->outputs->count; i++)
        if (i == 0 || finding->outputs->items[i].written)
            CLC_TRY(write_argument(finding, &finding->outputs->items[i]));
    write_circumstances(finding);
    fputs("</section>\n", page.cards);
    return clc_ok();
}

static void write_row(const struct finding *finding, bool has_card)
{
    fputs("<tr><td><a", page.rows);
    if (has_card)
        fprintf(page.rows, " href=#finding%" PRIu64, page.findings);
    describe_title(finding, &page.text);
    flush(page.rows, ">");
    describe_verdict(finding, &page.text);
    flush(page.rows, is_culprit(finding) ? "</a><td class=bad>" : "</a><td>");
    if (finding->outputs)
        clc_describe_difference(&finding->outputs->items[0], &page.text);
    flush(page.rows, "<td>");
    fputc('\n', page.rows);
}

static clc_status add_html(const struct finding *finding)
{
    if (!is_difference(finding->kind) && finding->kind != FINDING_TROUBLE)
        return clc_ok();
    bool has_card = finding->kind == FINDING_DIFFERS &&
                    ++*(is_culprit(finding) ? &page.culprits : &page.others) <= MAX_CARDS;
    if (++page.findings <= MAX_ROWS)
        write_row(finding, has_card);
    return has_card ? write_card(finding) : clc_ok();
}

static clc_status finish_html(const struct summary *summary, clc_status outcome)
{
    FILE *out = page.output.file;
    fputs("<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n",
          out);
    clc_write_xml(out, "<title>cldiff: ", summary->names[ACTUAL]);
    fprintf(out, "</title>\n<style>%s%s</style>\n", clc_report_style, own_style);
    clc_write_xml(out, "<main><h1>", summary->names[ACTUAL]);
    clc_write_xml(out, " compared with ", summary->names[EXPECTED]);
    if (clc_failed(outcome))
        clc_buffer_printf(&page.text, "%s", outcome.message);
    else
        describe_summary(summary, &page.text);
    flush(out, page.findings || clc_failed(outcome) ? "</h1><p class=bad>" : "</h1><p class=good>");
    fputs("</p>\n", out);
    if (page.findings) {
        fputs("<div class=findings><table>"
              "<tr><th>Where<th>Finding<th>First argument that differs\n",
              out);
        CLC_TRY(clc_spool_copy(page.rows, out));
        fputs("</table></div>\n", out);
    }
    if (page.findings > MAX_ROWS)
        fprintf(out, "<p class=muted>And %s more, which <code>cldiff --json</code> lists.</p>\n",
                clc_human_count(page.findings - MAX_ROWS).text);
    CLC_TRY(clc_spool_copy(page.cards, out));
    fputs("</main></html>\n", out);
    return clc_output_commit(&page.output);
}

static void close_html(void)
{
    if (page.rows)
        fclose(page.rows);
    if (page.cards)
        fclose(page.cards);
    clc_output_close(&page.output);
    clc_buffer_free(&page.text);
}

const struct report_format html_report = {open_html, add_html, finish_html, close_html};
