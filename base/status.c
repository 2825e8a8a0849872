#include "base/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 2048
};

static _Thread_local char message[MESSAGE_SIZE];

static const char *keep(const char *format, va_list arguments, const char *cause)
{
    char text[MESSAGE_SIZE];
    size_t length = (size_t)vsnprintf(text, sizeof text, format, arguments);
    if (cause && length < sizeof text)
        snprintf(text + length, sizeof text - length, ": %s", cause);
    memcpy(message, text, strlen(text) + 1);
    return message;
}

const char *clc_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep(format, arguments, NULL);
    va_end(arguments);
    return text;
}

const char *clc_message_errno(const char *format, ...)
{
    char buffer[128];
    int error = errno;
    const char *cause = strerror_r(error, buffer, sizeof buffer);
    va_list arguments;
    va_start(arguments, format);
    const char *text = keep(format, arguments, cause);
    va_end(arguments);
    errno = error;
    return text;
}
