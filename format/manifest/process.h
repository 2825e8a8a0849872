/* The manifest's account of one process. One thread at a time, as for the reader. */
#ifndef CLC_FORMAT_MANIFEST_PROCESS_H
#define CLC_FORMAT_MANIFEST_PROCESS_H

#include "base/yaml/emit.h"
#include "format/stream/reader.h"

struct clc_manifest_writer {
    struct clc_emitter emitter;
    bool abridged; /* a list was cut short */
};

/* Whether a list that has `count` items may have one more. */
bool clc_manifest_has_room(struct clc_manifest_writer *writer, size_t count);
void clc_manifest_emit_texts(struct clc_manifest_writer *writer, const char *key,
                             const char *const *texts, size_t count);
void clc_manifest_emit_process(struct clc_manifest_writer *writer, struct clc_reader *reader);

#endif
