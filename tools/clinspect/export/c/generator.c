/* export --format c: a folder with a program that runs one launch and checks its outputs. */
#include "tools/clinspect/export/c/generator.h"

#include "analysis/data/array.h"
#include "base/text/terminal.h"
#include "format/api/api.h"

#include <inttypes.h>
#include <string.h>

#define BYTES_PER_LINE 12

extern const char exported_data[], exported_support[], exported_images[], exported_svm[],
    exported_programs[], exported_driver[], exported_gpu[], exported_project[];

const char *c_constant(struct generator *generator, const char *type, uint64_t value)
{
    const char *name = clc_api_enum_name(type, (int64_t)value);
    /* CL/cl.h lacks the names that extensions give. */
    if (name && !strstr(name, "_KHR") && !strstr(name, "_EXT") && !strstr(name, "_INTEL"))
        return name;
    return clc_pool_printf(&generator->pool, "0x%" PRIx64, value);
}

const char *c_string(struct generator *generator, const char *text)
{
    struct clc_buffer out = {0};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at > '~')
            clc_buffer_printf(&out, "\\%03o", *at);
        else
            clc_buffer_printf(&out, "%s%c", strchr("\"\\?", *at) ? "\\" : "", *at);
    }
    return clc_pool_printf(&generator->pool, "\"%s\"", clc_pool_take(&generator->pool, &out));
}

void generate_bytes(struct generator *generator, struct clc_bytes bytes)
{
    emit(generator, "{");
    for (size_t i = 0; i < bytes.size; i++) {
        bool wraps = bytes.size > BYTES_PER_LINE / 2 && i % BYTES_PER_LINE == 0;
        emit(generator, "%s%s0x%02x", i ? "," : "",
             wraps ? "\n        "
             : i   ? " "
                   : "",
             bytes.data[i]);
    }
    emit(generator, bytes.size ? "}" : "0}");
}

clc_status save_text(struct generator *generator, const char *name, const char *text)
{
    return clc_output_member_bytes(&generator->folder, name, text, strlen(text));
}

clc_status save_content(struct generator *generator, const char *name,
                        const struct clc_content *content)
{
    struct clc_type bytes;
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &bytes);
    struct clc_array array = {.reader = generator->launch.reader,
                              .content = content,
                              .type = &bytes,
                              .count = content->size};
    struct clc_output output = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_output_member(&output, &generator->folder, name));
    CLC_TRY_CLEANUP(clc_array_write(&array, output.file));
    status = clc_output_commit(&output);
cleanup:
    clc_output_close(&output);
    return status;
}

static const char *generate_range(struct generator *generator, const char *name,
                                  const uint64_t sizes[3])
{
    if (!sizes[0] && !sizes[1] && !sizes[2])
        return "NULL";
    emit(generator, "    size_t %s[] = {", name);
    for (uint32_t i = 0; i < generator->launch.view.launch.dimensions; i++)
        emit(generator, "%s%" PRIu64 "%s", i ? ", " : "", sizes[i],
             sizes[i] > INT64_MAX ? "u" : "");
    emit(generator, "};\n");
    return name;
}

static void generate_launch(struct generator *generator)
{
    const struct clc_launch *launch = &generator->launch.view.launch;
    emit(generator, "\n");
    const char *offset = generate_range(generator, "offset", launch->offset);
    const char *global = generate_range(generator, "global", launch->global);
    const char *local = generate_range(generator, "local", launch->local);
    emit(generator,
         "    CHECK(clEnqueueNDRangeKernel(queue, kernel, %" PRIu32
         ", %s, %s, %s, 0, NULL, NULL));\n"
         "    CHECK(clFinish(queue));\n\n",
         launch->dimensions, offset, global, local);
}

static clc_status generate_opencl(struct generator *generator, const struct clc_device *device)
{
    emit(generator, "    open_device(%s, argc, argv);\n", c_string(generator, device->name));
    CLC_TRY(generate_kernel(generator));
    CLC_TRY(generate_memory(generator));
    CLC_TRY(generate_arguments(generator));
    generate_launch(generator);
    return generate_checks(generator);
}

static bool is_cuda(const struct generator *generator)
{
    return generator->launch.view.launch.domain == CLC_DOMAIN_CUDA;
}

