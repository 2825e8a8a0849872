/* --max-slowdown: finds the kernels that became slower beyond noise. A mean would follow a few
 * disturbed launches, so this counts how many launches were too slow: a sign test. */
#include "format/text/human.h"
#include "tools/cldiff/diff.h"
#include "tools/common/terminal.h"

#include <math.h>
#include <string.h>

#define TIMER_NOISE_NS 2000
/* How often a kernel that is exactly at the limit may be called slower. */
#define FALSE_ALARM 0.01
/* With fewer launches a sign test cannot be that sure. Each must then be slow by a wide margin. */
#define FEW 7
#define WIDE_FACTOR 1.5
#define WIDE_NS 1000000

/* The launches of one kernel whose sizes lie within a factor of two. */
struct times {
    uint64_t first_id, count, slow, far_too_slow;
    double sums[2], log_ratios;
};

clc_status diff_add_times(struct diff *diff, const struct clc_launch_view views[2])
{
    uint64_t ns[2];
    if (!clc_launch_duration(&views[EXPECTED], &ns[EXPECTED]) ||
        !clc_launch_duration(&views[ACTUAL], &ns[ACTUAL]))
        return clc_ok();
    const struct clc_launch *launch = &views[EXPECTED].launch;
    double work = 1;
    for (uint32_t i = 0; i < launch->dimensions; i++)
        work *= (double)launch->global[i];
    struct clc_buffer key = {0};
    clc_buffer_printf(&key, "%s%c%d", views[EXPECTED].kernel.name, '\0', ilogb(fmax(work, 1)));
    diff->times.value_size = sizeof(struct times);
    struct times *times = key.failed ? NULL : clc_dictionary_add(&diff->times, key.data, key.size);
    clc_buffer_free(&key);
    if (!times)
        return clc_no_memory();

    double expected = fmax((double)ns[EXPECTED], 1), actual = fmax((double)ns[ACTUAL], 1);
    double limit = expected * diff->options->max_slowdown;
    if (times->count++ == 0)
        times->first_id = launch->id;
    times->slow += actual > limit + TIMER_NOISE_NS;
    times->far_too_slow += actual > limit * WIDE_FACTOR + WIDE_NS;
    times->sums[EXPECTED] += expected;
    times->sums[ACTUAL] += actual;
    times->log_ratios += log(actual / expected);
    diff->report.summary.timed++;
    return clc_ok();
}

/* The chance of at least `heads` in `tosses` of a fair coin. */
static double chance_of(uint64_t heads, uint64_t tosses)
{
    double n = (double)tosses, sum = 0;
    for (uint64_t i = heads; i <= tosses && sum < 1; i++) {
        double k = (double)i;
        sum += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
    }
    return sum;
}

static clc_status judge(struct diff *diff, const struct times *times)
{
    const char *kernel = clc_dictionary_key(times);
    double count = (double)times->count, ratio = exp(times->log_ratios / count);
    bool slower = times->count < FEW ? times->far_too_slow == times->count
                                     : chance_of(times->slow, times->count) < FALSE_ALARM;
    char note[512];
    snprintf(note, sizeof note, "%.2f times as long over %s, from %s to %s on average", ratio,
             clc_human_plural(times->count, "launch", "launches").text,
             clc_human_duration((uint64_t)(times->sums[EXPECTED] / count)).text,
             clc_human_duration((uint64_t)(times->sums[ACTUAL] / count)).text);
    if (slower)
        return diff_report(diff, &(struct finding){.kind = FINDING_SLOWER,
                                                   .id = times->first_id,
                                                   .actual_id = times->first_id,
                                                   .kernel = kernel,
                                                   .note = note,
                                                   .slowdown = ratio});
    if (times->count < FEW && times->slow == times->count)
        clc_print_warning("%s took %s; that is too few launches to tell it from noise", kernel,
                          note);
    return clc_ok();
}

clc_status diff_judge_times(struct diff *diff)
{
    for (size_t i = 0; i < diff->times.count; i++)
        CLC_TRY(judge(diff, clc_dictionary_at(&diff->times, i)));
    clc_dictionary_free(&diff->times);
    return clc_ok();
}
