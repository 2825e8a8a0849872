#include "replay/workbench/hot.h"

#if defined(CLC_HAVE_STACKS) && (defined(__x86_64__) || defined(__aarch64__))

#include "base/dictionary.h"
#include "base/monotonic.h"
#include "base/text/words.h"
#include "format/symbols/symbols.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#define MOST_SAMPLES 1024
#define LEAST_SAMPLES 10
#define GRACE_SECONDS 2 /* to get those on a busy machine */
#define PERIOD_US 1000

static _Atomic uintptr_t addresses[MOST_SAMPLES];
static atomic_size_t taken;
static atomic_bool running;

static void take_sample(int number, siginfo_t *info, void *context)
{
    const mcontext_t *registers = &((const ucontext_t *)context)->uc_mcontext;
    size_t at = running ? taken++ : MOST_SAMPLES;
    (void)number, (void)info;
    if (at >= MOST_SAMPLES)
        return;
#ifdef __x86_64__
    addresses[at] = (uintptr_t)registers->gregs[REG_RIP];
#else
    addresses[at] = registers->pc;
#endif
}

/* PoCL compiles now, and its LLVM complains of its own debug information. */
static clc_status warm_up(struct clc_job *job)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC), saved = dup(STDERR_FILENO);
    bool muted = nowhere >= 0 && saved >= 0 && dup2(nowhere, STDERR_FILENO) >= 0;
    clc_status status = clc_job_rerun(job, NULL);
    if (muted)
        dup2(saved, STDERR_FILENO);
    if (nowhere >= 0)
        close(nowhere);
    if (saved >= 0)
        close(saved);
    return status;
}

/* The timer counts processor time, and signals the thread that is using it. The handler stays,
 * since a signal may be on its way. */
static clc_status sample(struct clc_job *job, double seconds)
{
    struct sigaction action = {.sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART};
    CLC_TRY(warm_up(job));
    taken = 0;
    if (sigaction(SIGPROF, &action, NULL) != 0 ||
        setitimer(ITIMER_PROF, &(struct itimerval){{0, PERIOD_US}, {0, PERIOD_US}}, NULL) != 0)
        return clc_fail_errno("cannot take samples");
    clc_status status = clc_ok();
    for (double end = clc_now_seconds() + seconds;
         !clc_failed(status) && taken < MOST_SAMPLES &&
         clc_now_seconds() < end + (taken < LEAST_SAMPLES ? GRACE_SECONDS : 0);) {
        CLC_TRY_CLEANUP(clc_job_restore(job));
        running = true;
        status = clc_job_run(job, &(uint64_t){0});
        running = false;
    }
cleanup:
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return status;
}

static void count(struct clc_dictionary *tally, const char *name)
{
    struct clc_hot_spot *spot = clc_dictionary_add(tally, name, strlen(name));
    if (spot && spot->share++ == 0)
        snprintf(spot->name, sizeof spot->name, "%s", name);
}

static int by_samples(const void *left, const void *right)
{
    const struct clc_hot_spot *a = left, *b = right;
    return (a->share < b->share) - (a->share > b->share);
}

static void keep_hottest(struct clc_dictionary *tally, uint64_t samples,
                         struct clc_hot_spot spots[CLC_HOT_SPOTS])
{
    clc_dictionary_sort(tally, by_samples);
    for (size_t i = 0; i < tally->count && i < CLC_HOT_SPOTS; i++) {
        spots[i] = *(struct clc_hot_spot *)clc_dictionary_at(tally, i);
        spots[i].share /= (double)samples;
    }
    clc_dictionary_free(tally);
}

struct resolver {
    Dwfl *session;
    struct clc_dictionary modules, functions, lines;
    struct clc_arena arena;
    uint64_t *lost; /* samples in a kernel that lost its lines to inlining */
};

/* A kernel and a built-in function as a source has them, and not as PoCL does. */
static const char *plain_name(const char *name)
{
    static const char kernel[] = "_pocl_kernel_";
    char *rest;
    if (clc_starts_with(name, kernel)) {
        const char *start = name + strlen(kernel), *end = strstr(start, "_workgroup");
        return end ? clc_message("%.*s", (int)(end - start), start) : start;
    }
    unsigned long length = strncmp(name, "_Z", 2) == 0 ? strtoul(name + 2, &rest, 10) : 0;
    if (!length || length > strlen(rest))
        return name;
    name = clc_message("%.*s", (int)length, rest);
    return strncmp(name, "_cl_", 4) == 0 ? name + 4 : name;
}

