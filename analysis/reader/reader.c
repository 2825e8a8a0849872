#include "analysis/reader/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char last_error[1024];

enum clcapture_result result_of(clc_status status)
{
    if (!clc_failed(status))
        return CLCAPTURE_OK;
    (void)snprintf(last_error, sizeof(last_error), "%s", status.message);
    if (status.code == CLC_NOT_FOUND)
        return CLCAPTURE_NOT_FOUND;
    return status.code == CLC_DAMAGED ? CLCAPTURE_DAMAGED : CLCAPTURE_FAILED;
}

const char *clcapture_reader_error(void)
{
    return last_error;
}

enum clcapture_result clcapture_reader_open(const char *path, struct clcapture_reader **reader)
{
    struct clc_capture *capture;
    *reader = NULL;
    TRY(clc_capture_open(path, &capture));
    *reader = calloc(1, sizeof(**reader));
    if (!*reader) {
        clc_capture_close(capture);
        return result_of(clc_no_memory());
    }
    (*reader)->capture = capture;
    return CLCAPTURE_OK;
}

static void leave_process(struct clcapture_reader *reader)
{
    if (reader->calls)
        clc_cursor_close(reader->calls);
    clc_launch_free(&reader->view);
    clc_types_free(&reader->types);
    clc_buffer_free(&reader->numpy);
    clc_capture_release(reader->capture, reader->process);
    *reader = (struct clcapture_reader){.capture = reader->capture, .selector = reader->selector};
}

void clcapture_reader_close(struct clcapture_reader *reader)
{
    if (!reader)
        return;
    leave_process(reader);
    clc_selector_free(reader->selector);
    clc_capture_close(reader->capture);
    free(reader);
}

bool clcapture_reader_complete(struct clcapture_reader *reader)
{
    return clc_capture_complete(reader->capture);
}

unsigned clcapture_reader_process_count(const struct clcapture_reader *reader)
{
    return clc_capture_process_count(reader->capture);
}

enum clcapture_result clcapture_reader_select_process(struct clcapture_reader *reader,
                                                      unsigned process)
{
    struct clc_reader *stream;
    leave_process(reader);
    reader->process = process;
    return result_of(clc_capture_process(reader->capture, process, &stream));
}

/* A walk steps over what it cannot read, so its end says once whether it was whole. */
static enum clcapture_result end_walk(clc_status status, bool *ended)
{
    bool told = *ended;
    *ended = true;
    return told || !clc_failed(status) ? CLCAPTURE_END : result_of(status);
}

enum clcapture_result clcapture_reader_next_call(struct clcapture_reader *reader,
                                                 const struct clcapture_call **call)
{
    struct clc_reader *stream;
    struct clc_record record;
    clc_status status = clc_capture_process(reader->capture, reader->process, &stream);
    if (!clc_failed(status) && !reader->calls)
        status = clc_cursor_open(stream, CLC_KIND_BIT(CLC_RECORD_ENTRY), &reader->calls);
    if (clc_failed(status))
        return end_walk(status, &reader->calls_ended);
    if (!clc_cursor_next(reader->calls, &record))
        return end_walk(clc_reader_damage(stream), &reader->calls_ended);
    const struct clc_call *found = record.data;
    reader->call = (struct clcapture_call){found->id,       found->thread, found->function->name,
                                           found->start_ns, found->end_ns, found->returned,
                                           found->status};
    *call = &reader->call;
    return CLCAPTURE_OK;
}

static void describe_launch(const struct clc_launch_view *view, struct clcapture_launch *launch)
{
    *launch = (struct clcapture_launch){
        .id = view->launch.id,
        .call = view->launch.call,
        .kernel = view->kernel.name,
        .dimensions = view->launch.dimensions,
        .argument_count = view->launch.argument_count,
        .not_replayable = view->reason,
        .operand_count = view->operand_count,
        .api = clc_api_facts(view->launch.domain)->option,
        .operation = view->launch.operation,
        .place = view->launch.place,
    };
    launch->timed = clc_launch_duration(view, &launch->duration_ns);
    memcpy(launch->offset, view->launch.offset, sizeof(launch->offset));
    memcpy(launch->global, view->launch.global, sizeof(launch->global));
    memcpy(launch->local, view->launch.local, sizeof(launch->local));
}

