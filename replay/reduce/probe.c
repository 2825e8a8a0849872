#include "replay/reduce/probe.h"

#include "analysis/compare/lines.h"
#include "base/file.h"
#include "format/capture.h"
#include "replay/workbench/check.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* Seconds for the repeated runs that show a result to vary. */
#define REPEAT_SECONDS 0.5

struct errand {
    struct clc_probe *probe;
    unsigned device;
    const char *path; /* NULL: only work out the inputs of the recorded launch */
    bool repeat;
};

/* The reply is the size of what it printed, the findings, and that text. */
static clc_status run_job(const struct errand *errand, struct clc_job *job,
                          struct clc_buffer *reply)
{
    struct clc_probe *probe = errand->probe;
    CLC_TRY(clc_job_restore(job));
    uint64_t ns, runs;
    if (errand->path)
        CLC_TRY(clc_job_run(job, &ns));
    CLC_TRY(clc_mirror_take(&probe->after[errand->device], job));
    struct clc_bytes printed = clc_job_printed(job);
    struct clc_buffer text = {0};
    clc_buffer_append(&text, printed.data, printed.size);
    clc_buffer_append(reply, &text.size, sizeof text.size);
    struct clc_check_options check = {
        .runs = !errand->repeat, .budget = REPEAT_SECONDS, .comparer = probe->options.comparer};
    clc_status status = clc_buffer_status(&text);
    if (errand->path && probe->options.check && !clc_failed(status))
        status = clc_check(job, &check, reply, &runs);
    clc_buffer_append(reply, text.data, text.size);
    clc_buffer_free(&text);
    return status;
}

/* The worker ends after this, so it frees nothing: a kernel may have damaged its heap. */
static clc_status run_errand(void *context, struct clc_bytes request, struct clc_buffer *reply)
{
    (void)request;
    const struct errand *errand = context;
    const struct clc_probe *probe = errand->probe;
    /* Most specimens are expected not to build, or to crash. */
    if (!freopen("/dev/null", "w", stderr) || !freopen("/dev/null", "w", stdout))
        return clc_fail_errno("cannot open /dev/null");
    struct clc_reader *reader = probe->specimen->reader;
    struct clc_capture *capture;
    if (errand->path) {
        CLC_TRY(clc_capture_open(errand->path, &capture));
        CLC_TRY(clc_capture_process(capture, clc_reader_info(reader)->number, &reader));
    }
    struct clc_launch_view view = {0};
    CLC_TRY(clc_launch_load(reader, probe->specimen->view->launch.id, &view));
    struct clc_session_options options = probe->options.session;
    options.device = probe->options.devices[errand->device];
    char cache[PATH_MAX];
    snprintf(cache, sizeof cache, "%s/cache%u", probe->options.scratch, (unsigned)errand->device);
    options.cache = cache;
    struct clc_session *session;
    CLC_TRY(clc_session_open(reader, &options, &session));
    struct clc_overrides guards = {.guard_bytes = probe->options.check ? CLC_GUARD_BYTES : 0};
    struct clc_job *job;
    CLC_TRY(clc_job_prepare(session, &view, &guards, &job));
    return run_job(errand, job, reply);
}

static clc_status send_worker(struct errand *errand, struct clc_buffer *answer,
                              struct clc_failure *failure)
{
    struct clc_worker_options options = errand->probe->options.worker;
    options.handle = run_errand;
    options.context = errand;
    struct clc_worker *worker;
    CLC_TRY(clc_worker_open(&options, &worker));
    struct clc_bytes reply;
    enum clc_fate fate;
    clc_status status = clc_worker_call(worker, (struct clc_bytes){0}, &reply, &fate);
    *failure = (struct clc_failure){.device = errand->device};
    snprintf(failure->text, sizeof failure->text, "%s", status.message);
    clc_buffer_append(answer, reply.data, reply.size);
    clc_worker_close(worker);
    if (fate == CLC_FATE_ANSWERED)
        return clc_failed(status) ? clc_fail(CLC_RUNTIME, "%s", failure->text)
                                  : clc_buffer_status(answer);
    failure->kind = fate == CLC_FATE_CRASHED ? CLC_FAILURE_CRASH : CLC_FAILURE_HANG;
    /* The words name the signal or the time limit, and the step. */
    failure->variety = clc_hash_bytes(failure->text, strlen(failure->text)).low;
    return clc_ok();
}

bool clc_failure_same(const struct clc_failure *a, const struct clc_failure *b)
{
    return a->kind == b->kind && a->device == b->device && a->variety == b->variety &&
           a->argument == b->argument && a->offset == b->offset;
}

static void offer(const struct clc_failure *seen, const struct clc_failure *wanted,
                  struct clc_failure *failure)
{
    if (!failure->kind || (wanted && clc_failure_same(seen, wanted)))
        *failure = *seen;
}