static clc_status generate_body(struct generator *generator, const struct clc_device *device)
{
    CLC_TRY((is_cuda(generator) ? generate_cuda : generate_opencl)(generator, device));
    bool zeroed = false;
    for (size_t i = 0; i < generator->launch.view.memory_count; i++)
        zeroed |= generator->launch.view.memory[i].before.blank_count != 0;
    if (zeroed && generator->checks)
        emit(generator, "    if (differing)\n        puts(\"Zeros stand for input that "
                        "nothing wrote: does the kernel read it?\");\n");
    emit(generator, generator->checks ? "    return verdict(differing);\n"
                                      : "    puts(\"The kernel finished, but there are no recorded "
                                        "outputs to check.\");\n    return 2;\n");
    return generator->pool.failed ? clc_no_memory() : clc_buffer_status(&generator->body);
}

static void describe_origin(const struct generator *generator, const struct clc_device *device,
                            struct clc_buffer *out)
{
    const struct clc_launch_view *view = &generator->launch.view;
    clc_buffer_printf(out, "/* Runs the kernel ");
    standalone_remark(out, view->kernel.name);
    clc_buffer_printf(out, " as an application did in its launch %" PRIu64 ", on\n *     ",
                      view->launch.id);
    standalone_remark(
        out, clc_message("%s (%s), driver %s", device->name, device->version, device->driver));
    clc_buffer_printf(
        out, "\n * Exits with 0 if the outputs are as they were then, 1 if not, and 2 after "
             "an error.\n *\n"
             " *     cmake -S . -B build && cmake --build build\n"
             " *     build/repro [--device PART-OF-A-NAME] [--rtol X]\n */\n");
}

static clc_status save_program(struct generator *generator, const struct clc_device *device)
{
    const struct {
        const char *name, *text;
        bool used;
    } headers[] = {
        {"data.h", exported_data, true},
        {"driver.h", exported_driver, is_cuda(generator)},
        {"gpu.h", exported_gpu, is_cuda(generator)},
        {"support.h", exported_support, !is_cuda(generator)},
        {"images.h", exported_images, generator->uses_images},
        {"programs.h", exported_programs, generator->uses_programs},
        {"svm.h", exported_svm, generator->uses_svm},
    };
    struct clc_buffer text = {0};
    clc_status status;
    describe_origin(generator, device, &text);
    clc_buffer_printf(&text, "%s%s",
                      is_cuda(generator) ? "#define _POSIX_C_SOURCE 200809L\n"
                                         : "#define CL_TARGET_OPENCL_VERSION 300\n"
                                           "#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n",
                      generator->uses_programs ? "#define CL_USE_DEPRECATED_OPENCL_2_2_APIS\n"
                                               : "");
    for (size_t i = 0; i < CLC_COUNT(headers); i++) {
        if (!headers[i].used)
            continue;
        clc_buffer_printf(&text, "#include \"%s\"\n", headers[i].name);
        CLC_TRY_CLEANUP(save_text(generator, headers[i].name, headers[i].text));
    }
    clc_buffer_printf(&text, "\nint main(int argc, char **argv)\n{\n%s}\n",
                      clc_buffer_text(&generator->body));
    CLC_TRY_CLEANUP(clc_buffer_status(&text));
    CLC_TRY_CLEANUP(save_text(generator, "main.c", clc_buffer_text(&text)));
    status = save_text(generator, "CMakeLists.txt",
                       clc_message("%s%s", exported_project,
                                   is_cuda(generator)
                                       ? ""
                                       : "find_package(OpenCL REQUIRED)\n"
                                         "target_link_libraries(repro PRIVATE OpenCL::OpenCL)\n"));
cleanup:
    clc_buffer_free(&text);
    return status;
}

static clc_status write_c(const struct clc_export *request)
{
    struct generator generator = {.pool.arena = &generator.launch.arena};
    struct standalone *launch = &generator.launch;
    struct clc_device device;
    clc_status status;
    CLC_TRY_CLEANUP(standalone_open(launch, request));
    CLC_TRY_CLEANUP(clc_reader_find(launch->reader, CLC_RECORD_DEVICE, launch->view.launch.device,
                                    &launch->arena, &device));
    /* Names such as main.c and CMakeLists.txt must never replace a user's own. */
    CLC_TRY_CLEANUP(clc_output_new_directory(&generator.folder, request->path));
    CLC_TRY_CLEANUP(generate_body(&generator, &device));
    CLC_TRY_CLEANUP(save_program(&generator, &device));
    CLC_TRY_CLEANUP(clc_output_commit(&generator.folder));
    if (!generator.checks)
        clc_print_warning("the program runs the kernel, but has no recorded outputs to check");
cleanup:
    clc_output_close(&generator.folder);
    clc_buffer_free(&generator.body);
    standalone_close(launch);
    return status;
}

static const struct clc_export_format c_format = {
    "c", "a new folder with a C program that runs one launch and checks it", write_c};

CLC_EXPORT_FORMAT(c_format, 50)
