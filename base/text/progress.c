#include "base/text/progress.h"

#include "base/buffer.h"
#include "base/monotonic.h"
#include "base/text/human.h"
#include "base/text/terminal.h"

static const uint64_t first_delay_ns = 500000000, interval_ns = 100000000;

static struct clc_human amount_text(const struct clc_progress *progress, uint64_t amount)
{
    return progress->unit ? clc_human_count(amount) : clc_human_size(amount);
}

static void show(const struct clc_progress *progress, uint64_t elapsed_ns)
{
    double rate = (double)progress->done * 1e9 / (double)elapsed_ns;
    struct clc_buffer line = {0};
    clc_buffer_printf(&line, "%s: %s", progress->what, amount_text(progress, progress->done).text);
    if (progress->total)
        clc_buffer_printf(&line, " of %s", amount_text(progress, progress->total).text);
    if (progress->unit)
        clc_buffer_printf(&line, " %s", progress->unit);
    if (progress->unit && rate < 10)
        clc_buffer_printf(&line, ", %.2f/s", rate);
    else if (rate < 1e18)
        clc_buffer_printf(&line, ", %s/s", amount_text(progress, (uint64_t)rate).text);
    if (progress->done && progress->done < progress->total) {
        double left_ns = (double)(progress->total - progress->done) / rate * 1e9;
        if (left_ns < 1e18)
            clc_buffer_printf(&line, ", %s left", clc_human_duration((uint64_t)left_ns).text);
    }
    clc_show_transient(clc_buffer_text(&line));
    clc_buffer_free(&line);
}

void clc_progress_add(struct clc_progress *progress, uint64_t amount)
{
    uint64_t now = clc_clock_ns(CLOCK_MONOTONIC_COARSE);
    progress->done += amount;
    if (!progress->start_ns)
        progress->start_ns = now;
    if (now - progress->start_ns < first_delay_ns || now - progress->shown_ns < interval_ns)
        return;
    progress->shown_ns = now;
    show(progress, now - progress->start_ns);
}

void clc_progress_end(struct clc_progress *progress)
{
    if (progress->shown_ns)
        clc_clear_transient();
}
