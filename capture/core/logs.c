/* Gives each thread its log. */
#include "capture/core/logs.h"

#include "base/text/human.h"
#include "capture/core/clock.h"
#include "capture/core/process.h"
#include "capture/core/stack.h"
#include "format/api/plan.h"
#include "format/stream/log_place.h"

#include <stdatomic.h>
#include <unistd.h>

enum {
    FUNCTION_LIMIT = CLC_FUNCTION_ID(CLC_DOMAIN_COUNT, 0),
    CALLS_BETWEEN_LOOKS = 64
};

static pthread_key_t exit_key;
static PER_PROCESS atomic_bool stopped;
static PER_PROCESS atomic_bool described[FUNCTION_LIMIT];

__attribute__((noinline, cold)) static void stop(clc_status cause)
{
    stopped = true;
    recorder_fail(cause);
}

/* After a failure, no thread's log takes another record, so that none refers to one that was lost.
 */
static void logs_check(clc_status status)
{
    if (clc_failed(status))
        stop(status);
}

static void close_log(void *ended)
{
    struct thread *thread = ended;
    logs_check(clc_log_close(thread->log));
    thread->log = NULL;
    clc_buffer_free(&thread->values);
}

static void end_thread(void *thread)
{
    stack_run(close_log, thread);
}

static void drop_parents_log(void)
{
    thread_state.log = NULL;
}
AT_MOMENT(MOMENT_IN_CHILD, 1, drop_parents_log)

__attribute__((constructor)) static void create_key(void)
{
    pthread_key_create(&exit_key, end_thread);
}

static struct clc_log *open_log(struct thread *thread)
{
    if (!recorder_writer())
        return NULL;
    pthread_setspecific(exit_key, thread);
    logs_check(clc_log_open(recorder_writer(), (uint32_t)gettid(), &thread->log));
    if (thread->log)
        clc_log_share_packing(thread->log, packer_take);
    return thread->log;
}

static inline struct clc_log *log_of(struct thread *thread)
{
    if (atomic_load_explicit(&stopped, memory_order_relaxed))
        return NULL;
    return thread->log ? thread->log : open_log(thread);
}

void recorder_write(enum clc_kind kind, const void *record)
{
    struct clc_log *log = log_of(this_thread());
    if (log)
        logs_check(clc_log_record(log, kind, clock_stamp(), record));
}

void recorder_spread(unsigned threads)
{
    struct clc_log *log = log_of(this_thread());
    if (log)
        logs_check(clc_log_spread(log, clock_stamp(), threads));
}

void (*recorder_command_observer)(const struct clc_command *command);

void recorder_command(const struct clc_command *command)
{
    bool is_kernel = command->kind == CLC_COMMAND_KERNEL;
    recorder_write(is_kernel ? CLC_RECORD_EXECUTION : CLC_RECORD_COMMAND, command);
    if (recorder_command_observer)
        recorder_command_observer(command);
}

static inline struct clc_log *log_for_values(struct thread *thread)
{
    if (thread->values.failed)
        stop(clc_no_memory());
    return log_of(thread);
}

__attribute__((noinline, cold)) static void stop_if_disk_is_full(void)
{
    if (stopped || !recorder_writer() || room_left() != ROOM_FOR_NOTHING ||
        atomic_exchange(&stopped, true))
        return;
    const char *why = clc_message("the disk has less than %s left, so no more calls are recorded",
                                  clc_human_size(room_kept() / 2).text);
    clc_writer_mark_incomplete(recorder_writer(), why);
    recorder_say("%s; the app runs on", why);
}

static inline void look_at_disk(uint64_t call)
{
    if (call % CALLS_BETWEEN_LOOKS == CALLS_BETWEEN_LOOKS - 1)
        stop_if_disk_is_full();
}

void logs_entry(struct thread *thread, uint64_t call, const struct clc_function *function)
{
    look_at_disk(call);
    /* Two threads may both describe it, which is better than one using it before it is written. */
    if (!described[function->id]) {
        recorder_write(CLC_RECORD_FUNCTION, function);
        described[function->id] = thread->log != NULL;
    }
    struct clc_log *log = log_for_values(thread);
    if (log)
        logs_check(clc_log_entry(log, clock_stamp(), call, (uint32_t)function->id,
                                 clc_buffer_bytes(&thread->values)));
}

void logs_return(struct thread *thread, uint64_t call, int64_t status)
{
    struct clc_log *log = log_for_values(thread);
    if (log)
        logs_check(
            clc_log_return(log, clock_stamp(), call, status, clc_buffer_bytes(&thread->values)));
}

_Static_assert((int)CLC_API_PLAN_MOST_BYTES <= (int)CLC_LOG_PLACE_SIZE,
               "a plan stores its values in a place");

uint8_t *logs_place_entry(struct thread *thread, uint64_t function)
{
    bool is_ready = described[function] && thread->log && !stopped;
    return USUALLY(is_ready) ? clc_log_place(thread->log, CLC_RECORD_ENTRY) : NULL;
}

uint8_t *logs_place_return(struct thread *thread)
{
    return USUALLY(thread->log && !stopped) ? clc_log_place(thread->log, CLC_RECORD_RETURN) : NULL;
}

void logs_placed(struct thread *thread, enum clc_kind kind, uint64_t call, int64_t detail,
                 size_t size)
{
    logs_check(clc_log_placed(thread->log, kind, clock_stamp(), call, detail, size));
    if (kind == CLC_RECORD_ENTRY)
        look_at_disk(call);
}

void recorder_overhead(uint64_t call, uint64_t start_ns, const char *what)
{
    recorder_write(CLC_RECORD_OVERHEAD,
                   &(struct clc_overhead){call, start_ns, recorder_now() - start_ns, what});
}
