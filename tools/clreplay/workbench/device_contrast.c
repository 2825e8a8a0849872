#include "tools/clreplay/workbench/device_contrast.h"

#include "base/monotonic.h"
#include "tools/common/difference.h"

#include <math.h>
#include <string.h>

#define ROUNDS 15
/* A turn is the best of a few runs, where they are short. */
#define TURN_RUNS 5
#define TURN_NS 2000000
/* Two processes on one driver differ by this much, through where their threads and memory lie. */
#define NOISE_SHARE 0.1
#define NOISE_NS 10000

/* A request of one byte, about the launch that the worker replayed last. */
enum turn {
    TURN_TIME,
    TURN_HASHES
};

static clc_status hash_outputs(struct clc_job *job, struct clc_buffer *out)
{
    struct clc_hash hash;
    CLC_TRY(clc_job_hash(job, NULL, &hash));
    clc_buffer_append(out, &hash, sizeof hash);
    clc_buffer_append(out, clc_job_printed(job).data, clc_job_printed(job).size);
    return clc_buffer_status(out);
}

static clc_status run_turn(struct clc_job *job, enum turn turn, struct outcome *outcome)
{
    const struct clc_target *target = clc_job_target(job);
    uint64_t *best = &outcome->facts.duration_ns;
    outcome_set_text(outcome, OUTCOME_DEVICE,
                     clc_message("%s, driver %s", target->name, target->driver));
    for (uint64_t runs = 0, spent = 0, ns; runs < TURN_RUNS && spent < TURN_NS;
         runs++, spent += ns) {
        CLC_TRY(clc_job_rerun(job, &ns));
        if (turn == TURN_HASHES)
            return hash_outputs(job, &outcome->parts[OUTCOME_WORKBENCH]);
        *best = runs == 0 || ns < *best ? ns : *best;
    }
    return clc_ok();
}

static clc_status handle(void *context, struct clc_bytes request, struct clc_buffer *reply)
{
    struct attempt *attempt = context;
    if (request.size != 1)
        return attempt_launch(attempt, request, reply);
    struct clc_job *job = NULL;
    outcome_clear(&attempt->outcome);
    attempt->outcome.facts.kind = CLC_VERDICT_UNCHECKED;
    if (attempt_went_well(
            attempt, workbench_prepare(attempt->workbench, attempt->session, &attempt->view, &job)))
        (void)attempt_went_well(attempt, run_turn(job, *request.data, &attempt->outcome));
    clc_job_free(job);
    outcome_pack(&attempt->outcome, reply);
    return clc_ok();
}

clc_status lane_open(struct lane *lane, struct workbench *workbench, const char *device)
{
    lane->clreplay = *workbench->clreplay;
    lane->options = *lane->clreplay.options;
    lane->options.max_slowdown = 0; /* it is against the first lane here, not the capture */
    lane->clreplay.options = &lane->options;
    lane->clreplay.session.device = device;
    lane->attempt = (struct attempt){.clreplay = &lane->clreplay, .workbench = workbench};
    lane->kernels.value_size = sizeof(struct contrast);
    struct clc_worker_options options = workbench->clreplay->worker;
    options.handle = handle;
    options.finish = attempt_finish;
    options.context = &lane->attempt;
    return clc_worker_open(&options, &lane->worker);
}

void lane_close(struct lane *lane)
{
    clc_worker_close(lane->worker);
    outcome_free(&lane->outcome);
    clc_buffer_free(&lane->device);
    clc_dictionary_free(&lane->kernels);
}

static bool failed(const struct lane *lane)
{
    return lane->outcome.facts.kind == CLC_VERDICT_FAILED;
}

static clc_status take_turn(struct lane *lane, uint8_t turn, struct outcome *answer)
{
    CLC_TRY(attempt_call(lane->worker, (struct clc_bytes){&turn, 1}, answer));
    if (answer->facts.kind == CLC_VERDICT_FAILED) {
        outcome_fail(&lane->outcome, outcome_text(answer, OUTCOME_REASON));
        lane->outcome.facts.crashed = answer->facts.crashed;
    } else if (lane->device.size == 0) {
        clc_buffer_printf(&lane->device, "%s", outcome_text(answer, OUTCOME_DEVICE));
    }
    return clc_ok();
}

/* The two take turns, and swap places each round, so that other work on the machine hits both. */
static clc_status race(struct lane *const pair[2], struct contrast *contrast,
                       struct outcome *answer)
{
    const struct workbench_options *options = &pair[0]->options.workbench;
    size_t wanted =
               options->runs ? (size_t)fmin((double)options->runs, CONTRAST_MAX_ROUNDS) : ROUNDS,
           rounds = 0;
    double ns[2][CONTRAST_MAX_ROUNDS];
    double end = options->budget > 0 ? clc_now_seconds() + options->budget : INFINITY;
    for (; rounds < wanted && (rounds == 0 || clc_now_seconds() < end); rounds++) {
        for (size_t turn = rounds; turn < rounds + 2; turn++) {
            if (failed(pair[0]) || failed(pair[1]))
                return clc_ok();
            CLC_TRY(take_turn(pair[turn % 2], TURN_TIME, answer));
            if (failed(pair[turn % 2]) || answer->facts.duration_ns == 0)
                return clc_ok();
            ns[turn % 2][rounds] = (double)answer->facts.duration_ns;
        }
    }
    if (contrast->timed++ == 0 || rounds < contrast->rounds)
        contrast->rounds = rounds;
    for (size_t i = 0; i < 2 * rounds; i++)
        contrast->ns[i % 2][i / 2] += ns[i % 2][i / 2];
    return clc_ok();
}

