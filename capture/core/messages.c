/* What capture tells the user, and the notes that it leaves in the capture. */
#include "capture/core/recorder.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_LINE = 1024,
    MAX_NOTES = 1024
};

static PER_PROCESS _Atomic uint64_t noted[MAX_NOTES];

/* A closed pipe or a size limit on stderr raises a signal, which is taken back before the app can
 * see it. */
static void write_quietly(const char *line, size_t size)
{
    sigset_t raised, before;
    sigemptyset(&raised);
    sigaddset(&raised, SIGPIPE);
    sigaddset(&raised, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &raised, &before);
    if (write(STDERR_FILENO, line, size) < 0 && (errno == EPIPE || errno == EFBIG))
        sigtimedwait(&raised, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void recorder_say(const char *format, ...)
{
    int saved = errno;
    char line[MAX_LINE] = "clcapture: ";
    size_t size = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + size, sizeof line - size - 1, format, arguments);
    va_end(arguments);
    size = strlen(line);
    line[size++] = '\n';
    write_quietly(line, size);
    errno = saved;
}

static bool is_new_note(const char *text)
{
    uint64_t hash = clc_hash_bytes(text, strlen(text)).low | 1;
    for (size_t i = 0; i < MAX_NOTES; i++) {
        uint64_t seen = 0;
        if (atomic_compare_exchange_strong(&noted[i], &seen, hash) || seen == hash)
            return !seen;
    }
    return false;
}

bool recorder_note(enum clc_note_kind kind, const char *format, ...)
{
    char text[MAX_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bool is_new = recorder_started() && is_new_note(text);
    if (is_new)
        recorder_write(CLC_RECORD_NOTE, &(struct clc_note){kind, text});
    return is_new;
}
