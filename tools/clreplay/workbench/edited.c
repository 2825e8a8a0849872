/* What is said of a changed launch: the checks that it got, and what its own buffers hold. */
#include "analysis/types/element.h"
#include "base/text/escape.h"
#include "replay/workbench/junk.h"
#include "tools/clreplay/workbench.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define SHOWN_ITEMS 8

static const struct {
    unsigned bit;
    const char *key, *words;
} checks[] = {{CLC_CHECKED_BOUNDS, "bounds", "writes out of bounds"},
              {CLC_CHECKED_JUNK, "junk", "junk in its outputs"},
              {CLC_CHECKED_PERTURBED, "perturbed", "perturbed inputs"}};

static clc_status describe_buffer(struct clc_job *job, const struct clc_own_argument *own,
                                  struct clc_buffer *out)
{
    uint8_t item[CLC_MAX_ITEM_SIZE];
    uint64_t count = own->bytes.size / own->type->size;
    uint64_t allocation = clc_job_extended_view(job)->launch.arguments[own->index].allocation;
    clc_buffer_printf(out, "  %-12s%zu%s%s, %s[%" PRIu64 "]:", own->shared ? "resized" : "added",
                      own->index, *own->name ? " " : "", own->name, own->type->name, count);
    for (uint64_t i = 0; i < MIN(count, SHOWN_ITEMS); i++) {
        CLC_TRY(clc_job_read(job, allocation, i * own->type->size, own->type->size, item));
        clc_buffer_printf(out, i ? ", " : " ");
        clc_item_format(own->type, item, out);
    }
    clc_buffer_printf(out, "%s\n", count > SHOWN_ITEMS ? ", ...; --dump DIR writes all" : "");
    return clc_ok();
}

clc_status edited_describe(struct clc_job *job, struct examination *facts)
{
    const struct clc_overrides *overrides = clc_job_overrides(job);
    struct clc_buffer text = {0};
    clc_status status = clc_ok();
    for (size_t i = 0; i < overrides->own_count && !clc_failed(status); i++)
        if (overrides->own[i].kind == CLC_ARGUMENT_BUFFER)
            status = describe_buffer(job, &overrides->own[i], &text);
    snprintf(facts->buffers, sizeof facts->buffers, "%s", clc_buffer_text(&text));
    clc_buffer_free(&text);
    return status;
}

void edited_as_text(const struct workbench *workbench, const struct examination *facts)
{
    for (const char *line = facts->buffers; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        clc_write_escaped(stdout, CLC_ESCAPE_LINE, clc_message("%.*s", (int)length, line));
        putchar('\n');
        line += length;
    }
    if (!facts->matched || !(workbench->detailed || workbench->options->check))
        return;
    printf("  %-12sthe recorded outputs", "passed");
    for (size_t i = 0; i < CLC_COUNT(checks); i++)
        if (facts->checks & checks[i].bit)
            printf(", %s", checks[i].words);
    puts(facts->checks & CLC_CHECKED_PERTURBED ? ""
         : workbench->options->check           ? "; it has no known numbers to perturb"
                                               : "; --check adds perturbed inputs");
}

void edited_as_json(const struct examination *facts, struct clc_json *json)
{
    clc_json_begin_array(json, "checks");
    clc_json_string(json, NULL, "outputs");
    for (size_t i = 0; i < CLC_COUNT(checks); i++)
        if (facts->checks & checks[i].bit)
            clc_json_string(json, NULL, checks[i].key);
    clc_json_end_array(json);
}
