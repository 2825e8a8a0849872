/* Reads the calling thread's Python stack, and writes each distinct one to the capture once. A
 * thread's frames stand still while it is in C, and keep their code alive, so this needs no lock of
 * the interpreter's. Of its functions, only those that merely read are called. */
#include "capture/host/python/python.h"

#include "base/dictionary.h"
#include "format/call_path.h"

#include <dlfcn.h>
#include <stdlib.h>

/* Above the ids of the native frames and paths. */
#define FIRST_ID ((uint64_t)1 << 32)

enum {
    MAX_PLACES = 200000
};

static struct frame_layout layout;
static atomic_bool readable;
static struct {
    const void *(*own_thread)(void);
    int (*line_of)(const void *code, int offset);
    ssize_t (*length_of)(const void *text);
    uint32_t (*character_of)(const void *text, ssize_t index);
    const void *code_type;
} python;

static struct library {
    struct library *next;
    char *prefix, *name;
} * _Atomic libraries;

static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS struct clc_dictionary places, frames;
static PER_PROCESS struct clc_arena arena;

/* The texts tell code from other code that later gets its address. */
struct step {
    const void *code, *file, *name;
    int64_t offset;
};

void clcapture_python_frames(const struct frame_layout *given)
{
    if (given) {
        layout = *given;
        python.own_thread = dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
        python.line_of = dlsym(RTLD_DEFAULT, "PyCode_Addr2Line");
        python.length_of = dlsym(RTLD_DEFAULT, "PyUnicode_GetLength");
        python.character_of = dlsym(RTLD_DEFAULT, "PyUnicode_ReadChar");
        python.code_type = dlsym(RTLD_DEFAULT, "PyCode_Type");
    }
    readable = given != NULL;
}

void clcapture_python_library(const char *prefix, const char *name)
{
    size_t size = strlen(prefix) + 1;
    struct library *library = track_alloc(1, sizeof *library + size + strlen(name) + 1);
    if (!library)
        return;
    library->prefix = memcpy(library + 1, prefix, size);
    library->name = memcpy(library->prefix + size, name, strlen(name) + 1);
    library->next = libraries;
    libraries = library;
}

/* The standard library's folder may hold that of the installed packages. */
static const struct library *library_of(const char *file)
{
    for (const struct library *library = libraries; library; library = library->next) {
        size_t size = strlen(library->prefix);
        if (strncmp(file, library->prefix, size) == 0 && !strstr(file + size, "-packages/"))
            return library;
    }
    return NULL;
}

static size_t read_steps(struct step steps[CLC_MAX_PATH_DEPTH])
{
    const void *link = readable ? python.own_thread() : NULL;
    if (link && layout.thread_link)
        link = pointer_at(link, layout.thread_link);
    size_t count = 0;
    for (const char *frame = link ? pointer_at(link, layout.link_frame) : NULL;
         frame && count < CLC_MAX_PATH_DEPTH; frame = pointer_at(frame, layout.previous)) {
        /* Its low bits may be a tag, and a frame that only enters the interpreter has no code. */
        const char *code = as_pointer(word_at(frame, layout.code) & ~(uint64_t)3);
        if (!code || pointer_at(code, layout.object_type) != python.code_type)
            continue;
        int64_t word = (int64_t)word_at(frame, layout.instruction);
        steps[count++] = (struct step){
            code, pointer_at(code, layout.code_file), pointer_at(code, layout.code_name),
            layout.instruction_scale ? (int32_t)word * (int64_t)layout.instruction_scale
                                     : word - (int64_t)as_slot(code + layout.code_start)};
    }
    return count;
}

