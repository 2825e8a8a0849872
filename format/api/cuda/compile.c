#include "format/api/cuda/compile.h"

#include "base/text/build_log.h"
#include "base/text/build_options.h"
#include "base/text/words.h"
#include "format/api/cuda/code.h"
#include "format/api/cuda/toolkit.h"

#include <dlfcn.h>
#include <elf.h>
#include <string.h>

enum {
    FIRST_WITH_OWN_FEATURES = 90
};

/* Each returns 0 for success. */
struct nvrtc {
    int (*nvrtcCreateProgram)(void **program, const char *source, const char *name, int count,
                              const char *const *headers, const char *const *names);
    int (*nvrtcAddNameExpression)(void *program, const char *name);
    int (*nvrtcCompileProgram)(void *program, int count, const char *const *options);
    int (*nvrtcGetProgramLogSize)(void *program, size_t *size);
    int (*nvrtcGetProgramLog)(void *program, char *log);
    int (*nvrtcGetCUBINSize)(void *program, size_t *size);
    int (*nvrtcGetCUBIN)(void *program, void *image);
    int (*nvrtcGetLoweredName)(void *program, const char *name, const char **symbol);
    int (*nvrtcDestroyProgram)(void **program);
};

#define BIND(name) (nvrtc->name = (__typeof__(nvrtc->name))dlsym(library, #name))

static clc_status bind(const struct clc_cuda_driver *driver, struct nvrtc *nvrtc)
{
    void *library = clc_toolkit_open(driver, "nvrtc");
    if (library && BIND(nvrtcCreateProgram) && BIND(nvrtcAddNameExpression) &&
        BIND(nvrtcCompileProgram) && BIND(nvrtcGetProgramLogSize) && BIND(nvrtcGetProgramLog) &&
        BIND(nvrtcGetCUBINSize) && BIND(nvrtcGetCUBIN) && BIND(nvrtcGetLoweredName) &&
        BIND(nvrtcDestroyProgram))
        return clc_ok();
    return clc_fail(CLC_NOT_FOUND, "compiling CUDA C++ needs NVRTC: " CLC_TOOLKIT_ADVICE(
                                       "nvrtc") "; or give a .ptx or .cubin file");
}

static bool is_blank(char letter)
{
    return letter && strchr(" \t\r\n", letter);
}

/* PTX opens with its version, after any comments. */
static bool is_ptx(const char *text)
{
    for (const char *end;; text = end) {
        if (is_blank(*text))
            end = text + 1;
        else if (strncmp(text, "//", 2) == 0)
            end = text + strcspn(text, "\n");
        else if (strncmp(text, "/*", 2) == 0 && (end = strstr(text + 2, "*/")))
            end += 2;
        else
            return clc_starts_with(text, ".version");
    }
}

bool clc_cuda_is_compiled(struct clc_bytes file)
{
    return clc_bytes_start_with(file, ELFMAG) || clc_bytes_start_with(file, CLC_FATBIN_MAGIC) ||
           is_ptx((const char *)file.data);
}

static void add(struct clc_buffer *words, const char *word)
{
    clc_buffer_append(words, (const void *)&word, sizeof word);
    words->failed |= !word;
}

static void add_own_options(const char *options, struct clc_arena *arena, struct clc_buffer *words)
{
    for (struct clc_build_option option; clc_build_option_next(&options, &option);) {
        const char *value = clc_build_option_value(&option, arena);
        bool names_gpu = value && !option.letter &&
                         (strncmp(value, "-arch", 5) == 0 || strncmp(value, "--gpu-arch", 10) == 0);
        if (names_gpu && !strchr(value, '='))
            clc_build_option_next(&options, &option);
        else if (option.letter == 'D' || option.letter == 'U')
            add(words, value ? clc_arena_printf(arena, "-%c%s", option.letter, value) : NULL);
        else if (!option.letter && !names_gpu)
            add(words, value);
    }
}