static void resolve(struct resolver *resolver, uintptr_t address)
{
    struct clc_frame frames[MAX_INLINE_DEPTH];
    Dwfl_Module *handle = dw.dwfl_addrmodule(resolver->session, address);
    struct module *module =
        handle ? clc_dictionary_add(&resolver->modules, (const void *)&handle, sizeof handle)
               : NULL;
    if (module && !module->handle) {
        const char *path = dw.dwfl_module_info(handle, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
        *module = (struct module){.handle = handle, .path = (char *)(path ? path : "")};
        /* The lines of the runtime and of the C library would not help with a kernel. */
        module->role = strncmp(basename(module->path), "lib", 3) ? MODULE_OTHER : MODULE_SYSTEM;
    }
    symbols_resolve(module, address, &resolver->arena, frames);
    count(&resolver->functions, *frames->function ? plain_name(frames->function)
                                : module          ? clc_message("(in %s)", basename(module->path))
                                                  : "(generated code without symbols)");
    *resolver->lost += !frames->line && strstr(frames->function, "_workgroup");
    /* PoCL gives a source that has no name one of its own. */
    const char *file = basename(frames->file);
    if (frames->line)
        count(&resolver->lines,
              clc_message("%s:%u", strncmp(file, "tempfile", 8) ? file : "source", frames->line));
}

static clc_status resolve_all(struct clc_hot_spots *spots, uint64_t *lost)
{
    const Dwfl_Callbacks callbacks = {.find_elf = dw.dwfl_linux_proc_find_elf,
                                      .find_debuginfo = dw.dwfl_build_id_find_debuginfo};
    struct resolver resolver = {.session = dw.dwfl_begin(&callbacks),
                                .modules.value_size = sizeof(struct module),
                                .functions.value_size = sizeof(struct clc_hot_spot),
                                .lines.value_size = sizeof(struct clc_hot_spot),
                                .lost = lost};
    if (!resolver.session)
        return clc_no_memory();
    dw.dwfl_linux_proc_report(resolver.session, getpid());
    dw.dwfl_report_end(resolver.session, NULL, NULL);
    for (size_t i = 0; i < spots->samples; i++)
        resolve(&resolver, addresses[i]);
    keep_hottest(&resolver.functions, spots->samples, spots->functions);
    keep_hottest(&resolver.lines, spots->samples, spots->lines);
    for (size_t i = 0; i < resolver.modules.count; i++)
        clc_address_map_free(&((struct module *)clc_dictionary_at(&resolver.modules, i))->symbols);
    clc_dictionary_free(&resolver.modules);
    clc_arena_free(&resolver.arena);
    dw.dwfl_end(resolver.session);
    return clc_ok();
}

static clc_status find_with(struct clc_session *session, struct clc_job *job, const char *options,
                            double seconds, struct clc_hot_spots *spots, uint64_t *lost)
{
    struct clc_overrides overrides = *clc_job_overrides(job);
    struct clc_arena arena = {0};
    struct clc_job *rebuilt = NULL;
    const char *added = overrides.program.extra_options;
    overrides.program.extra_options =
        clc_arena_printf(&arena, "%s %s", added ? added : "", options);
    /* A program that came as a binary still has functions. */
    clc_ignore(clc_job_prepare(session, clc_job_view(job), &overrides, &rebuilt));
    clc_status status = sample(rebuilt ? rebuilt : job, seconds);
    spots->samples = taken < MOST_SAMPLES ? taken : MOST_SAMPLES;
    if (spots->samples < LEAST_SAMPLES)
        spots->absent = "too few were taken; give a larger --budget";
    else if (!clc_failed(status))
        status = resolve_all(spots, lost);
    clc_job_free(rebuilt);
    clc_arena_free(&arena);
    return status;
}

clc_status clc_find_hot_spots(struct clc_session *session, struct clc_job *job, double seconds,
                              struct clc_hot_spots *spots)
{
    struct clc_hot_spots plain = {0};
    uint64_t lost = 0;
    *spots = plain;
    if (!dw.dwfl_begin && clc_failed(libdw_load(&dw))) {
        dw.dwfl_begin = NULL;
        spots->absent = "they need libdw: install libdw1";
        return clc_ok();
    }
    CLC_TRY(find_with(session, job, "-g", seconds, spots, &lost));
    if ((double)lost <= spots->lines->share * (double)spots->samples)
        return clc_ok();
    CLC_TRY(find_with(session, job, "-g -cl-opt-disable", seconds, &plain, &lost));
    if ((spots->lines_unoptimized = plain.lines->share > 0))
        memcpy(spots->lines, plain.lines, sizeof plain.lines);
    return clc_ok();
}

#else

clc_status clc_find_hot_spots(struct clc_session *session, struct clc_job *job, double seconds,
                              struct clc_hot_spots *spots)
{
    (void)session, (void)job, (void)seconds;
    *spots = (struct clc_hot_spots){.absent = "this build has none; it needs libdw-dev"};
    return clc_ok();
}

#endif
