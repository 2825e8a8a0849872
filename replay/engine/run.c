/* Runs a job's kernel, under the worker's clock. */
#include "replay/engine/job_state.h"
#include "replay/worker/worker.h"

#include "base/process/listener.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int clc_mute(void)
{
    (void)fflush(stdout);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0)
        return -1;
    int saved = dup(STDOUT_FILENO);
    if (saved >= 0)
        (void)dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
    return saved;
}

void clc_unmute(int saved)
{
    (void)fflush(stdout);
    if (saved < 0)
        return;
    (void)dup2(saved, STDOUT_FILENO);
    close(saved);
}

/* The same kernel found memory there in the app. */
static clc_status explain_fault(const struct clc_job *job, clc_status status)
{
    const struct clc_launch_view *view = job->view;
    if (status.code != CLC_NOT_FOUND || !job->context->backend->granule ||
        clc_overrides_change_launch(&job->overrides) ||
        !(view->has_outputs || (view->finished && view->execution.status == 0)))
        return status;
    clc_worker_excuse_loss();
    if (clc_job_lost_addresses(job))
        return clc_fail(CLC_UNSUPPORTED, "%s, but %s", status.message, clc_job_caveat(job));
    return clc_fail(CLC_UNSUPPORTED, "it touches " CLC_UNSAVED_MEMORY "%s%s",
                    view->caveat ? "; " : "", view->caveat ? view->caveat : "");
}

clc_status clc_job_run(struct clc_job *job, uint64_t *ns)
{
    for (size_t i = 0; i < job->view->memory_count; i++)
        job->residents[i]->scanned = job->residents[i]->blank = false;
    if (job->view->launch.stateful)
        CLC_TRY(clc_history_note_run(job));
    CLC_TRY(clc_job_pass_shared(job, true));
    int saved = job->silent ? clc_mute() : -1;
    const struct clc_context *context = job->context;
    struct clc_launch launch = clc_job_launch(job);
    struct clc_listener listener = {0};
    uint64_t recorded_ns = 0;
    (void)clc_launch_duration(job->view, &recorded_ns);
    clc_listen(&listener, context->target->driver_code);
    clc_worker_running_kernel(recorded_ns);
    clc_status status = context->backend->run(context->handle, job->kernel, &launch, ns);
    clc_stop_listening(&listener);
    clc_buffer_free(&job->printed);
    job->printed = listener.text;
    clc_unmute(saved);
    clc_worker_doing("reading the results");
    CLC_TRY(explain_fault(job, status));
    return clc_job_pass_shared(job, false);
}
