/* The one way a function reports failure: a code and a message for the user.
 * The message lives in a per-thread buffer until that thread's next failure; copy it to keep it. */
#ifndef CLC_BASE_STATUS_H
#define CLC_BASE_STATUS_H

#include <errno.h>
#include <stdbool.h>

enum clc_code {
    CLC_OK,
    CLC_INVALID,     /* the user asked for something that makes no sense */
    CLC_NOT_FOUND,   /* no such file, record or device */
    CLC_DAMAGED,     /* a capture fails a check; the message names the file */
    CLC_UNSUPPORTED, /* well formed, but beyond this version, device or a stated limit */
    CLC_SYSTEM,      /* the operating system refused: disk, permission */
    CLC_RUNTIME,     /* a compute runtime refused */
    CLC_NO_MEMORY,
};

typedef struct {
    enum clc_code code;
    const char *message;
} clc_status;

#define CLC_CHECKED __attribute__((warn_unused_result))
#define CLC_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define CLC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Formats into the per-thread buffer. An argument may be the previous message, to add context. */
const char *clc_message(const char *format, ...) CLC_PRINTF(1, 2);
/* The same, followed by ": " and the text of errno, which it leaves as it is. */
const char *clc_message_errno(const char *format, ...) CLC_PRINTF(1, 2);

/* Macros, so that the static analyser sees which code a path returns. */
#define clc_ok() ((clc_status){CLC_OK, ""})
#define clc_fail(code, ...) ((clc_status){(code), clc_message(__VA_ARGS__)})
#define clc_fail_errno(...)                                                                        \
    ((clc_status){errno == ENOMEM ? CLC_NO_MEMORY : CLC_SYSTEM, clc_message_errno(__VA_ARGS__)})
#define clc_no_memory() ((clc_status){CLC_NO_MEMORY, "out of memory"})

static inline bool clc_failed(clc_status status)
{
    return status.code != CLC_OK;
}

/* The machine is at fault, not the capture or the request. */
static inline bool clc_system_failed(clc_status status)
{
    return status.code == CLC_SYSTEM || status.code == CLC_NO_MEMORY;
}

/* Says at the call site that a failure changes nothing there. */
static inline void clc_ignore(clc_status status)
{
    (void)status;
}

/* Returns a failure to the caller. */
#define CLC_TRY(expression)                                                                        \
    do {                                                                                           \
        clc_status tried_ = (expression);                                                          \
        if (tried_.code != CLC_OK)                                                                 \
            return tried_;                                                                         \
    } while (0)

/* For a function that acquires: needs a `status` variable and a `cleanup` label. */
#define CLC_TRY_CLEANUP(expression)                                                                \
    do {                                                                                           \
        status = (expression);                                                                     \
        if (status.code != CLC_OK)                                                                 \
            goto cleanup;                                                                          \
    } while (0)

#endif
