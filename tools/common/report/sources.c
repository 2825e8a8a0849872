/* The programs' sources, each once, and line for line as the compiler saw them. */
#include "analysis/share/private.h"
#include "analysis/timeline/program.h"
#include "base/text/build_options.h"
#include "tools/common/report/page.h"

enum {
    LONGEST_SOURCE = 1 << 20,
    MOST_SOURCE_BYTES = 16 << 20,
};

static void write_unit(struct clc_page *page, struct program *program,
                       const struct program_unit *unit)
{
    struct clc_json *json = &page->lists[CLC_PAGE_SOURCES];
    const struct clc_process *process = clc_reader_info(program->reader)->process;
    struct clc_buffer options = {0};
    clc_build_options_without_folders(unit->build.options, &options);
    bool fits =
        unit->build.source.size <= LONGEST_SOURCE && page->source_bytes <= MOST_SOURCE_BYTES;
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "options",
                    clc_public_text(process, clc_buffer_text(&options), &program->arena));
    clc_json_string(json, "text",
                    fits ? clc_public_source(process, unit->source, &program->arena) : NULL);
    clc_json_end_object(json);
    page->source_bytes += fits ? unit->build.source.size : 0;
    clc_buffer_free(&options);
}

static void write_program(struct clc_page *page, struct clc_reader *reader,
                          const struct clc_launch_view *view)
{
    struct clc_json *json = &page->lists[CLC_PAGE_SOURCES];
    struct program program = {.reader = reader};
    clc_status status = program_load(&program, view->kernel.build, view->kernel.name);
    clc_json_begin_object(json, NULL);
    if (clc_failed(status))
        clc_json_string(json, "lacking",
                        view->launch.domain == CLC_DOMAIN_CUDA
                            ? "A CUDA module has no source."
                            : clc_public_text(clc_reader_info(reader)->process, status.message,
                                              &program.arena));
    clc_json_begin_array(json, "units");
    for (size_t i = 0; !clc_failed(status) && i < program.unit_count; i++)
        write_unit(page, &program, &program.units[i]);
    clc_json_end_array(json);
    clc_json_end_object(json);
    program_free(&program);
}

void clc_page_source(struct clc_page *page, const char *key, struct clc_reader *reader,
                     uint64_t owner, const struct clc_launch_view *view)
{
    uint64_t program[] = {owner, view->kernel.build};
    size_t number;
    if (clc_page_enter(page, CLC_PAGE_SOURCES, program, sizeof program, &number))
        write_program(page, reader, view);
    clc_json_unsigned(&page->json, key, number);
}
