/* The life of this process's stream: settings, start, pause, limits, fork and exit. */
#include "base/monotonic.h"
#include "base/text/human.h"
#include "capture/core/process.h"
#include "capture/core/stack.h"
#include "format/directory.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

enum state {
    IDLE,
    RECORDING,
    OFF
};

static struct clc_settings settings;
static pthread_once_t settings_once = PTHREAD_ONCE_INIT;
static atomic_bool settings_read;
static bool settings_bad;
static PER_PROCESS pthread_mutex_t start_lock;
static _Atomic enum state state;
static struct clc_writer *writer;
static char path[PATH_MAX];
static uint64_t start_ns;
static PER_PROCESS _Atomic uint64_t default_max_size;
static atomic_int paused;
static PER_PROCESS const char *_Atomic refusal, *_Atomic ended_saving;

/* The latest pauses and resumes: the time, whose lowest bit says whether it was paused until then.
 */
static _Atomic uint64_t changes[1024], change_count;

static void note_change(void)
{
    changes[change_count++ % CLC_COUNT(changes)] = (recorder_now() & ~(uint64_t)1) | (paused != 0);
}

static void toggle_pause(int signal)
{
    (void)signal;
    note_change();
    atomic_fetch_xor(&paused, 1);
}

void recorder_reclaim_signal(void)
{
    if (RARELY(settings.toggle_signal))
        sigaction(settings.toggle_signal,
                  &(struct sigaction){.sa_handler = toggle_pause, .sa_flags = SA_RESTART}, NULL);
}

static void drop_parents_stream(void)
{
    if (writer)
        clc_writer_abandon(writer);
    writer = NULL;
    start_ns = recorder_now();
    state = settings_bad ? OFF : IDLE;
}
AT_MOMENT(MOMENT_IN_CHILD, 1, drop_parents_stream)

static void read_settings(void)
{
    start_ns = recorder_now();
    clc_status status = clc_settings_from_environment(&settings);
    if (clc_failed(status)) {
        recorder_say("%s; nothing is captured", status.message);
        settings_bad = true;
        state = OFF;
        return;
    }
    paused = settings.paused;
    recorder_reclaim_signal();
    settings_read = true;
}

const struct clc_settings *recorder_settings(void)
{
    if (RARELY(!atomic_load_explicit(&settings_read, memory_order_acquire)))
        pthread_once(&settings_once, read_settings);
    return &settings;
}

static enum state open_stream(void)
{
    if (!process_is_chosen(settings.process_fraction))
        return OFF;
    bool launched;
    clc_status status = clc_directory_enter(&settings, path, &launched);
    if (!clc_failed(status)) {
        status = clc_writer_open(path, &writer);
        if (clc_failed(status))
            clc_directory_mark_missed(path);
    }
    if (clc_failed(status)) {
        recorder_say("%s; the app runs on without capture", status.message);
        return OFF;
    }
    room_start(path);
    process_write_record(start_ns);
    if (settings.wait_debugger)
        process_wait_for_debugger();
    if (settings.timeout > 0)
        process_start_timeout(settings.timeout);
    return RECORDING;
}

__attribute__((noinline)) bool recorder_start(void)
{
    if (atomic_load_explicit(&state, memory_order_acquire) == IDLE) {
        int saved = errno;
        recorder_settings();
        pthread_mutex_lock(&start_lock);
        if (state == IDLE)
            state = open_stream();
        pthread_mutex_unlock(&start_lock);
        moments_announce(MOMENT_STARTED);
        errno = saved;
    }
    return recorder_started();
}

bool recorder_started(void)
{
    return atomic_load_explicit(&state, memory_order_acquire) == RECORDING;
}

struct clc_writer *recorder_writer(void)
{
    return writer;
}

/* Nothing is closed or freed: other threads and later exit handlers may still make calls. */
__attribute__((destructor)) static void end_stream(void);
STACK_ROOMY(end_stream)
{
    if (!recorder_started())
        return;
    moments_announce(MOMENT_ENDING);
    recorder_write(CLC_RECORD_END, &(struct clc_end){0});
    if (!clc_directory_launched(path))
        recorder_fail(clc_capture_finish(path, NULL));
}

uint64_t recorder_now(void)
{
    return clc_now_ns();
}

void recorder_set_paused(bool pause)
{
    recorder_settings();
    note_change();
    paused = pause;
}

bool recorder_paused(void)
{
    recorder_settings();
    return paused;
}

bool recorder_was_paused(uint64_t time_ns)
{
    bool was = recorder_paused();
    uint64_t count = change_count;
    for (uint64_t back = 1; back <= count && back <= CLC_COUNT(changes); back++) {
        uint64_t change = changes[(count - back) % CLC_COUNT(changes)];
        if (change <= time_ns)
            break;
        was = change & 1;
    }
    return was;
}

/* The first cause stays, and is the only one that the user hears of. */
static void stop_saving(const char *reason, const char *cause)
{
    const char *none = NULL;
    if (!atomic_compare_exchange_strong(&refusal, &none, reason))
        return;
    if (writer)
        clc_writer_mark_incomplete(writer, cause);
    recorder_say("%s; the app runs on, and the capture is incomplete", cause);
}

void recorder_end_saving(const char *reason)
{
    ended_saving = reason;
}

void recorder_bound_size(uint64_t size)
{
    if (!settings.max_size && settings.memory == CLC_MEMORY_FULL && !settings.kernel &&
        !settings.range && !settings.keep_last && !settings.paused && !settings.toggle_signal)
        default_max_size = size;
}

const char *recorder_memory_refusal(uint64_t size)
{
    if (ended_saving)
        return ended_saving;
    if (!refusal && settings.max_size && clc_writer_size(writer) + size > settings.max_size)
        stop_saving("the capture had reached --max-size",
                    "the capture reached --max-size, so no more memory is saved");
    if (!refusal && default_max_size && clc_writer_size(writer) + size > default_max_size)
        stop_saving("the capture had reached the default --max-size",
                    clc_message("the capture reached %s, the default --max-size where no launches "
                                "are selected, so no more memory is saved",
                                clc_human_size(default_max_size).text));
    if (!refusal && writer && room_left() != ROOM_FOR_ALL)
        stop_saving(
            "the disk was nearly full",
            clc_message("the disk has less than %s left (--keep-free), so no more memory is saved",
                        clc_human_size(room_kept()).text));
    return refusal;
}

__attribute__((noinline)) void recorder_fail(clc_status status)
{
    if (clc_failed(status))
        stop_saving(status.code == CLC_NO_MEMORY ? "capture had run out of memory"
                                                 : "capture could no longer write to the disk",
                    status.message);
}