enum clcapture_result clcapture_reader_next_launch(struct clcapture_reader *reader,
                                                   const struct clcapture_launch **launch)
{
    struct clc_reader *stream;
    uint64_t id;
    reader->has_launch = false;
    clc_status status = clc_capture_process(reader->capture, reader->process, &stream);
    if (clc_failed(status))
        return end_walk(status, &reader->launches_ended);
    for (bool selected = false; !selected;) {
        if (!clc_reader_next_id(stream, CLC_RECORD_LAUNCH, reader->next_id, &id))
            return end_walk(clc_reader_damage(stream), &reader->launches_ended);
        reader->next_id = id + 1;
        if (reader->selector)
            TRY(clc_launch_load_brief(stream, id, &reader->view));
        selected = !reader->selector || clc_launch_selected(reader->selector, &reader->view.launch,
                                                            &reader->view.kernel);
    }
    TRY(clc_launch_load(stream, id, &reader->view));
    describe_launch(&reader->view, &reader->launch);
    reader->has_launch = true;
    *launch = &reader->launch;
    return CLCAPTURE_OK;
}

void clcapture_reader_seek_launch(struct clcapture_reader *reader, uint64_t id)
{
    reader->next_id = id;
    reader->launches_ended = false;
}

enum clcapture_result clcapture_reader_select_launches(struct clcapture_reader *reader,
                                                       const char *selection)
{
    struct clc_selector *selector = NULL;
    if (selection)
        TRY(clc_selector_parse(selection, &selector));
    clc_selector_free(reader->selector);
    reader->selector = selector;
    return CLCAPTURE_OK;
}

static clc_status current_stream(struct clcapture_reader *reader, struct clc_reader **stream)
{
    if (!reader->has_launch)
        return clc_fail(CLC_INVALID,
                        "there is no current launch; call clcapture_reader_next_launch");
    return clc_capture_process(reader->capture, reader->process, stream);
}

clc_status find_operand(struct clcapture_reader *reader, size_t index, struct clc_reader **stream)
{
    const struct clc_launch_view *view = &reader->view;
    CLC_TRY(current_stream(reader, stream));
    if (index >= view->operand_count)
        return clc_fail(CLC_NOT_FOUND, "kernel %s has no argument %zu", view->kernel.name, index);
    return clc_ok();
}

enum clcapture_result clcapture_reader_argument(struct clcapture_reader *reader, size_t index,
                                                const struct clcapture_argument **argument)
{
    struct clc_reader *stream;
    TRY(find_operand(reader, index, &stream));
    const struct clc_argument *found = &reader->view.launch.arguments[index];
    const struct clc_kernel_parameter *parameter = clc_launch_parameter(&reader->view, index);
    bool by_value = found->kind == CLC_ARGUMENT_VALUE;
    reader->argument = (struct clcapture_argument){
        .name = parameter->name,
        .type = parameter->type,
        .value = by_value ? found->value.data : NULL,
        .has_memory = found->allocation && found->kind != CLC_ARGUMENT_PIPE,
        .size = by_value ? found->value.size : found->size,
    };
    *argument = &reader->argument;
    return CLCAPTURE_OK;
}

enum clcapture_result clcapture_reader_memory(struct clcapture_reader *reader, size_t index,
                                              enum clcapture_moment moment, uint64_t offset,
                                              size_t size, void *data)
{
    const struct clc_launch_view *view = &reader->view;
    struct clc_reader *stream;
    TRY(find_operand(reader, index, &stream));
    const struct clc_argument *argument = &view->launch.arguments[index];
    const struct clc_launch_memory *memory = clc_launch_memory(view, argument->allocation);
    struct clc_launch_operand operand = clc_operand(view, index);
    uint64_t start = clc_operand_whole(&operand).offset;
    uint64_t room = argument->offset + argument->size - start;
    if (!memory || offset > room || size > room - offset)
        return result_of(
            clc_fail(CLC_INVALID, "that range lies outside the memory of argument %zu", index));
    bool before = moment == CLCAPTURE_BEFORE;
    if (before ? !view->has_inputs : !view->has_outputs)
        return result_of(clc_fail(CLC_NOT_FOUND, "%s", before ? view->reason : view->unchecked));
    const struct clc_content *content = before ? &memory->before.content : &memory->after;
    if (!clc_content_stored(content))
        return result_of(clc_fail(CLC_NOT_FOUND, "only a hash of this memory was saved; its bytes "
                                                 "need a capture made with --memory full"));
    return result_of(clc_reader_content(stream, content, start + offset, size, data));
}

enum clcapture_result clcapture_reader_source(struct clcapture_reader *reader, const char **source)
{
    struct clc_launch_view *view = &reader->view;
    struct clc_reader *stream;
    struct clc_build build;
    TRY(current_stream(reader, &stream));
    TRY(clc_reader_find(stream, CLC_RECORD_BUILD, view->kernel.build, &view->arena, &build));
    if (build.origin != CLC_ORIGIN_SOURCE && !build.source.size)
        return result_of(clc_fail(CLC_NOT_FOUND,
                                  "the program of kernel %s was not built from one source",
                                  view->kernel.name));
    return result_of(clc_reader_text(stream, &build.source, &view->arena, source));
}
