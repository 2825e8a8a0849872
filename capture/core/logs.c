/* Gives each thread its log. */
#include "base/text/human.h"
#include "capture/core/clock.h"
#include "capture/core/process.h"
#include "capture/core/stack.h"

#include <stdatomic.h>

#include <unistd.h>

enum {
    FUNCTION_LIMIT = CLC_FUNCTION_ID(CLC_DOMAIN_COUNT, 0),
    CALLS_BETWEEN_LOOKS = 64
};

struct thread {
    struct clc_log *log;
    struct clc_buffer values;
};

static _Thread_local struct thread thread;
static pthread_key_t exit_key;
static PER_PROCESS atomic_bool stopped;
static PER_PROCESS atomic_bool described[FUNCTION_LIMIT];

/* After this, no thread's log takes another record, so that none refers to one that was lost. */
static void logs_stop(clc_status cause)
{
    stopped = true;
    recorder_fail(cause);
}

static inline void check(clc_status status)
{
    if (clc_failed(status))
        logs_stop(status);
}

static void close_log(void *unused)
{
    (void)unused;
    check(clc_log_close(thread.log));
    thread.log = NULL;
    clc_buffer_free(&thread.values);
}

static void end_thread(void *unused)
{
    stack_run(close_log, unused);
}

static void drop_parents_log(void)
{
    thread.log = NULL;
}
AT_MOMENT(MOMENT_IN_CHILD, 1, drop_parents_log)

__attribute__((constructor)) static void create_key(void)
{
    pthread_key_create(&exit_key, end_thread);
}

static inline struct clc_log *log_of(struct thread *own)
{
    if (atomic_load_explicit(&stopped, memory_order_relaxed))
        return NULL;
    if (!own->log && recorder_writer()) {

        pthread_setspecific(exit_key, own);
        check(clc_log_open(recorder_writer(), (uint32_t)gettid(), &own->log));
    }
    return own->log;
}

void recorder_write(enum clc_kind kind, const void *record)
{
    struct clc_log *log = log_of(THREAD_OWN(thread));
    if (log)
        check(clc_log_record(log, kind, clock_stamp(), record));
}

void recorder_spread(unsigned threads)
{
    struct clc_log *log = log_of(THREAD_OWN(thread));
    if (log)
        check(clc_log_spread(log, clock_stamp(), threads));
}

void (*recorder_command_observer)(const struct clc_command *command);

void recorder_command(const struct clc_command *command)
{
    bool is_kernel = command->kind == CLC_COMMAND_KERNEL;
    recorder_write(is_kernel ? CLC_RECORD_EXECUTION : CLC_RECORD_COMMAND, command);
    if (recorder_command_observer)
        recorder_command_observer(command);
}

struct clc_buffer *recorder_values(void)
{
    clc_buffer_clear(&thread.values);
    return &thread.values;
}

static inline struct clc_log *log_for_values(struct thread *own)
{
    if (own->values.failed)
        logs_stop(clc_no_memory());
    return log_of(own);
}

static void stop_if_disk_is_full(void)
{
    if (stopped || !recorder_writer() || room_left() != ROOM_FOR_NOTHING ||
        atomic_exchange(&stopped, true))
        return;
    const char *why = clc_message("the disk has less than %s left, so no more calls are recorded",
                                  clc_human_size(room_kept() / 2).text);
    clc_writer_mark_incomplete(recorder_writer(), why);
    recorder_say("%s; the app runs on", why);
}

void recorder_entry(uint64_t call, const struct clc_function *function)
{
    struct thread *own = THREAD_OWN(thread);
    if (call % CALLS_BETWEEN_LOOKS == CALLS_BETWEEN_LOOKS - 1)
        stop_if_disk_is_full();
    atomic_bool *known = &described[function->id];
    /* Two threads may both describe it, which is better than one using it before it is written. */
    if (!atomic_load_explicit(known, memory_order_acquire)) {
        recorder_write(CLC_RECORD_FUNCTION, function);
        atomic_store(known, own->log != NULL);
    }
    struct clc_log *log = log_for_values(own);
    if (log)
        check(clc_log_entry(log, clock_stamp(), call, (uint32_t)function->id,
                            clc_buffer_bytes(&own->values)));
}

void recorder_return(uint64_t call, int64_t status)
{
    struct thread *own = THREAD_OWN(thread);
    struct clc_log *log = log_for_values(own);
    if (log)
        check(clc_log_return(log, clock_stamp(), call, status, clc_buffer_bytes(&own->values)));
}

void recorder_overhead(uint64_t call, uint64_t start_ns, const char *what)
{
    recorder_write(CLC_RECORD_OVERHEAD,
                   &(struct clc_overhead){call, start_ns, recorder_now() - start_ns, what});
}
