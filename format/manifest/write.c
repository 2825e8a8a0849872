#include "base/file.h"
#include "format/manifest/manifest.h"
#include "format/manifest/process.h"

#include <fcntl.h>
#include <inttypes.h>

#define HEADER "format: clcapture\nformat_version: %d\n"

static void emit_totals(struct clc_emitter *out, const struct clc_totals *totals)
{
    clc_emit_bool(out, "complete", totals->complete);
    clc_emit_map(out, "totals");
    clc_emit_number(out, "processes", totals->processes);
    clc_emit_number(out, "calls", totals->calls);
    clc_emit_number(out, "launches", totals->launches);
    clc_emit_number(out, "bytes", totals->bytes);
    clc_emit_map_end(out);
}

/* `capture` is NULL for a run that has only just started. */
static clc_status emit_body(struct clc_capture *capture, const struct clc_run *run,
                            struct clc_buffer *body)
{
    struct clc_totals totals = capture ? clc_capture_totals(capture) : (struct clc_totals){0};
    struct clc_manifest_writer writer = {0};
    struct clc_emitter *out = &writer.emitter;
    clc_emit_start(out, body, CLC_MANIFEST_MAX_TEXT);
    clc_emit_text(out, "written_by", "clcapture " CLC_VERSION);
    clc_manifest_emit_texts(&writer, "command", run->command, run->command_count);
    clc_emit_text(out, "ending", run->ending ? run->ending : "");
    clc_emit_bool(out, "signalled", run->signalled);
    emit_totals(out, &totals);
    clc_emit_list(out, "processes");
    for (unsigned i = 0; i < totals.processes && clc_manifest_has_room(&writer, i); i++) {
        struct clc_reader *reader;
        if (!clc_failed(clc_capture_process(capture, i, &reader)))
            clc_manifest_emit_process(&writer, reader);
        clc_capture_release(capture, i);
    }
    clc_emit_list_end(out);
    clc_emit_bool(out, "abridged", writer.abridged);
    return clc_emit_finish(out);
}

/* The checksum stands near the top, so that a file cut short has either it or too little to use. */
static clc_status add_header(struct clc_buffer *body, struct clc_buffer *text)
{
    struct clc_arena arena = {0};
    const struct clc_yaml *root;
    clc_buffer_printf(text, HEADER "%s", CLC_FORMAT_VERSION, clc_buffer_text(body));
    CLC_TRY(clc_buffer_status(text));
    clc_status status = clc_yaml_parse(CLC_MANIFEST_FILE, clc_buffer_bytes(text), &arena, &root);
    if (!clc_failed(status)) {
        clc_buffer_clear(text);
        clc_buffer_printf(text, HEADER "checksum: \"%016" PRIx64 "\"\n%s", CLC_FORMAT_VERSION,
                          clc_manifest_checksum(root), clc_buffer_text(body));
        status = clc_buffer_status(text);
    }
    clc_arena_free(&arena);
    return status;
}

static clc_status write_manifest(const char *path, struct clc_capture *capture,
                                 const struct clc_run *run)
{
    struct clc_buffer body = {0}, text = {0}, name = {0};
    clc_status status;
    CLC_TRY_CLEANUP(emit_body(capture, run, &body));
    CLC_TRY_CLEANUP(add_header(&body, &text));
    clc_buffer_printf(&name, "%s/" CLC_MANIFEST_FILE, path);
    CLC_TRY_CLEANUP(clc_buffer_status(&name));
    status = clc_file_replace(AT_FDCWD, clc_buffer_text(&name), text.data, text.size);
cleanup:
    clc_buffer_free(&name);
    clc_buffer_free(&body);
    clc_buffer_free(&text);
    return status;
}

clc_status clc_manifest_write(struct clc_capture *capture, const struct clc_run *run)
{
    return write_manifest(clc_capture_path(capture), capture, run);
}

clc_status clc_manifest_write_empty(const char *path, const struct clc_run *run)
{
    return write_manifest(path, NULL, run);
}
