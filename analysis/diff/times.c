/* --max-slowdown: finds the kernels that became slower beyond noise. A mean would follow a few
 * disturbed launches, so this counts how many launches were too slow: a sign test. */
#include "analysis/diff/state.h"
#include "base/text/human.h"
#include "base/text/terminal.h"

#include <math.h>
#include <string.h>

#define TIMER_NOISE_NS 2000
/* How often a kernel that is exactly at the limit may be called slower. */
#define FALSE_ALARM 0.02
/* With fewer launches a sign test cannot be that sure. Most must then be slow by a wide margin,
 * which shrinks to a quarter with each launch that is. */
#define FEW 6
#define WIDE_FACTOR 1.5
#define WIDE_NS 1000000
#define ANY_SIZE (-1)

/* The launches of one kernel: all of them, or those whose sizes lie within a factor of two. */
struct times {
    uint64_t first_id, count, slow, far_too_slow[FEW];
    double sums[2], log_ratios;
    struct times *whole; /* of any size; NULL in that itself */
    bool reported;
};

static struct times *times_of(struct diff *diff, const struct clc_launch_view *view, int size)
{
    struct clc_buffer key = {0};
    size_t known = diff->times.count;
    clc_buffer_printf(&key, "%s%c%d", view->kernel.name, '\0', size);
    diff->times.value_size = sizeof(struct times);
    struct times *times = key.failed ? NULL : clc_dictionary_add(&diff->times, key.data, key.size);
    clc_buffer_free(&key);
    if (times && diff->times.count > known)
        times->first_id = view->launch.id;
    return times;
}

static void add_time(struct times *times, double expected, double actual, double limit)
{
    times->count++;
    times->slow += actual > limit + TIMER_NOISE_NS;
    for (int i = 0; i < FEW; i++)
        times->far_too_slow[i] +=
            actual > limit * WIDE_FACTOR + TIMER_NOISE_NS + (WIDE_NS >> 2 * i);
    times->sums[EXPECTED] += expected;
    times->sums[ACTUAL] += actual;
    times->log_ratios += log(actual / expected);
}

clc_status diff_add_times(struct diff *diff, const struct clc_launch_view views[2])
{
    const struct clc_launch *launch = &views[EXPECTED].launch;
    double work = 1;
    for (uint32_t i = 0; i < launch->dimensions; i++)
        work *= (double)launch->global[i];
    struct times *times = times_of(diff, &views[EXPECTED], ilogb(fmax(work, 1)));
    if (!times || !(times->whole = times_of(diff, &views[EXPECTED], ANY_SIZE)))
        return clc_no_memory();
    uint64_t ns[2];
    if (!clc_launch_duration(&views[EXPECTED], &ns[EXPECTED]) ||
        !clc_launch_duration(&views[ACTUAL], &ns[ACTUAL]))
        return clc_ok();
    double expected = fmax((double)ns[EXPECTED], 1), actual = fmax((double)ns[ACTUAL], 1);
    add_time(times, expected, actual, expected * diff->options->max_slowdown);
    add_time(times->whole, expected, actual, expected * diff->options->max_slowdown);
    diff->summary->timed++;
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

static bool is_slower(const struct times *times)
{
    for (uint64_t i = 0; i < FEW; i++)
        if (times->far_too_slow[i] > i && 2 * times->far_too_slow[i] > times->count)
            return true;
    return chance_of(times->slow, times->count) < FALSE_ALARM;
}

static clc_status judge(struct diff *diff, struct times *times)
{
    struct finding finding = {
        .id = times->first_id, .actual_id = times->first_id, .kernel = clc_dictionary_key(times)};
    if (!times->count)
        return times->whole || !diff->summary->timed
                   ? clc_ok()
                   : diff_give_up(
                         diff, &finding,
                         clc_fail(CLC_NOT_FOUND,
                                  "no launch of this kernel has a device time in both captures"));
    double count = (double)times->count;
    char note[512];
    finding.slowdown = exp(times->log_ratios / count);
    snprintf(note, sizeof note, "%.2f times as long over %s, from %s to %s on average",
             finding.slowdown, clc_human_plural(times->count, "launch", "launches").text,
             clc_human_duration((uint64_t)(times->sums[EXPECTED] / count)).text,
             clc_human_duration((uint64_t)(times->sums[ACTUAL] / count)).text);
    if (is_slower(times)) {
        (times->whole ? times->whole : times)->reported = true;
        finding.kind = FINDING_SLOWER;
        finding.note = note;
        return diff_report(diff, &finding);
    }
    if (!times->whole && times->slow == times->count)
        clc_print_warning("%s took %s; that is too few launches to tell it from noise",
                          finding.kernel, note);
    return clc_ok();
}

clc_status diff_judge_times(struct diff *diff)
{
    for (int whole = 0; whole < 2; whole++) {
        for (size_t i = 0; i < diff->times.count; i++) {
            struct times *times = clc_dictionary_at(&diff->times, i);
            if ((times->whole == NULL) == whole && !times->reported)
                CLC_TRY(judge(diff, times));
        }
    }
    clc_dictionary_free(&diff->times);
    return clc_ok();
}
