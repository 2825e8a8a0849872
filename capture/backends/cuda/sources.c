#include "capture/backends/cuda/sources.h"

#include "base/process/imports.h"
#include "base/source/search.h"
#include "base/text/words.h"
#include "capture/backends/cuda/image.h"
#include "capture/backends/cuda/symbol.h"
#include "capture/core/moments.h"
#include "capture/preload/cuda.h"
#include "format/headers.h"
#include "format/store/hash.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

/* The oldest go once their texts take more. An app loads what it has compiled soon after. */
#define MOST_BYTES ((size_t)64 << 20)

struct program {
    void *handle;          /* NULL once the app has destroyed it */
    struct clc_hash image; /* of the latest that it gave */
    uint64_t build;        /* the latest that was made of it */
    const char *source, *options, *directory;
    const char **headers, **names;
    int header_count;
    struct clc_arena arena;
    struct program *prev, *next;
};

static struct {
    int (*create)(void **program, const char *source, const char *name, int count,
                  const char *const *headers, const char *const *names);
    int (*compile)(void *program, int count, const char *const *options);
    int (*get_cubin)(void *program, char *image), (*get_ptx)(void *program, char *image);
    int (*destroy)(void **program);
} real;

static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS struct program *programs; /* under `lock`; the newest first */
static PER_PROCESS size_t kept_bytes;

/* With the lock. */
static struct program *program_of(const void *handle)
{
    struct program *program;
    DL_SEARCH_SCALAR(programs, program, handle, handle);
    return program;
}

static const char *copy(struct program *program, const char *text)
{
    const char *copied = clc_arena_copy(&program->arena, text, strlen(text));
    return copied ? copied : "";
}

static int create(void **handle, const char *source, const char *name, int count,
                  const char *const *headers, const char *const *names)
{
    int failed = real.create(handle, source, name, count, headers, names);
    struct program *program = failed ? NULL : calloc(1, sizeof *program);
    if (!program)
        return failed;
    program->handle = *handle;
    program->source = copy(program, source);
    program->options = program->directory = "";
    program->headers = (const char **)clc_arena_array(&program->arena, 2 * (size_t)count + 1, 8);
    program->names = program->headers ? program->headers + count : NULL;
    for (; program->headers && program->header_count < count; program->header_count++) {
        program->headers[program->header_count] = copy(program, headers[program->header_count]);
        program->names[program->header_count] = copy(program, names[program->header_count]);
    }
    pthread_mutex_lock(&lock);
    DL_PREPEND(programs, program);
    pthread_mutex_unlock(&lock);
    return 0;
}

/* As one string, in which a folder to search has one spelling. */
static void join_option(const char *word, struct clc_buffer *options)
{
    static const char long_form[] = "--include-path=";
    clc_buffer_printf(options, "%s", options->size ? " " : "");
    if (clc_starts_with(word, long_form)) {
        clc_buffer_printf(options, "-I");
        word += strlen(long_form);
    }
    for (bool is_folder = strncmp(word, "-I", 2) == 0; *word; word++)
        clc_buffer_printf(options, *word == ' ' && (!is_folder || word[-1] != 'I') ? "\\%c" : "%c",
                          *word);
}

static int compile(void *handle, int count, const char *const *words)
{
    int failed = real.compile(handle, count, words);
    struct clc_buffer options = {0};
    char *directory = getcwd(NULL, 0);
    for (int i = 0; !failed && i < count; i++)
        join_option(words[i], &options);
    pthread_mutex_lock(&lock);
    struct program *program = failed ? NULL : program_of(handle);
    if (program) {
        program->options = copy(program, clc_buffer_text(&options));
        program->directory = copy(program, directory ? directory : "/");
    }
    pthread_mutex_unlock(&lock);
    clc_buffer_free(&options);
    free(directory);
    return failed;
}

