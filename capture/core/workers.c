#include "capture/core/workers.h"

#include "capture/core/recorder.h"

#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_WIDTH = 16,
    LINGER_NS = 200000
};

/* It has no lock, for which workers that wake together would go back to sleep. */
static PER_PROCESS struct {
    atomic_bool is_taken;
    unsigned started; /* for whoever has taken it */
    const struct errand *_Atomic errand;
    atomic_int wanted;
    atomic_uint serial;
    atomic_uint inside; /* workers that may be looking at the errand */
} pool;

static void await_change(atomic_uint *word, unsigned old, bool lingers)
{
    for (uint64_t end = recorder_now() + LINGER_NS;
         lingers && *word == old && recorder_now() < end;)
        sched_yield();
    while (*word == old)
        syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, old, NULL);
}

static void wake(atomic_uint *word, unsigned count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count);
}

static void *run_worker(void *unused)
{
    for (;;) {
        unsigned serial = pool.serial;
        pool.inside++;
        const struct errand *errand = pool.errand;
        bool helps = errand && pool.wanted-- > 0, lingers = helps && errand->is_urgent;
        if (helps)
            errand->work(errand->argument);
        if (--pool.inside == 0)
            wake(&pool.inside, 1);
        await_change(&pool.serial, serial, lingers);
    }
    return unused;
}

unsigned workers_width(void)
{
    static PER_PROCESS atomic_uint width;
    cpu_set_t cores;
    if (!width)
        width =
            sched_getaffinity(0, sizeof cores, &cores) == 0 ? MIN(CPU_COUNT(&cores), MAX_WIDTH) : 2;
    return width;
}

void workers_run(const struct errand *errand)
{
    /* A second caller works alone, as the cores are busy already. */
    if (!errand->helpers || atomic_exchange(&pool.is_taken, true)) {
        errand->work(errand->argument);
        return;
    }
    unsigned helpers = (unsigned)MIN(errand->helpers, workers_width() - 1);
    pool.wanted = (int)helpers;
    pool.errand = errand;
    pool.serial++;
    wake(&pool.serial, helpers);
    for (; pool.started < workers_width() - 1; pool.started++)
        recorder_spawn("clc-save", run_worker, NULL);
    errand->work(errand->argument);
    pool.errand = NULL;
    for (unsigned inside; (inside = pool.inside);)
        await_change(&pool.inside, inside, errand->is_urgent);
    pool.is_taken = false;
}