static void list_options(const struct nvrtc *nvrtc, const struct clc_cuda_source *source,
                         struct clc_arena *arena, struct clc_buffer *words)
{
    add(words, clc_arena_printf(arena, "-arch=sm_%u%s", source->architecture,
                                source->architecture >= FIRST_WITH_OWN_FEATURES ? "a" : ""));
    add_own_options(source->options, arena, words);
    if (source->with_lines && !strstr(source->options, "line") && !strstr(source->options, "-G"))
        add(words, "-lineinfo");
    for (size_t i = 0; i < source->folder_count; i++)
        add(words, clc_arena_printf(arena, "-I%s", source->folders[i]));
    Dl_info library;
    const char *end = dladdr((void *)nvrtc->nvrtcCreateProgram, &library)
                          ? strrchr(library.dli_fname, '/')
                          : NULL;
    for (size_t i = 0; end && i < 2; i++)
        add(words, clc_arena_printf(arena, "-I%.*s/../include%s", (int)(end - library.dli_fname),
                                    library.dli_fname, i ? "/cccl" : ""));
}

static clc_status run_compiler(const struct nvrtc *nvrtc, void *program, struct clc_bytes words,
                               struct clc_buffer *log)
{
    size_t size = 0;
    int failed = nvrtc->nvrtcCompileProgram(program, (int)(words.size / sizeof(char *)),
                                            (const char *const *)(const void *)words.data);
    nvrtc->nvrtcGetProgramLogSize(program, &size);
    char *room = (char *)clc_buffer_room(log, size + 1);
    if (room && size && nvrtc->nvrtcGetProgramLog(program, room) == 0)
        log->size += strnlen(room, size);
    return failed ? clc_build_log_failure(clc_buffer_text(log), "its program does not build")
                  : clc_ok();
}

static clc_status take_result(const struct nvrtc *nvrtc, void *program, const char *kernel,
                              struct clc_arena *arena, struct clc_cuda_compiled *compiled)
{
    size_t size = 0;
    const char *symbol;
    if (nvrtc->nvrtcGetCUBINSize(program, &size) != 0 || !size ||
        nvrtc->nvrtcGetLoweredName(program, kernel, &symbol) != 0)
        return clc_fail(CLC_UNSUPPORTED, "with these options NVRTC gives no code that can run");
    uint8_t *image = clc_arena_array(arena, size + 1, 1);
    *compiled = (struct clc_cuda_compiled){{image, size}, clc_arena_printf(arena, "%s", symbol)};
    if (!image || !compiled->symbol)
        return clc_no_memory();
    nvrtc->nvrtcGetCUBIN(program, image);
    return clc_ok();
}

clc_status clc_cuda_compile(const struct clc_cuda_driver *driver,
                            const struct clc_cuda_source *source, struct clc_arena *arena,
                            struct clc_cuda_compiled *compiled, struct clc_buffer *log)
{
    *compiled = (struct clc_cuda_compiled){source->file, NULL};
    if (clc_cuda_is_compiled(source->file))
        return clc_ok();
    static const char unnamed[] = "(anonymous namespace)::";
    const char *kernel = source->kernel;
    kernel += clc_starts_with(kernel, unnamed) ? strlen(unnamed) : 0;
    struct nvrtc nvrtc;
    struct clc_buffer words = {0};
    void *program = NULL;
    clc_status status;
    CLC_TRY(bind(driver, &nvrtc));
    list_options(&nvrtc, source, arena, &words);
    CLC_TRY_CLEANUP(clc_buffer_status(&words));
    if (nvrtc.nvrtcCreateProgram(&program, (const char *)source->file.data, source->path, 0, NULL,
                                 NULL) != 0 ||
        nvrtc.nvrtcAddNameExpression(program, kernel) != 0)
        CLC_TRY_CLEANUP(clc_no_memory());
    status = run_compiler(&nvrtc, program, clc_buffer_bytes(&words), log);
    if (clc_failed(status) && strstr(status.message, "__nv_name_map"))
        status = clc_fail(CLC_NOT_FOUND, "%s has no kernel '%s', or more than one", source->path,
                          kernel);
    if (!clc_failed(status))
        status = take_result(&nvrtc, program, kernel, arena, compiled);
cleanup:
    if (program)
        nvrtc.nvrtcDestroyProgram(&program);
    clc_buffer_free(&words);
    return status;
}

clc_status clc_cuda_load(const struct clc_cuda_driver *driver, const void *image, CUmodule *module)
{
    char log[2048] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)(sizeof log - 1)}; /* NOLINT(performance-no-int-to-ptr) */
    CUresult result = driver->cuModuleLoadDataEx(module, image, 2, options, values);
    return result != CUDA_SUCCESS && *log ? clc_build_log_failure(log, "its module does not load")
                                          : clc_cuda_status(result, "load its module");
}