/* As UTF-8, or as the bytes of a file's name that was not. */
static const char *text_of(const void *text, struct clc_arena *scratch)
{
    static const uint8_t marks[] = {0, 0xc0, 0xe0, 0xf0};
    ssize_t length = python.length_of(text);
    char *result = clc_arena_array(scratch, (size_t)length + 1, 4), *out = result;
    for (ssize_t i = 0; result && i < length; i++) {
        uint32_t point = python.character_of(text, i);
        int more = point - 0xdc80 < 0x80 ? 0 : (point > 0x7f) + (point > 0x7ff) + (point > 0xffff);
        *out++ = (char)(marks[more] | point >> 6 * more);
        while (more--)
            *out++ = (char)(0x80 | (point >> 6 * more & 0x3f));
    }
    return result ? result : "";
}

static uint64_t write_frame(const struct step *step, struct clc_frame *frame)
{
    uint64_t *id = clc_dictionary_add(&frames, step, sizeof *step);
    if (id && !*id) {
        frame->id = *id = FIRST_ID + frames.count;
        recorder_write(CLC_RECORD_FRAME, frame);
    }
    return id ? *id : 0;
}

/* Private helpers, closures and the plain call of a kernel say nothing. */
static bool names_operation(const char *function)
{
    return function[0] && function[1] && function[0] != '<' && !strstr(function, "call") &&
           !strstr(function, "runner") && (function[0] != '_' || function[1] == '_');
}

static bool is_hidden(const struct library *library)
{
    return library && strcmp(library->name, "-") == 0;
}

/* Of the first step that is not hidden. */
static const struct library *first_library(const struct step *step, const struct step *end,
                                           struct clc_arena *scratch)
{
    for (; step < end; step++) {
        const struct library *library = library_of(text_of(step->file, scratch));
        if (!is_hidden(library))
            return library;
    }
    return NULL;
}

static void write_place(const struct step *steps, size_t count, struct place *place)
{
    struct clc_arena scratch = {0};
    uint64_t ids[CLC_MAX_PATH_DEPTH];
    struct clc_call_path path = {.id = FIRST_ID + places.count, .frames = ids};
    const char *package = "", *function = "";
    for (const struct step *step = steps; step < steps + count; step++) {
        struct clc_frame frame = {.function = text_of(step->name, &scratch),
                                  .file = text_of(step->file, &scratch),
                                  .module = ""};
        const struct library *library = library_of(frame.file);
        if (is_hidden(library))
            continue;
        /* Code that exec() made belongs to whoever calls it. */
        if (strcmp(frame.file, "<string>") == 0)
            library = first_library(step + 1, steps + count, &scratch);
        int line = python.line_of(step->code, (int)step->offset);
        frame.line = line > 0 ? (uint32_t)line : 0;
        ids[path.frame_count] = write_frame(step, &frame);
        path.frame_count += ids[path.frame_count] != 0;
        if (!place->is_own && (!library || !place->line))
            place->line = clc_frame_place(&frame, &arena);
        if (!place->is_own && library && *library->name && names_operation(frame.function)) {
            package = library->name;
            function = frame.function;
        }
        place->is_own |= !library;
    }
    if (*package)
        place->operation = clc_arena_printf(&arena, "%s.%s", package, function);
    if (path.frame_count) {
        place->stack = path.id;
        recorder_write(CLC_RECORD_CALL_PATH, &path);
    }
    clc_arena_free(&scratch);
}

const struct place *place_find(void)
{
    struct step steps[CLC_MAX_PATH_DEPTH];
    size_t count = recorder_started() ? read_steps(steps) : 0;
    if (!count)
        return NULL;
    struct clc_hash key = clc_hash_bytes(steps, count * sizeof *steps);
    pthread_mutex_lock(&lock);
    places.value_size = sizeof(struct place);
    frames.value_size = sizeof(uint64_t);
    struct place *place = clc_dictionary_find(&places, &key, sizeof key);
    if (!place && places.count < MAX_PLACES &&
        (place = clc_dictionary_add(&places, &key, sizeof key)))
        write_place(steps, count, place);
    pthread_mutex_unlock(&lock);
    return place;
}
