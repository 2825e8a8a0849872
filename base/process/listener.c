#include "base/process/listener.h"

#include "base/process/imports.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, tapping = PTHREAD_MUTEX_INITIALIZER;
static struct clc_listener *listeners; /* the oldest first */

/* NULL is text that was lost. */
static void hear(const void *text, size_t size)
{
    int saved = errno;
    pthread_mutex_lock(&lock);
    if (listeners && size) {
        struct clc_buffer *heard = &listeners->text;
        if (!text || size > CLC_MAX_PRINTED - heard->size)
            heard->failed = true;
        else
            clc_buffer_append(heard, text, size);
        for (struct clc_listener *each = listeners; each && listeners->next; each = each->next)
            each->mingled = true;
    }
    pthread_mutex_unlock(&lock);
    errno = saved;
}

static ssize_t on_write(int file, const void *data, size_t size)
{
    ssize_t written = write(file, data, size);
    if (file == STDOUT_FILENO)
        hear(data, written > 0 ? (size_t)written : size);
    return written;
}

static size_t on_fwrite(const void *data, size_t size, size_t count, FILE *file)
{
    if (file == stdout)
        hear(data, size * count);
    return fwrite(data, size, count, file);
}

static int on_fputs(const char *text, FILE *file)
{
    if (file == stdout)
        hear(text, strlen(text));
    return fputs(text, file);
}

static int on_puts(const char *text)
{
    hear(text, strlen(text));
    hear("\n", 1);
    return puts(text);
}

static int on_fputc(int character, FILE *file)
{
    if (file == stdout)
        hear(&(unsigned char){(unsigned char)character}, 1);
    return fputc(character, file);
}

static int on_putchar(int character)
{
    return on_fputc(character, stdout);
}

static int on_vfprintf(FILE *file, const char *format, va_list arguments)
{
    if (file == stdout) {
        va_list copy;
        va_copy(copy, arguments);
        char *text;
        int size = vasprintf(&text, format, copy);
        va_end(copy);
        hear(size < 0 ? NULL : text, (size_t)size);
        if (size >= 0)
            free(text);
    }
    return vfprintf(file, format, arguments);
}

static int on_vprintf(const char *format, va_list arguments)
{
    return on_vfprintf(stdout, format, arguments);
}

static int on_vfprintf_chk(FILE *file, int flag, const char *format, va_list arguments)
{
    (void)flag;
    return on_vfprintf(file, format, arguments);
}

#define VARIADIC(name, file, ...)                                                                  \
    static int name(__VA_ARGS__, ...)                                                              \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int result = on_vfprintf(file, format, arguments);                                         \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }

VARIADIC(on_printf, stdout, const char *format)
VARIADIC(on_fprintf, file, FILE *file, const char *format)
VARIADIC(on_printf_chk, stdout, __attribute__((unused)) int flag, const char *format)
VARIADIC(on_fprintf_chk, file, FILE *file, __attribute__((unused)) int flag, const char *format)

static const struct clc_import imports[] = {
    {"write", on_write},
    {"fwrite", on_fwrite},
    {"fputs", on_fputs},
    {"puts", on_puts},
    {"fputc", on_fputc},
    {"putc", on_fputc},
    {"_IO_putc", on_fputc},
    {"putchar", on_putchar},
    {"printf", on_printf},
    {"fprintf", on_fprintf},
    {"vprintf", on_vprintf},
    {"vfprintf", on_vfprintf},
    {"__printf_chk", on_printf_chk},
    {"__fprintf_chk", on_fprintf_chk},
    {"__vfprintf_chk", on_vfprintf_chk},
};

/* A driver's libraries share their names up to the first `.` or `-`, as libpocl.so and
 * libpocl-devices-basic.so do. */
static bool is_of_driver(const char *path, struct clc_bytes names, const void *driver)
{
    (void)names;
    const char *name = basename(path), *stem = basename(driver);
    size_t length = strcspn(name, ".-");
    return length == strcspn(stem, ".-") && strncmp(name, stem, length) == 0;
}

/* PoCL makes a library of each kernel, and in some versions that writes by itself. */
static bool is_pocl_kernel(const char *path, struct clc_bytes names, const void *only)
{
    static const char prefix[] = "_pocl_kernel_";
    return (!only || strcmp(path, only) == 0) &&
           memmem(names.data, names.size, prefix, strlen(prefix));
}

static void *on_pocl_dlopen(const char *path, int flags)
{
    void *library = dlopen(path, flags);
    if (library && path)
        clc_redirect_imports(is_pocl_kernel, path, imports, CLC_COUNT(imports));
    return library;
}

static void redirect_driver(const void *code)
{
    Dl_info driver;
    if (!dladdr(code, &driver))
        return;
    clc_redirect_imports(is_of_driver, driver.dli_fname, imports, CLC_COUNT(imports));
    if (!is_of_driver("libpocl", (struct clc_bytes){0}, driver.dli_fname))
        return;
    clc_redirect_imports(is_of_driver, "libpocl", &(struct clc_import){"dlopen", on_pocl_dlopen},
                         1);
    clc_redirect_imports(is_pocl_kernel, NULL, imports, CLC_COUNT(imports));
}

static void forget_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
    pthread_mutex_init(&tapping, NULL);
    listeners = NULL;
}

/* Under a lock of its own, because it takes the dynamic linker's, whose holder may print. */
static void tap(const void *driver)
{
    static const void *_Atomic tapped[16];
    size_t i = 0;
    while (i < CLC_COUNT(tapped) - 1 && tapped[i] && tapped[i] != driver)
        i++;
    if (tapped[i] == driver)
        return;
    pthread_mutex_lock(&tapping);
    if (!tapped[0])
        pthread_atfork(NULL, NULL, forget_in_child);
    redirect_driver(driver);
    tapped[i] = driver;
    pthread_mutex_unlock(&tapping);
}

void clc_listen(struct clc_listener *listener, const void *driver)
{
    tap(driver);
    pthread_mutex_lock(&lock);
    LL_APPEND(listeners, listener);
    pthread_mutex_unlock(&lock);
}

void clc_stop_listening(struct clc_listener *listener)
{
    pthread_mutex_lock(&lock);
    if (listeners)
        LL_DELETE(listeners, listener);
    pthread_mutex_unlock(&lock);
}
