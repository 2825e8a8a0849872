#include "replay/workbench/tune/search.h"

#include "base/monotonic.h"
#include "base/text/progress.h"
#include "replay/workbench/junk.h"

#include <math.h>
#include <string.h>

/* Seconds. */
#define SEARCH_BUDGET 60.0
#define TRIAL_BUDGET 0.1
#define CONFIRMATION_BUDGET 2.0
#define MIN_TIMEOUT 20.0
#define MIN_BUILD_TIMEOUT 60.0
#define TIMEOUT_FACTOR 100
/* A candidate is dropped once its best run is this much slower than the best median. */
#define HOPELESS_FACTOR 1.25
/* A worker keeps every program that it built. */
#define TRIALS_PER_WORKER 64

struct request {
    const struct clc_candidate *candidate; /* NULL: the start */
    double hopeless_ns;
    bool confirm;
};

static clc_status handle(void *context, struct clc_bytes bytes, struct clc_buffer *reply)
{
    struct clc_tuning *tuning = context;
    struct request request;
    memcpy(&request, bytes.data, sizeof request);
    if (!tuning->session)
        CLC_TRY(clc_session_open(tuning->reader, &tuning->session_options, &tuning->session));
    struct clc_edits edits = *tuning->edits;
    clc_arena_reset(&tuning->scratch);
    if (request.candidate)
        CLC_TRY(clc_plan_edits(&tuning->plan, request.candidate, &tuning->scratch, &edits));
    struct clc_trial_request wanted = {
        .session = tuning->session,
        .view = &tuning->view,
        .edits = &edits,
        .comparer = tuning->comparer,
        .measure = {.runs = tuning->runs,
                    .budget = request.confirm ? CONFIRMATION_BUDGET : TRIAL_BUDGET,
                    .need_interval = true,
                    .hopeless_ns = request.hopeless_ns,
                    .cold = tuning->cold},
        .against_original = request.confirm,
    };
    struct clc_trial trial;
    clc_status status = clc_trial_run(&wanted, &trial);
    clc_buffer_append(reply, &trial, sizeof trial);
    if (trial.outcome == CLC_TRIAL_BUILD_FAILED && !request.candidate)
        tuning->show_build_log(tuning->view.kernel.name, clc_session_build_log(tuning->session));
    return status;
}

static void finish(void *context)
{
    struct clc_tuning *tuning = context;
    clc_session_close(tuning->session);
    tuning->session = NULL;
}

/* A failure is the candidate's. */
static clc_status ask(struct clc_tuning *tuning, struct request request, struct clc_trial *trial)
{
    struct clc_bytes reply = {0};
    enum clc_fate fate = CLC_FATE_ANSWERED;
    clc_status status =
        clc_junk_call(tuning->worker, (struct clc_bytes){(const uint8_t *)&request, sizeof request},
                      &reply, &fate);
    *trial = (struct clc_trial){.outcome = CLC_TRIAL_FAILED};
    if (fate != CLC_FATE_ANSWERED)
        trial->outcome = fate == CLC_FATE_CRASHED ? CLC_TRIAL_CRASHED : CLC_TRIAL_TIMED_OUT;
    else if (reply.size == sizeof *trial)
        memcpy(trial, reply.data, sizeof *trial);
    return status;
}

static clc_status open_worker(struct clc_tuning *tuning, double timeout, double build_timeout)
{
    struct clc_worker_options options = tuning->worker_options;
    options.handle = handle;
    options.finish = finish;
    options.context = tuning;
    options.stdout_to_stderr = true;
    options.step_timeout = build_timeout;
    options.timeout = timeout;
    clc_worker_close(tuning->worker);
    tuning->worker = NULL;
    return clc_worker_open(&options, &tuning->worker);
}

/* The result of this candidate, which is made if `create` is set. NULL: none, or out of memory. */
static struct clc_tuning_result *result_of(struct clc_tuning *tuning,
                                           const struct clc_candidate *candidate, bool create)
{
    struct clc_edits edits;
    clc_arena_reset(&tuning->scratch);
    if (clc_failed(clc_plan_edits(&tuning->plan, candidate, &tuning->scratch, &edits)))
        return NULL;
    struct clc_buffer key = {0};
    clc_edits_format(&edits, &key);
    struct clc_tuning_result *result =
        create ? clc_dictionary_add(&tuning->results, clc_buffer_text(&key), key.size)
               : clc_dictionary_find(&tuning->results, clc_buffer_text(&key), key.size);
    clc_buffer_free(&key);
    return result;
}

clc_status clc_tuning_resume(struct clc_tuning *tuning, const char *path,
                             struct clc_bytes conditions)
{
    CLC_TRY(clc_results_file_open(&tuning->kept, path, conditions));
    for (struct clc_results_entry entry; clc_results_file_next(&tuning->kept, &entry);) {
        if (entry.outcome >= CLC_TRIAL_DROPPED && entry.median_ns == 0)
            continue;
        struct clc_tuning_result *result =
            clc_dictionary_add(&tuning->results, entry.options, strlen(entry.options));
        if (!result)
            return clc_no_memory();
        *result =
            (struct clc_tuning_result){NULL, entry.outcome, entry.median_ns, entry.reason, true};
    }
    for (size_t i = 0; tuning->results.count && i < tuning->plan.count; i++) {
        struct clc_candidate *candidate = &tuning->plan.candidates[i];
        struct clc_tuning_result *result = result_of(tuning, candidate, false);
        if (!result)
            continue;
        result->candidate = candidate;
        candidate->tried = true;
        tuning->resumed++;
    }
    tuning->tried = tuning->resumed;
    return clc_ok();
}

