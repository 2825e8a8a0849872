/* Decides which checks a changed launch gets, and carries them past a crash of the original. */
#include "replay/workbench/check.h"
#include "replay/workbench/rig.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Five copies on the host, and two on a device that may share its memory. */
#define MEMORY_SHARE 8

static struct notes *notes;

/* A stray write that the original makes too is for --check to report. */
static clc_status check_bounds(struct rig *rig)
{
    struct clc_buffer findings = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_check_bounds(rig->edit, &findings));
    size_t size = findings.size;
    if (size) {
        notes->at_risk = &notes->unjunked;
        CLC_TRY_CLEANUP(clc_check_bounds(rig->original, &findings));
        notes->at_risk = NULL;
    }
    if (size && findings.size == size)
        status = clc_rig_conclude(rig, CLC_VERDICT_DIFFERS,
                                  clc_finding_text((const void *)findings.data, rig->edit->view));
cleanup:
    clc_buffer_free(&findings);
    return status;
}

/* Memory at its recorded addresses has no guard zones, but what lies around it serves as one. */
static clc_status check_surroundings(struct rig *rig)
{
    bool inside[2] = {true, true};
    struct clc_job *jobs[] = {rig->edit, rig->original};
    for (size_t i = 0; i < 2 && (!i || !inside[0]); i++) {
        CLC_TRY(clc_job_surround(jobs[i]));
        CLC_TRY(clc_job_rerun(jobs[i], NULL));
        CLC_TRY(clc_job_stayed_inside(jobs[i], &inside[i]));
    }
    if (inside[0] || !inside[1])
        return clc_ok();
    return clc_rig_conclude(rig, CLC_VERDICT_DIFFERS,
                            "out-of-bounds write: outside the allocations that it reaches");
}

static clc_status check_all(struct rig *rig, unsigned wanted)
{
    bool guarded = rig->edit->overrides.guard_bytes, placed = rig->edit->context->backend->granule;
    clc_job_silence(rig->original);
    clc_job_silence(rig->edit);
    if (wanted & CLC_CHECKED_BOUNDS && (guarded || rig->edit->overrides.own_count))
        CLC_TRY(check_bounds(rig));
    if (wanted & CLC_CHECKED_BOUNDS && !guarded && placed)
        CLC_TRY(check_surroundings(rig));
    rig->checks |= guarded || placed ? wanted & CLC_CHECKED_BOUNDS : 0;
    if (rig->verdict->kind == CLC_VERDICT_MATCH)
        CLC_TRY(clc_check_junk(rig));
    if (wanted & CLC_CHECKED_PERTURBED && rig->verdict->kind == CLC_VERDICT_MATCH)
        CLC_TRY(clc_check_perturbed(rig));
    return clc_ok();
}

static clc_status open_notes(void)
{
    void *shared = notes ? notes
                         : mmap(NULL, sizeof *notes, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return clc_no_memory();
    notes = shared;
    return clc_ok();
}

static void turn_notes_to(const struct clc_job *job)
{
    const struct clc_target *target = clc_job_target(job);
    const char *text =
        clc_message("%u %llu %s %s", clc_reader_info(clc_job_reader(job))->number,
                    (unsigned long long)job->view->launch.id, target->name, target->driver);
    struct clc_hash subject = clc_hash_bytes(text, strlen(text));
    if (!clc_hash_equal(subject, notes->subject))
        *notes = (struct notes){.subject = subject, .caller = notes->caller};
}

clc_status clc_run_cleaned(struct clc_job *job, uint64_t usual_ns, bool *ran)
{
    CLC_TRY(open_notes());
    turn_notes_to(job);
    if ((*ran = notes->cleaned == OPEN))
        CLC_TRY(clc_rig_risk(&(struct rig){.notes = notes, .usual_ns = usual_ns}, job,
                             &notes->cleaned));
    notes->at_risk = NULL;
    return clc_ok();
}

static bool fits_in_memory(const struct clc_launch_view *view)
{
    uint64_t most = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize() / MEMORY_SHARE;
    for (size_t i = 0; i < view->memory_count; i++)
        if (view->memory[i].allocation.size > most)
            return false;
    return true;
}

clc_status clc_confirm_match(struct clc_session *session, struct clc_job *job,
                             struct clc_comparer *comparer, unsigned wanted,
                             struct clc_verdict *verdict)
{
    struct rig rig = {.comparer = comparer, .verdict = verdict};
    CLC_TRY(open_notes());
    turn_notes_to(job);
    rig.notes = notes;
    if (job->view->operand_count > MAX_TARGETS - 2)
        return clc_rig_give_up(&rig, "skips work",
                               clc_message("it has over %d arguments", MAX_TARGETS - 2));
    if (!fits_in_memory(job->view))
        return clc_rig_give_up(
            &rig, "skips work",
            clc_message("an allocation takes over 1/%d of this machine's memory", MEMORY_SHARE));
    if (notes->unjunked == FATAL)
        return clc_rig_give_up(&rig, "skips work", "the original does not run on this device");
    struct clc_overrides edited = job->overrides;
    edited.guard_bytes =
        edited.guard_bytes ? edited.guard_bytes : clc_harmless_guard_bytes(job->view);
    struct clc_overrides recorded = {.guard_bytes = edited.guard_bytes};
    clc_status status = clc_job_prepare(session, job->view, &recorded, &rig.original);
    if (clc_failed(status))
        return clc_rig_give_up(&rig, "skips work",
                               clc_message("for the original, %s", status.message));
    CLC_TRY_CLEANUP(clc_job_prepare(session, job->view, &edited, &rig.edit));
    status = check_all(&rig, wanted);
    verdict->checks = rig.checks;
cleanup:
    clc_job_free(rig.edit);
    clc_job_free(rig.original);
    clc_buffer_free(&rig.spans);
    clc_types_free(&rig.types);
    return status;
}

clc_status clc_question_verdict(struct clc_session *session, struct clc_job *job,
                                struct clc_comparer *comparer, unsigned wanted,
                                struct clc_verdict *verdict)
{
    CLC_TRY(clc_job_repeat(job, job, verdict));
    if (!clc_overrides_change_launch(&job->overrides))
        return clc_ok();
    if (verdict->kind == CLC_VERDICT_MATCH)
        return clc_confirm_match(session, job, comparer, wanted, verdict);
    struct clc_buffer findings = {0};
    if (wanted & CLC_CHECKED_BOUNDS && verdict->kind == CLC_VERDICT_DIFFERS && !verdict->reason &&
        !clc_failed(clc_check_guards(job, &findings)) && findings.size)
        verdict->reason = clc_finding_text((const void *)findings.data, job->view);
    clc_buffer_free(&findings);
    return clc_ok();
}

clc_status clc_junk_call(struct clc_worker *worker, struct clc_bytes request,
                         struct clc_bytes *reply, enum clc_fate *fate)
{
    *fate = CLC_FATE_ANSWERED;
    CLC_TRY(open_notes());
    notes->caller = getpid();
    for (;; clc_worker_restart(worker)) {
        notes->at_risk = NULL;
        notes->edit_at_risk = NULL;
        clc_status status = clc_worker_call(worker, request, reply, fate);
        if (notes->edit_at_risk && *fate != CLC_FATE_ANSWERED)
            return clc_fail(status.code, "%s, it %s", notes->edit_at_risk, status.message);
        if (!notes->at_risk)
            return status;
        *notes->at_risk = FATAL;
    }
}
