#include "base/yaml/emit.h"

#include "base/text/escape.h"

#include <inttypes.h>
#include <string.h>

static int collect(void *out, unsigned char *data, size_t size)
{
    clc_buffer_append(out, data, size);
    return 1;
}

static void send(struct clc_emitter *emitter, int made)
{
    if (made && emitter->failed)
        yaml_event_delete(&emitter->event);
    else if (!made || !yaml_emitter_emit(&emitter->yaml, &emitter->event))
        emitter->failed = true;
}

static void scalar(struct clc_emitter *emitter, const char *text, yaml_scalar_style_t style)
{
    send(emitter,
         yaml_scalar_event_initialize(&emitter->event, NULL, NULL, (const yaml_char_t *)text,
                                      (int)strlen(text), 1, 1, style));
}

static void emit_key(struct clc_emitter *emitter, const char *key)
{
    if (key)
        scalar(emitter, key, YAML_PLAIN_SCALAR_STYLE);
}

void clc_emit_start(struct clc_emitter *emitter, struct clc_buffer *out, size_t text_limit)
{
    *emitter = (struct clc_emitter){.out = out, .text_limit = text_limit};
    emitter->failed = !yaml_emitter_initialize(&emitter->yaml);
    yaml_emitter_set_output(&emitter->yaml, collect, out);
    yaml_emitter_set_unicode(&emitter->yaml, 1);
    yaml_emitter_set_width(&emitter->yaml, -1);
    send(emitter, yaml_stream_start_event_initialize(&emitter->event, YAML_UTF8_ENCODING));
    send(emitter, yaml_document_start_event_initialize(&emitter->event, NULL, NULL, NULL, 1));
    clc_emit_map(emitter, NULL);
}

clc_status clc_emit_finish(struct clc_emitter *emitter)
{
    clc_emit_map_end(emitter);
    send(emitter, yaml_document_end_event_initialize(&emitter->event, 1));
    send(emitter, yaml_stream_end_event_initialize(&emitter->event));
    yaml_emitter_delete(&emitter->yaml);
    return emitter->failed ? clc_no_memory() : clc_buffer_status(emitter->out);
}

size_t clc_emit_size(struct clc_emitter *emitter)
{
    if (!emitter->failed && !yaml_emitter_flush(&emitter->yaml))
        emitter->failed = true;
    return emitter->out->size;
}

void clc_emit_map(struct clc_emitter *emitter, const char *key)
{
    emit_key(emitter, key);
    send(emitter, yaml_mapping_start_event_initialize(&emitter->event, NULL, NULL, 1,
                                                      YAML_BLOCK_MAPPING_STYLE));
}

void clc_emit_map_end(struct clc_emitter *emitter)
{
    send(emitter, yaml_mapping_end_event_initialize(&emitter->event));
}

void clc_emit_list(struct clc_emitter *emitter, const char *key)
{
    emit_key(emitter, key);
    send(emitter, yaml_sequence_start_event_initialize(&emitter->event, NULL, NULL, 1,
                                                       YAML_BLOCK_SEQUENCE_STYLE));
}

void clc_emit_list_end(struct clc_emitter *emitter)
{
    send(emitter, yaml_sequence_end_event_initialize(&emitter->event));
}

void clc_emit_text(struct clc_emitter *emitter, const char *key, const char *text)
{
    struct clc_buffer valid = {0};
    for (size_t rest = strlen(text), size; rest; text += size, rest -= size) {
        if (valid.size >= emitter->text_limit) {
            clc_buffer_printf(&valid, "...");
            break;
        }
        size = clc_utf8_length(text, rest);
        if (size)
            clc_buffer_append(&valid, text, size);
        else
            clc_buffer_printf(&valid, "\\x%02x", (unsigned char)*text);
        size += !size;
    }
    emit_key(emitter, key);
    scalar(emitter, clc_buffer_text(&valid), YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    emitter->failed |= valid.failed;
    clc_buffer_free(&valid);
}

void clc_emit_number(struct clc_emitter *emitter, const char *key, uint64_t number)
{
    char text[24];
    (void)snprintf(text, sizeof(text), "%" PRIu64, number);
    emit_key(emitter, key);
    scalar(emitter, text, YAML_PLAIN_SCALAR_STYLE);
}

void clc_emit_bool(struct clc_emitter *emitter, const char *key, bool value)
{
    emit_key(emitter, key);
    scalar(emitter, value ? "true" : "false", YAML_PLAIN_SCALAR_STYLE);
}
