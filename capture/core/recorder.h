/* The process's one recording, as every source of records sees it.
 * Any thread may call any function, though not from a signal handler. Nothing here
 * returns an error: a failure is told to the user once and marked in the capture. */
#ifndef CLC_CAPTURE_CORE_RECORDER_H
#define CLC_CAPTURE_CORE_RECORDER_H

#include "base/settings.h"
#include "capture/core/moments.h"
#include "format/stream/writer.h"

#include <pthread.h>

/* Read from the environment on first use, which does not start a stream. */
const struct clc_settings *recorder_settings(void);

/* Starts this process's stream on first use. False: nothing is recorded here, so pass through.
 * Once true it stays true, even after a failure, but for a forked child. */
bool recorder_start(void);
/* Whether a stream has been started and is being written. */
bool recorder_started(void);
/* For contents and texts. Only after recorder_start() returned true. */
struct clc_writer *recorder_writer(void);

uint64_t recorder_now(void);
uint64_t recorder_new_object_id(void);
uint64_t recorder_new_call_id(void);
/* The id that the next launch will get, which may be taken. `ordinal` is the same count for one
 * name. `kernel` is the id of a kernel with that name, or 0. */
uint64_t recorder_launch_id(uint64_t kernel, const char *name, uint64_t *ordinal, bool take);
uint64_t recorder_launch_count(void);

/* A lasting copy, which equal names share, or NULL. `kernel`, unless NULL, gets the id of a kernel
 * of which nothing but this name is known. */
const char *recorder_name(const char *name, uint64_t *kernel);

/* Appends to the calling thread's log. `record` is the struct of its kind. */
void recorder_write(enum clc_kind kind, const void *record);
/* See clc_log_spread(). */
void recorder_spread(unsigned threads);
/* Writes a command that has finished, as an execution if it is a kernel, and tells the observer. */
void recorder_command(const struct clc_command *command);
extern void (*recorder_command_observer)(const struct clc_command *command);
/* Records that capture itself worked on this thread from `start_ns` until now. */
void recorder_overhead(uint64_t call, uint64_t start_ns, const char *what);

/* While paused, calls are recorded and objects tracked, but no memory is saved. */
void recorder_set_paused(bool paused);
bool recorder_paused(void);
/* For what is learnt of a moment later, such as a sample. */
bool recorder_was_paused(uint64_t time_ns);
/* Takes the user's pause signal again: a driver's compiler may have installed its own handler. */
void recorder_reclaim_signal(void);
/* For an API whose apps write gigabytes a second: the --max-size where no option saves less. */
void recorder_bound_size(uint64_t size);
/* Why `size` more bytes of memory may not be saved (--max-size, a full disk), or NULL. */
const char *recorder_memory_refusal(uint64_t size);
/* Has that give this reason from now on, which the user asked for: the capture stays complete. */
void recorder_end_saving(const char *reason);

/* Tells the user, once, that capture lost something, and marks the capture as incomplete. */
void recorder_fail(clc_status status);
/* Writes a line to stderr. It is for what the user must know, so -q does not stop it. */
void recorder_say(const char *format, ...) CLC_PRINTF(1, 2);
/* Adds a note to the capture, unless the same one is there. Returns whether it did. */
bool recorder_note(enum clc_note_kind kind, const char *format, ...) CLC_PRINTF(2, 3);

/* Starts a detached thread of our own, with every signal blocked. */
bool recorder_spawn(const char *name, void *(*run)(void *), void *argument);
bool recorder_owns_thread(uint32_t tid);
/* What pthread_getcpuclockid() gives, for a thread that is known only by its number. */
#define recorder_thread_clock(tid) ((clockid_t)(~(uint32_t)(tid) << 3 | 6))

#endif
