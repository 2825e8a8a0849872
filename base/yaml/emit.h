/* Writes one YAML document, whose root is a map, into a buffer. Every text stays a text, whatever
 * it looks like. A failure is remembered and reported at the end. One thread at a time. */
#ifndef CLC_BASE_YAML_EMIT_H
#define CLC_BASE_YAML_EMIT_H

#include "base/buffer.h"

#include <yaml.h>

struct clc_emitter {
    yaml_emitter_t yaml;
    yaml_event_t event; /* the one that is being sent */
    struct clc_buffer *out;
    size_t text_limit; /* a longer text is cut, and ends with "..." */
    bool failed;
};

void clc_emit_start(struct clc_emitter *emitter, struct clc_buffer *out, size_t text_limit);
CLC_CHECKED clc_status clc_emit_finish(struct clc_emitter *emitter);
/* About how many bytes have been written. */
size_t clc_emit_size(struct clc_emitter *emitter);

/* `key` is NULL for an item of a list. */
void clc_emit_map(struct clc_emitter *emitter, const char *key);
void clc_emit_map_end(struct clc_emitter *emitter);
void clc_emit_list(struct clc_emitter *emitter, const char *key);
void clc_emit_list_end(struct clc_emitter *emitter);
/* A byte that is not UTF-8 becomes the four characters \xNN. */
void clc_emit_text(struct clc_emitter *emitter, const char *key, const char *text);
void clc_emit_number(struct clc_emitter *emitter, const char *key, uint64_t number);
void clc_emit_bool(struct clc_emitter *emitter, const char *key, bool value);

#endif