static int note_image(void *handle, const char *image, int failed)
{
    struct clc_bytes bytes = failed ? (struct clc_bytes){0} : image_extent(image);
    pthread_mutex_lock(&lock);
    struct program *program = bytes.size ? program_of(handle) : NULL;
    if (program)
        program->image = clc_hash_bytes(bytes.data, bytes.size);
    pthread_mutex_unlock(&lock);
    return failed;
}

static int get_cubin(void *handle, char *image)
{
    return note_image(handle, image, real.get_cubin(handle, image));
}

static int get_ptx(void *handle, char *image)
{
    return note_image(handle, image, real.get_ptx(handle, image));
}

static int destroy(void **handle)
{
    pthread_mutex_lock(&lock);
    struct program *program = handle && *handle ? program_of(*handle) : NULL;
    if (program) {
        program->handle = NULL;
        kept_bytes += program->arena.total;
    }
    while (kept_bytes > MOST_BYTES && !(program = programs->prev)->handle) {
        kept_bytes -= program->arena.total;
        DL_DELETE(programs, program);
        clc_arena_free(&program->arena);
        free(program);
    }
    pthread_mutex_unlock(&lock);
    return real.destroy(handle);
}

#define LEAD(function, ours)                                                                       \
    if (strcmp(name, function) == 0) {                                                             \
        real.ours = (__typeof__(real.ours))theirs;                                                 \
        return (void *)(ours);                                                                     \
    }

static void *choose(const char *name, void *theirs)
{
    LEAD("nvrtcCreateProgram", create)
    LEAD("nvrtcCompileProgram", compile)
    LEAD("nvrtcGetCUBIN", get_cubin)
    LEAD("nvrtcGetPTX", get_ptx)
    LEAD("nvrtcDestroyProgram", destroy)
    return theirs;
}

void clcapture_cuda_watch_compiler(const char *path)
{
    const struct clc_settings *settings = recorder_settings();
    void *library = settings->apis & 1U << CLC_DOMAIN_CUDA &&
                            (settings->memory != CLC_MEMORY_NONE || settings->replace)
                        ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)
                        : NULL;
    if (library)
        clc_redirect_exports(library, choose);
}

/* With the lock. */
static clc_status store(const struct program *program, struct clc_arena *arena,
                        struct clc_build *build)
{
    struct clc_tree tree;
    build->options = clc_arena_printf(arena, "%s", program->options);
    build->directory = clc_arena_printf(arena, "%s", program->directory);
    if (!build->options || !build->directory)
        return clc_no_memory();
    clc_tree_start(&tree, arena, program->source, build->options, "/", build->directory);
    for (int i = 0; i < program->header_count; i++)
        clc_tree_add(&tree, *program->names[i] == '/' ? tree.root : tree.directory,
                     clc_pool_printf(&tree.pool, "%s", program->names[i]),
                     (struct clc_tree_file){.text = program->headers[i], .identity = ""});
    clc_tree_gather(&tree, NULL);
    CLC_TRY(clc_tree_store(&tree, recorder_writer(), build));
    return clc_writer_text(recorder_writer(), program->source, strlen(program->source),
                           &build->source);
}

void cuda_add_source(struct clc_bytes image, struct clc_arena *arena, struct clc_build *build)
{
    struct program *program;
    pthread_mutex_lock(&lock);
    struct clc_hash hash = programs ? clc_hash_bytes(image.data, image.size) : (struct clc_hash){0};
    DL_FOREACH (programs, program)
        if (clc_hash_equal(program->image, hash))
            break;
    if (program) {
        program->build = build->id;
        recorder_fail(store(program, arena, build));
    }
    pthread_mutex_unlock(&lock);
}

void cuda_name_parameters(const struct clc_span *places, struct clc_arena *arena,
                          struct clc_kernel *kernel)
{
    struct program *program;
    pthread_mutex_lock(&lock);
    DL_SEARCH_SCALAR(programs, program, build, kernel->build);
    if (program && kernel->build)
        symbol_declared(program->source, program->options, kernel->name, *kernel->symbol, places,
                        kernel->parameter_count, arena, kernel->parameters);
    pthread_mutex_unlock(&lock);
}
