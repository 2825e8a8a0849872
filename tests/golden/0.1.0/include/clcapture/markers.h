/* Markers for apps that run under clcapture. Copy this header or include it: there is nothing to
 * link, and without clcapture each function does nothing. Any thread may call any function.
 * Names are copied, and errno is preserved.
 *
 *     clcapture_push("solve");
 *     clEnqueueNDRangeKernel(...);
 *     clcapture_pop();
 *
 * Define CLCAPTURE_DISABLE to compile the markers away. */
#ifndef CLCAPTURE_MARKERS_H
#define CLCAPTURE_MARKERS_H

#include <stddef.h>
#include <stdint.h>

/* An instant on this thread's timeline. */
static inline void clcapture_mark(const char *name);

/* A range of this thread. Ranges nest, and a pop ends the innermost. */
static inline void clcapture_push(const char *name);
static inline void clcapture_pop(void);

/* A range of the whole process, which any thread may stop. Such ranges may overlap. */
static inline uint64_t clcapture_start(const char *name);
static inline void clcapture_stop(uint64_t range);

/* While paused, no memory is saved and no samples are taken. Calls are still recorded and objects
 * tracked, so later launches replay. Both act on the whole process, and do not nest. */
static inline void clcapture_pause(void);
static inline void clcapture_resume(void);

/* Names a cl_mem or an SVM allocation. A sub-buffer names its parent. The first name stays. */
static inline void clcapture_name_buffer(const void *buffer, const char *name);

/* What follows connects those functions to the capture library. Apps do not use it directly. */

#define CLCAPTURE_MARKER_MARK 0
#define CLCAPTURE_MARKER_PUSH 1
#define CLCAPTURE_MARKER_POP 2
#define CLCAPTURE_MARKER_START 3
#define CLCAPTURE_MARKER_STOP 4
#define CLCAPTURE_MARKER_PAUSE 5
#define CLCAPTURE_MARKER_RESUME 6
#define CLCAPTURE_MARKER_NAME_BUFFER 7

typedef uint64_t clcapture_marker_entry(int operation, const char *name, uint64_t value);

static inline uint64_t clcapture_marker_ignore(int operation, const char *name, uint64_t value)
{
    (void)operation;
    (void)name;
    (void)value;
    return 0;
}

#if defined(__linux__) && defined(__GNUC__) && !defined(CLCAPTURE_DISABLE)

#include <dlfcn.h>
#include <errno.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Weak, so that an app need not link libdl. */
static void *clcapture_dlopen(const char *, int) __attribute__((weakref("dlopen")));
static void *clcapture_dlsym(void *, const char *) __attribute__((weakref("dlsym")));
static char *clcapture_getenv(const char *) __attribute__((weakref("secure_getenv")));

#ifdef __cplusplus
}
#endif

static inline clcapture_marker_entry *clcapture_marker_connect(void)
{
    clcapture_marker_entry *entry = clcapture_marker_ignore;
    int saved = errno;
    const char *path = clcapture_getenv ? clcapture_getenv("CLCAPTURE_MARKER_LIBRARY") : NULL;
    if (path && *path && clcapture_dlopen && clcapture_dlsym) {
        void *library = clcapture_dlopen(path, RTLD_NOW);
        void *symbol = library ? clcapture_dlsym(library, "clcapture_marker_v1") : NULL;
        if (symbol)
            __builtin_memcpy(&entry, &symbol, sizeof entry);
    }
    errno = saved;
    return entry;
}

static inline uint64_t clcapture_marker_send(int operation, const char *name, uint64_t value)
{
    static clcapture_marker_entry *connected;
    clcapture_marker_entry *entry = __atomic_load_n(&connected, __ATOMIC_ACQUIRE);
    if (!entry) {
        entry = clcapture_marker_connect();
        __atomic_store_n(&connected, entry, __ATOMIC_RELEASE);
    }
    return entry(operation, name, value);
}

#else
#define clcapture_marker_send clcapture_marker_ignore
#endif

static inline void clcapture_mark(const char *name)
{
    clcapture_marker_send(CLCAPTURE_MARKER_MARK, name, 0);
}

static inline void clcapture_push(const char *name)
{
    clcapture_marker_send(CLCAPTURE_MARKER_PUSH, name, 0);
}

static inline void clcapture_pop(void)
{
    clcapture_marker_send(CLCAPTURE_MARKER_POP, NULL, 0);
}

static inline uint64_t clcapture_start(const char *name)
{
    return clcapture_marker_send(CLCAPTURE_MARKER_START, name, 0);
}

static inline void clcapture_stop(uint64_t range)
{
    clcapture_marker_send(CLCAPTURE_MARKER_STOP, NULL, range);
}

static inline void clcapture_pause(void)
{
    clcapture_marker_send(CLCAPTURE_MARKER_PAUSE, NULL, 0);
}

static inline void clcapture_resume(void)
{
    clcapture_marker_send(CLCAPTURE_MARKER_RESUME, NULL, 0);
}

static inline void clcapture_name_buffer(const void *buffer, const char *name)
{
    clcapture_marker_send(CLCAPTURE_MARKER_NAME_BUFFER, name, (uintptr_t)buffer);
}

#endif