static clc_status run_on(struct errand *errand, struct clc_buffer *printed,
                         const struct clc_failure *wanted, struct clc_failure *failure)
{
    struct clc_buffer answer = {0};
    struct clc_failure seen = {0};
    clc_status status;
    CLC_TRY_CLEANUP(send_worker(errand, &answer, &seen));
    if (errand->device == 0)
        errand->probe->finished = !seen.kind;
    if (seen.kind) {
        *failure = seen;
        goto cleanup;
    }
    size_t text_size = *(const size_t *)(void *)answer.data;
    const uint8_t *text = answer.data + answer.size - text_size;
    clc_buffer_append(printed, text, text_size);
    for (const struct clc_finding *finding = (void *)(answer.data + sizeof text_size);
         (const uint8_t *)finding < text; finding++) {
        bool by_chance = finding->kind == CLC_FINDING_UNSTABLE;
        seen = (struct clc_failure){CLC_FAILURE_FINDING,
                                    errand->device,
                                    finding->kind,
                                    finding->argument,
                                    by_chance ? 0 : finding->offset,
                                    .by_chance = by_chance};
        snprintf(seen.text, sizeof seen.text, "%s",
                 clc_finding_text(finding, errand->probe->specimen->view));
        offer(&seen, wanted, failure);
    }
    status = clc_buffer_status(printed);
cleanup:
    clc_buffer_free(&answer);
    return status;
}

static clc_status compare_devices(struct clc_probe *probe, struct clc_bytes printed,
                                  const struct clc_failure *wanted, struct clc_failure *failure)
{
    struct clc_differences differences = {0};
    clc_status status = clc_mirror_compare(&probe->after[0], probe->specimen->reader,
                                           clc_mirror_source(&probe->after[1]),
                                           probe->options.comparer, &differences);
    struct clc_failure seen = {.kind = CLC_FAILURE_DISAGREEMENT};
    for (size_t i = 0; i < differences.count; i++) {
        const struct clc_difference *difference = &differences.items[i];
        seen.argument = difference->argument;
        seen.offset = (int64_t)difference->samples[0].offset;
        snprintf(seen.text, sizeof seen.text, "the devices disagree on %s, first at index %" PRId64,
                 difference->name, difference->samples[0].index);
        offer(&seen, wanted, failure);
    }
    clc_differences_free(&differences);
    CLC_TRY(status);
    struct clc_line_difference lines;
    CLC_TRY(clc_compare_lines((struct clc_bytes[]){clc_buffer_bytes(&probe->printed), printed},
                              &lines));
    if (lines.count[0] || lines.count[1])
        offer(&(struct clc_failure){CLC_FAILURE_DISAGREEMENT, .variety = 1,
                                    .text = "the devices print different text"},
              wanted, failure);
    return clc_ok();
}

clc_status clc_probe_run(struct clc_probe *probe, const struct clc_failure *wanted,
                         struct clc_failure *failure)
{
    *failure = (struct clc_failure){0};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/trial", probe->options.scratch);
    struct clc_buffer printed = {0};
    clc_buffer_clear(&probe->printed);
    struct clc_mirror *after = probe->specimen->after;
    probe->specimen->after = NULL;
    clc_status status = clc_specimen_write(probe->specimen, path, NULL);
    probe->specimen->after = after;
    CLC_TRY_CLEANUP(status);
    struct errand errand = {probe, 0, path, !wanted || wanted->by_chance};
    CLC_TRY_CLEANUP(run_on(&errand, &probe->printed, wanted, failure));
    if (!probe->finished || !probe->options.devices[1])
        goto cleanup;
    errand.device = 1;
    CLC_TRY_CLEANUP(run_on(&errand, &printed, wanted, failure));
    if (failure->kind != CLC_FAILURE_CRASH && failure->kind != CLC_FAILURE_HANG)
        status = compare_devices(probe, clc_buffer_bytes(&printed), wanted, failure);
cleanup:
    clc_buffer_free(&printed);
    (void)clc_remove_tree(AT_FDCWD, path);
    return status;
}

static clc_status recompute_inputs(struct clc_probe *probe)
{
    struct clc_buffer answer = {0};
    struct clc_failure failure;
    clc_status status = send_worker(&(struct errand){.probe = probe}, &answer, &failure);
    clc_buffer_free(&answer);
    CLC_TRY(status);
    if (failure.kind)
        return clc_fail(CLC_RUNTIME, "its inputs cannot be recomputed: %s", failure.text);
    clc_mirror_copy(&probe->specimen->before, &probe->after[0]);
    return clc_ok();
}

clc_status clc_probe_open(struct clc_probe *probe, const struct clc_probe_options *options,
                          struct clc_specimen *specimen)
{
    struct clc_launch_view *view = specimen->view;
    probe->options = *options;
    probe->specimen = specimen;
    struct clc_prospect prospect = clc_launch_prospect(specimen->reader, view);
    if (prospect.reason)
        return clc_fail(CLC_UNSUPPORTED, "it cannot be replayed: %s", prospect.reason);
    CLC_TRY(clc_mirror_open(&specimen->before, view, false));
    for (size_t i = 0; i < (options->devices[1] ? 2 : 1); i++)
        CLC_TRY(clc_mirror_open(&probe->after[i], view, true));
    if (prospect.recomputed)
        return recompute_inputs(probe);
    for (size_t i = 0; i < view->memory_count; i++)
        CLC_TRY(clc_reader_content(specimen->reader, &view->memory[i].before.content, 0,
                                   clc_mirror_size(&specimen->before, i),
                                   specimen->before.bytes[i]));
    return clc_ok();
}

void clc_probe_close(struct clc_probe *probe)
{
    if (probe->specimen)
        clc_mirror_close(&probe->specimen->before);
    clc_mirror_close(&probe->after[0]);
    clc_mirror_close(&probe->after[1]);
    clc_buffer_free(&probe->printed);
}