static struct clc_tuning_result *best_result(const struct clc_tuning *tuning)
{
    struct clc_tuning_result *best = NULL;
    for (size_t i = 0; i < tuning->results.count; i++) {
        struct clc_tuning_result *result = clc_dictionary_at(&tuning->results, i);
        if (result->candidate && result->outcome >= CLC_TRIAL_DROPPED &&
            (!best || result->median_ns < best->median_ns))
            best = result;
    }
    return best;
}

static clc_status record(struct clc_tuning *tuning, struct clc_tuning_result *result,
                         const struct clc_trial *trial, clc_status status)
{
    result->outcome = trial->outcome;
    result->median_ns =
        clc_failed(status) ? 0 : (uint64_t)llround(trial->measurement.timing.times.median);
    result->reason = clc_arena_printf(&tuning->arena, "%s", status.message);
    if (!result->reason)
        return clc_no_memory();
    /* A wrong kernel may also have written where no guard zone reaches. */
    if (trial->outcome == CLC_TRIAL_WRONG || tuning->tried % TRIALS_PER_WORKER == 0)
        clc_worker_restart(tuning->worker);
    return clc_results_file_add(
        &tuning->kept, &(struct clc_results_entry){clc_dictionary_key(result), result->outcome,
                                                   result->median_ns, result->reason});
}

static clc_status try_candidate(struct clc_tuning *tuning, struct clc_candidate *candidate,
                                const struct clc_tuning_result *best)
{
    candidate->tried = true;
    tuning->tried++;
    struct clc_tuning_result *result = result_of(tuning, candidate, true);
    if (!result)
        return clc_no_memory();
    /* A parameter that no expression uses makes two candidates the same. */
    if (result->candidate)
        return clc_ok();
    struct request request = {.candidate = candidate,
                              .hopeless_ns = best ? HOPELESS_FACTOR * (double)best->median_ns : 0};
    struct clc_trial trial;
    clc_status status = ask(tuning, request, &trial);
    result->candidate = candidate;
    return record(tuning, result, &trial, status);
}

static clc_status search(struct clc_tuning *tuning)
{
    double start = clc_now_seconds();
    double end = start + (tuning->budget > 0 ? tuning->budget : SEARCH_BUDGET);
    size_t untried = tuning->plan.count - tuning->tried;
    struct clc_progress progress = {.what = "Tuning", .unit = "candidates", .total = untried};
    clc_progress_add(&progress, 0);
    clc_status status = clc_ok();
    do {
        const struct clc_tuning_result *best = best_result(tuning);
        struct clc_candidate *next = clc_plan_next(&tuning->plan, best ? best->candidate : NULL);
        if (!next)
            break;
        status = try_candidate(tuning, next, best);
        /* As many as the budget will allow at this rate, so that the time left is true. */
        double affordable =
            (double)(progress.done + 1) * fmax(1, (end - start) / (clc_now_seconds() - start));
        progress.total = (uint64_t)fmin((double)untried, ceil(affordable));
        clc_progress_add(&progress, 1);
    } while (!clc_failed(status) && clc_now_seconds() < end);
    clc_progress_end(&progress);
    return status;
}

/* The fastest of many has had some luck, so it is measured again, beside the original. */
static clc_status confirm(struct clc_tuning *tuning)
{
    for (struct clc_tuning_result *best; (best = best_result(tuning));) {
        struct request request = {.candidate = best->candidate, .confirm = true};
        clc_status status = ask(tuning, request, &tuning->confirmation);
        if (!clc_failed(status)) {
            tuning->winner = best;
            break;
        }
        CLC_TRY(record(tuning, best, &tuning->confirmation, status));
    }
    return clc_ok();
}

clc_status clc_tuning_start(struct clc_tuning *tuning)
{
    tuning->results.value_size = sizeof(struct clc_tuning_result);
    CLC_TRY(open_worker(tuning, tuning->worker_options.timeout, 0));
    clc_status status = ask(tuning, (struct request){0}, &tuning->start);
    if (clc_failed(status))
        return clc_fail(status.code, "tuning needs a launch that replays right as it stands: %s%s",
                        status.message,
                        tuning->start.outcome == CLC_TRIAL_WRONG
                            ? "; if that is rounding, allow it with --rtol"
                            : "");
    tuning->point = (struct clc_point){.space = &tuning->space,
                                       .view = &tuning->view,
                                       .base = tuning->edits,
                                       .start = tuning->start.resources.ranges};
    CLC_TRY(clc_point_open(&tuning->point, tuning->reader, &tuning->arena));
    return clc_plan_create(&tuning->plan, &tuning->point, &tuning->start.resources);
}

clc_status clc_tuning_search(struct clc_tuning *tuning)
{
    double seconds = tuning->start.measurement.timing.times.median / 1e9;
    /* A new worker, which sees the plan. */
    double given = tuning->worker_options.timeout;
    CLC_TRY(open_worker(tuning, given != 0 ? given : fmax(MIN_TIMEOUT, TIMEOUT_FACTOR * seconds),
                        fmax(MIN_BUILD_TIMEOUT, tuning->budget)));
    CLC_TRY(search(tuning));
    return confirm(tuning);
}

void clc_tuning_free(struct clc_tuning *tuning)
{
    clc_worker_close(tuning->worker);
    clc_results_file_close(&tuning->kept);
    clc_dictionary_free(&tuning->results);
    clc_plan_free(&tuning->plan);
    clc_launch_free(&tuning->view);
    clc_arena_free(&tuning->scratch);
    clc_arena_free(&tuning->arena);
}
