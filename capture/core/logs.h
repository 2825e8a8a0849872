/* Writes calls to the log of the thread that makes them, which `thread` must be. As in recorder.h,
 * nothing here returns an error. */
#ifndef CLC_CAPTURE_CORE_LOGS_H
#define CLC_CAPTURE_CORE_LOGS_H

#include "capture/core/recorder.h"
#include "capture/core/thread.h"

/* The buffer for a call's values, emptied. It lasts until the entry or return below. */
static inline struct clc_buffer *logs_values(struct thread *thread)
{
    clc_buffer_clear(&thread->values);
    return &thread->values;
}

/* Both take the values from that buffer. The function's record is written on its first use. */
void logs_entry(struct thread *thread, uint64_t call, const struct clc_function *function);
void logs_return(struct thread *thread, uint64_t call, int64_t status);

/* The quicker way, unless the place is NULL: store the values there, write no other record
 * meanwhile, and call logs_placed(). `detail` is an entry's function or a return's status. */
uint8_t *logs_place_entry(struct thread *thread, uint64_t function);
uint8_t *logs_place_return(struct thread *thread);
void logs_placed(struct thread *thread, enum clc_kind kind, uint64_t call, int64_t detail,
                 size_t size);

#endif
