/* --png: one picture of the first difference, or a directory with those of the first launches. */
#include "analysis/data/operand.h"
#include "base/text/terminal.h"
#include "tools/cldiff/report.h"
#include "tools/common/output.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define MAX_SIDE 2048
#define MAX_PICTURES 20

static struct {
    struct clc_output output;
    bool one;
    uint64_t count, most;
    struct clc_buffer png;
} pictures;

static clc_status open_png(struct options *options)
{
    const char *suffix = strrchr(options->png, '.');
    pictures.one = suffix && strcasecmp(suffix, ".png") == 0;
    pictures.most = pictures.one ? 1 : options->all ? UINT64_MAX : MAX_PICTURES;
    return pictures.one ? clc_output_file(&pictures.output, options->png)
                        : clc_output_directory(&pictures.output, options->png);
}

static clc_status save_member(const struct finding *finding,
                              const struct clc_difference *difference)
{
    struct clc_buffer name = {0};
    if (finding->process)
        clc_buffer_printf(&name, "process%u-", finding->process);
    if (finding->result)
        clc_buffer_printf(&name, "read-back%" PRIu64 ".png", finding->result->id);
    else if (difference->argument >= 0 && !clc_names_inner_pointer(difference->name))
        clc_buffer_printf(&name, "launch%" PRIu64 "-arg%d.png", finding->id, difference->argument);
    else
        clc_buffer_printf(&name, "launch%" PRIu64 "-%s.png", finding->id, difference->name);
    clc_status status = clc_output_member_bytes(&pictures.output, clc_buffer_text(&name),
                                                pictures.png.data, pictures.png.size);
    clc_buffer_free(&name);
    return status;
}

static clc_status add_png(const struct finding *finding)
{
    for (size_t i = 0;
         finding->outputs && i < finding->outputs->count && pictures.count < pictures.most; i++) {
        const struct clc_difference *difference = &finding->outputs->items[i];
        clc_buffer_clear(&pictures.png);
        CLC_TRY(draw_difference(finding, difference, MAX_SIDE, &pictures.png));
        if (pictures.png.size == 0)
            continue;
        pictures.count++;
        if (pictures.one)
            fwrite(pictures.png.data, 1, pictures.png.size, pictures.output.file);
        else
            CLC_TRY(save_member(finding, difference));
    }
    return clc_ok();
}

static clc_status finish_png(const struct summary *summary, clc_status outcome)
{
    (void)summary;
    if (pictures.count)
        return clc_output_commit(&pictures.output);
    if (!clc_failed(outcome))
        clc_print_note("no picture was written, because there is no differing element to draw");
    return clc_ok();
}

static void close_png(void)
{
    clc_output_close(&pictures.output);
    clc_buffer_free(&pictures.png);
}

const struct report_format png_report = {open_png, add_png, finish_png, close_png};