/* `hashes` are those of two lanes that ran, and of which neither matches the capture. */
static enum contrast_result judge(struct lane *const pair[2], const struct outcome hashes[2])
{
    const struct outcome_facts *first = &pair[0]->outcome.facts, *own = &pair[1]->outcome.facts;
    if (failed(pair[1]))
        return failed(pair[0]) ? CONTRAST_UNKNOWN : CONTRAST_FAILS;
    if (first->kind == CLC_VERDICT_MATCH)
        return own->kind == CLC_VERDICT_MATCH     ? CONTRAST_SAME
               : own->kind == CLC_VERDICT_DIFFERS ? CONTRAST_BROKEN
                                                  : CONTRAST_UNKNOWN;
    if (own->kind == CLC_VERDICT_MATCH)
        return first->kind == CLC_VERDICT_UNCHECKED ? CONTRAST_UNKNOWN : CONTRAST_FIXED;
    if (failed(pair[0]))
        return CONTRAST_CHANGED;
    if (first->repeat == CLC_REPEAT_VARIES || own->repeat == CLC_REPEAT_VARIES)
        return CONTRAST_VARIES;
    const struct clc_buffer *a = &hashes[0].parts[OUTCOME_WORKBENCH],
                            *b = &hashes[1].parts[OUTCOME_WORKBENCH];
    return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0)
               ? CONTRAST_SAME
               : CONTRAST_CHANGED;
}

void contrast_remark(const struct outcome *outcome, struct clc_buffer *text)
{
    const struct clc_buffer *differences = &outcome->parts[OUTCOME_DIFFERENCES];
    const char *reason = outcome_text(outcome, OUTCOME_REASON);
    if (reason)
        clc_buffer_printf(text, "%s", reason);
    else if (differences->size)
        clc_describe_difference((const void *)differences->data, text);
}

static void note_result(struct contrast *contrast, enum contrast_result result,
                        struct lane *const pair[2], const struct clc_walk *walk)
{
    contrast->launches++;
    if (result > contrast->result || contrast->affected == 0) {
        struct clc_buffer text = {0};
        contrast_remark(&pair[result != CONTRAST_FIXED]->outcome, &text);
        contrast->remark = text.size ? clc_arena_printf(&pair[1]->attempt.workbench->arena, "%s",
                                                        clc_buffer_text(&text))
                                     : NULL;
        clc_buffer_free(&text);
        contrast->result = result;
        contrast->affected = 0;
        contrast->process = walk->process;
        contrast->id = walk->id;
    }
    contrast->affected += result == contrast->result;
}

clc_status contrast_launch(struct lane *first, struct lane *lane, const struct clc_walk *walk)
{
    struct lane *const pair[] = {first, lane};
    const char *name = walk->damage ? "" : walk->view.kernel.name;
    struct contrast *contrast = clc_dictionary_add(&lane->kernels, name, strlen(name));
    if (!contrast)
        return clc_no_memory();
    struct outcome answers[2] = {0};
    clc_status status;
    CLC_TRY_CLEANUP(race(pair, contrast, answers));
    bool one_matches = first->outcome.facts.kind == CLC_VERDICT_MATCH ||
                       lane->outcome.facts.kind == CLC_VERDICT_MATCH;
    for (size_t i = 0; i < 2 && !one_matches && !failed(first) && !failed(lane); i++)
        CLC_TRY_CLEANUP(take_turn(pair[i], TURN_HASHES, &answers[i]));
    note_result(contrast, judge(pair, answers), pair, walk);
cleanup:
    outcome_free(&answers[0]);
    outcome_free(&answers[1]);
    return status;
}

clc_status contrast_times(const struct contrast *contrast, struct contrast_times *times)
{
    struct clc_summary *summaries[] = {&times->first, &times->own, &times->speedup};
    for (size_t i = 0; i < CLC_COUNT(summaries); i++) {
        struct clc_samples samples = {0};
        for (size_t j = 0; j < contrast->rounds; j++)
            clc_samples_add(&samples,
                            i < 2 ? contrast->ns[i][j] : contrast->ns[0][j] / contrast->ns[1][j]);
        clc_status status = clc_summarize(&samples, CLC_SPEEDUP_CONFIDENCE, summaries[i]);
        clc_samples_free(&samples);
        CLC_TRY(status);
    }
    double noise = fmax(NOISE_SHARE * fmin(times->first.median, times->own.median),
                        NOISE_NS * (double)contrast->timed);
    times->change = fabs(times->first.median - times->own.median) > noise
                        ? clc_speedup_change(&times->speedup)
                        : CLC_CHANGE_NONE;
    return clc_ok();
}
