#include "format/run/roster.h"

#include "base/process/environment.h"
#include "base/process/proc.h"
#include "format/store/hash.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each is equal on all nodes of a job. */
static const char *const job_variables[] = {
    "PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports",
    "PMI_JOBID",      "PALS_APID",
    "ALPS_APP_ID",    "FLUX_JOB_ID",
    "SLURM_STEP_ID",
};

/* The first of these that is set is what the user set to start capturing. */
static const char *const start_variables[] = {"CLCAPTURE_OUTPUT", "OPENCL_LAYERS",
                                              "OMP_TOOL_LIBRARIES", "LD_LIBRARY_PATH"};

/* Whether the process was started with the value that this one has. */
static bool started_with(int pid, const char *name)
{
    const char *value = getenv(name);
    struct clc_buffer entry = {0}, all = {0};
    clc_buffer_printf(&entry, "%c%s=%s%c", 0, name, value ? value : "", 0);
    clc_buffer_append(&all, "", 1);
    bool found = clc_proc_read(pid, "environ", &all) && !entry.failed &&
                 memmem(all.data, all.size, entry.data, entry.size);
    clc_buffer_free(&entry);
    clc_buffer_free(&all);
    return found;
}

static uint64_t hash_and_free(struct clc_buffer *text)
{
    uint64_t hash = text->failed ? (uint64_t)getpid() : clc_hash_bytes(text->data, text->size).low;
    clc_buffer_free(text);
    return hash;
}

/* A pid is used again, but not with the same start time in the same boot. */
static uint64_t name_process(int pid)
{
    struct clc_buffer text = {0};
    char host[HOST_NAME_MAX + 1] = "";
    (void)gethostname(host, sizeof(host) - 1);
    clc_buffer_printf(&text, "%s %d %llu ", host, pid,
                      (unsigned long long)clc_proc_start_time(pid));
    clc_proc_read(getpid(), "../sys/kernel/random/boot_id", &text);
    return hash_and_free(&text);
}

/* An interactive shell puts each command in a process group of its own, which ends the search
 * even where the shell itself was started with the variable. */
static int find_app(const char *rank_variable)
{
    const char *start = clc_environment_first_set(start_variables, CLC_COUNT(start_variables));
    int app = getpid();
    for (int parent = getppid(); start && parent > 1; parent = clc_proc_parent(app)) {
        if (getpgid(parent) != getpgrp() || !started_with(parent, start) ||
            (rank_variable && !started_with(parent, rank_variable)))
            break;
        app = parent;
    }
    return app;
}

static uint64_t name_job(const char *rank_variable)
{
    if (!clc_environment_first_set(job_variables, CLC_COUNT(job_variables))) {
        int starter = getppid();
        while (starter > 1 && started_with(starter, rank_variable))
            starter = clc_proc_parent(starter);
        return name_process(starter);
    }
    struct clc_buffer text = {0};
    const char *value = getenv("SLURM_JOB_ID");
    clc_buffer_printf(&text, "%s", value ? value : "");
    /* mpirun inside of Slurm starts its remote ranks as a step, but not its local ones. */
    size_t count = getenv("PMIX_NAMESPACE") ? 2 : CLC_COUNT(job_variables);
    for (size_t i = 0; i < count; i++) {
        value = getenv(job_variables[i]);
        clc_buffer_printf(&text, " %s", value ? value : "");
    }
    return hash_and_free(&text);
}

struct clc_identity clc_identify(bool launcher)
{
    struct clc_identity identity = {.rank = clc_environment_rank()};
    const char *variable = identity.rank ? clc_environment_rank_variable() : NULL;
    identity.app = name_process(launcher ? getpid() : find_app(variable));
    identity.job = variable ? name_job(variable) : identity.app;
    return identity;
}
