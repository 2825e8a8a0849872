/* NVTX's injection hook. Each copy of NVTX in the app loads the library that NVTX_INJECTION64_PATH
 * names, and lets it fill tables of functions. Their layout is a stable ABI, declared here so that
 * building needs no NVTX headers. */
#include "capture/core/recorder.h"
#include "capture/host/markers/markers.h"

#include <wchar.h>

enum {
    TABLE_OF_CALLBACKS = 1
};
enum {
    MODULE_CORE = 1,
    MODULE_OPENCL = 3,
    MODULE_DOMAINS = 5
};
enum {
    MESSAGE_NARROW = 1,
    MESSAGE_WIDE = 2,
    MESSAGE_REGISTERED = 3
};

typedef void (*any_function)(void);

struct callback_tables {
    size_t size;
    int (*get)(int module, any_function ***slots, unsigned *count);
};

struct event {
    uint16_t version, size;
    uint8_t category_colour_and_payload[28];
    int32_t message_type;
    const void *message;
};

/* Independent of the app's locale. */
static void append_utf8(struct clc_buffer *out, uint32_t code)
{
    if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        code = 0xfffd;
    static const uint8_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    unsigned extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(lead[extra] | code >> 6 * extra)};
    for (unsigned i = 1; i <= extra; i++)
        bytes[i] = (uint8_t)(0x80 | (code >> 6 * (extra - i) & 0x3f));
    clc_buffer_append(out, bytes, extra + 1);
}

static const char *narrow(const wchar_t *text, struct clc_buffer *out)
{
    for (; text && *text; text++)
        append_utf8(out, (uint32_t)*text);
    return clc_buffer_text(out);
}

static uint64_t send_wide(int operation, const wchar_t *name, const void *value)
{
    struct clc_buffer text = {0};
    uint64_t result = clcapture_marker_v1(operation, narrow(name, &text), (uintptr_t)value);
    clc_buffer_free(&text);
    return result;
}

static uint64_t send_event(int operation, const void *domain, const struct event *event)
{
    int type = event && event->size >= sizeof *event ? event->message_type : 0;
    if (type == MESSAGE_WIDE)
        return send_wide(operation, event->message, domain);
    bool named = type == MESSAGE_NARROW || type == MESSAGE_REGISTERED;
    return clcapture_marker_v1(operation, named ? event->message : "", (uintptr_t)domain);
}

/* NVTX has four ways to name each of these three operations. */
#define NAMED_OPERATION(name, type, operation)                                                     \
    static type name##_narrow(const char *text)                                                    \
    {                                                                                              \
        return (type)clcapture_marker_v1(operation, text, 0);                                      \
    }                                                                                              \
    static type name##_wide(const wchar_t *text)                                                   \
    {                                                                                              \
        return (type)send_wide(operation, text, NULL);                                             \
    }                                                                                              \
    static type name##_event(const struct event *event)                                            \
    {                                                                                              \
        return (type)send_event(operation, NULL, event);                                           \
    }                                                                                              \
    static type name##_in_domain(const void *domain, const struct event *event)                    \
    {                                                                                              \
        return (type)send_event(operation, domain, event);                                         \
    }

NAMED_OPERATION(mark, uint64_t, CLCAPTURE_MARKER_MARK)
NAMED_OPERATION(start, uint64_t, CLCAPTURE_MARKER_START)
NAMED_OPERATION(push, int, CLCAPTURE_MARKER_PUSH)

static void stop(uint64_t range)
{
    clcapture_marker_v1(CLCAPTURE_MARKER_STOP, NULL, range);
}

static void stop_in_domain(const void *domain, uint64_t range)
{
    (void)domain;
    stop(range);
}

static int pop_in_domain(const void *domain)
{
    return (int)clcapture_marker_v1(CLCAPTURE_MARKER_POP, NULL, (uintptr_t)domain);
}

static int pop(void)
{
    return pop_in_domain(NULL);
}

static void name_buffer_narrow(const void *buffer, const char *name)
{
    clcapture_marker_v1(CLCAPTURE_MARKER_NAME_BUFFER, name, (uintptr_t)buffer);
}

static void name_buffer_wide(const void *buffer, const wchar_t *name)
{
    send_wide(CLCAPTURE_MARKER_NAME_BUFFER, name, buffer);
}

/* The handle of a domain or of a registered string is a lasting copy of its text. Equal texts get
 * one handle, because two libraries that create the same domain share its ranges. */
static const char *intern(const char *text)
{
    return recorder_name(text ? text : "", NULL);
}

static const char *intern_wide(const wchar_t *text)
{
    struct clc_buffer buffer = {0};
    const char *kept = intern(narrow(text, &buffer));
    clc_buffer_free(&buffer);
    return kept;
}

static const char *register_narrow(const void *domain, const char *text)
{
    (void)domain;
    return intern(text);
}

static const char *register_wide(const void *domain, const wchar_t *text)
{
    (void)domain;
    return intern_wide(text);
}

#define HOOK(module, slot, function)                                                               \
    {                                                                                              \
        module, slot, (any_function)(function)                                                     \
    }

static const struct {
    int module;
    unsigned slot;
    any_function function;
} hooks[] = {
    HOOK(MODULE_CORE, 1, mark_event),
    HOOK(MODULE_CORE, 2, mark_narrow),
    HOOK(MODULE_CORE, 3, mark_wide),
    HOOK(MODULE_CORE, 4, start_event),
    HOOK(MODULE_CORE, 5, start_narrow),
    HOOK(MODULE_CORE, 6, start_wide),
    HOOK(MODULE_CORE, 7, stop),
    HOOK(MODULE_CORE, 8, push_event),
    HOOK(MODULE_CORE, 9, push_narrow),
    HOOK(MODULE_CORE, 10, push_wide),
    HOOK(MODULE_CORE, 11, pop),
    HOOK(MODULE_OPENCL, 7, name_buffer_narrow),
    HOOK(MODULE_OPENCL, 8, name_buffer_wide),
    HOOK(MODULE_DOMAINS, 1, mark_in_domain),
    HOOK(MODULE_DOMAINS, 2, start_in_domain),
    HOOK(MODULE_DOMAINS, 3, stop_in_domain),
    HOOK(MODULE_DOMAINS, 4, push_in_domain),
    HOOK(MODULE_DOMAINS, 5, pop_in_domain),
    HOOK(MODULE_DOMAINS, 10, register_narrow),
    HOOK(MODULE_DOMAINS, 11, register_wide),
    HOOK(MODULE_DOMAINS, 12, intern),
    HOOK(MODULE_DOMAINS, 13, intern_wide),
};

__attribute__((visibility("default"))) int
InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id));

int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id))
{
    const struct callback_tables *tables = get_table(TABLE_OF_CALLBACKS);
    if (!tables || tables->size < sizeof *tables)
        return 0;
    for (size_t i = 0; i < CLC_COUNT(hooks); i++) {
        any_function **slots;
        unsigned count;
        if (tables->get(hooks[i].module, &slots, &count) && hooks[i].slot < count &&
            slots[hooks[i].slot])
            *slots[hooks[i].slot] = hooks[i].function;
    }
    return 1;
}
