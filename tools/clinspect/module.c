#include "tools/clinspect/module.h"

#include "base/text/escape.h"
#include "base/text/json.h"
#include "base/text/terminal.h"
#include "format/api/cuda/code.h"
#include "format/fingerprint.h"

#include <stdlib.h>
#include <string.h>

/* PTX before a cubin, and the newest of either that its GPU can run. */
static bool choose_code(struct clc_bytes module, unsigned architecture, struct clc_cuda_code *best)
{
    struct clc_cuda_code code;
    unsigned best_rank = 0;
    for (size_t at = 0; clc_cuda_next_code(module, &at, &code);) {
        unsigned rank = (code.kind == CLC_CUDA_PTX ? 2U : 1U) << 16 | code.architecture;
        if (rank > best_rank && clc_cuda_code_runs(&code, architecture)) {
            best_rank = rank;
            *best = code;
        }
    }
    return best_rank;
}

static clc_status read_module(struct clc_reader *reader, const struct clc_launch_view *view,
                              struct clc_arena *arena, struct clc_cuda_code *code)
{
    struct clc_build build;
    struct clc_device device;
    CLC_TRY(clc_reader_find(reader, CLC_RECORD_BUILD, view->kernel.build, arena, &build));
    CLC_TRY(clc_reader_find(reader, CLC_RECORD_DEVICE, view->launch.device, arena, &device));
    if (!build.result_count || !clc_content_stored(&build.results[0].binary))
        return clc_fail(CLC_NOT_FOUND, "the module of '%s' was not saved", view->kernel.name);
    const struct clc_content *content = &build.results[0].binary;
    uint8_t *image = clc_arena_array(arena, content->size + 1, 1);
    if (!image)
        return clc_no_memory();
    CLC_TRY(clc_reader_content(reader, content, 0, content->size, image));
    const char *number = device.version + strcspn(device.version, "0123456789");
    return choose_code((struct clc_bytes){image, content->size},
                       (unsigned)strtoul(number, NULL, 10), code)
               ? clc_ok()
               : clc_fail(CLC_UNSUPPORTED, "the module of '%s' has no PTX or cubin for its GPU",
                          view->kernel.name);
}

static void print_json(struct clc_reader *reader, const struct clc_launch_view *view,
                       struct clc_bytes ptx)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    clc_json_unsigned(&json, "process", clc_reader_info(reader)->number);
    clc_json_unsigned(&json, "id", view->launch.id);
    clc_json_string(&json, "kernel", view->kernel.name);
    clc_json_text(&json, "source", (const char *)ptx.data, ptx.size);
    clc_json_end_object(&json);
}

clc_status print_program_line(struct clc_reader *reader, const struct clc_launch_view *view,
                              FILE *out)
{
    struct clc_buffer line = {0};
    clc_status status = clc_print_program_line(reader, view, &line);
    if (line.size)
        clc_print_note("several programs have this kernel; for --replace, this one is %s@%.8s",
                       view->kernel.name, strrchr(clc_buffer_text(&line), ' ') + 1);
    if (out)
        fputs(clc_buffer_text(&line), out);
    clc_buffer_free(&line);
    return status;
}

static clc_status print_code(struct clc_reader *reader, const struct clc_launch_view *view,
                             bool is_ptx, struct clc_bytes code, bool json, struct clc_arena *arena)
{
    bool to_terminal = clc_is_terminal(stdout);
    if (!is_ptx && (json || to_terminal))
        return clc_fail(CLC_NOT_FOUND,
                        "'%s' has no source or PTX; add '> kernel.cubin'%s to get its cubin",
                        view->kernel.name, json ? ", without --json," : "");
    if (is_ptx)
        code.size = strnlen((const char *)code.data, code.size);
    const char *text = to_terminal ? clc_arena_copy(arena, code.data, code.size) : NULL;
    if (json)
        print_json(reader, view, code);
    else if (text)
        clc_write_escaped(stdout, CLC_ESCAPE_TERMINAL, text);
    else
        fwrite(code.data, 1, code.size, stdout);
    clc_print_note("the app did not compile it through NVRTC, so this is its %s",
                   is_ptx ? "PTX" : "cubin");
    return print_program_line(reader, view, is_ptx && !json ? stdout : NULL);
}

clc_status show_module(struct clc_reader *reader, const struct clc_launch_view *view, bool json)
{
    struct clc_arena arena = {0};
    struct clc_buffer room = {0};
    struct clc_cuda_code code = {0};
    struct clc_bytes bytes;
    clc_status status;
    CLC_TRY_CLEANUP(read_module(reader, view, &arena, &code));
    status =
        clc_cuda_unpack(&code, &room, &bytes)
            ? print_code(reader, view, code.kind == CLC_CUDA_PTX, bytes, json, &arena)
            : clc_fail(CLC_DAMAGED, "the module of '%s' cannot be unpacked", view->kernel.name);
cleanup:
    clc_buffer_free(&room);
    clc_arena_free(&arena);
    return status;
}
