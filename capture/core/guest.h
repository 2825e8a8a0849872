/* Tells whether memory that the app pointed to can be read, so that a bad pointer or size gets the
 * driver's error and not a crash of ours. Any thread may call these functions; they keep errno. */
#ifndef CLC_CAPTURE_CORE_GUEST_H
#define CLC_CAPTURE_CORE_GUEST_H

#include "capture/core/thread.h"

/* No bytes are always readable. */
bool guest_readable(const void *data, size_t size);
/* The same for `count` items, whose total size may overflow. */
bool guest_array_readable(const void *data, size_t count, size_t item_size);
/* False: the text is NULL, or runs into unreadable memory before its NUL. */
bool guest_string_length(const char *text, size_t *length);
/* How many bytes from a live variable on are readable because they are this thread's stack. */
size_t guest_stack_above(const struct thread *thread, const void *variable);

#endif
