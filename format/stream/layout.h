/* The names of a stream's files. */
#ifndef CLC_FORMAT_STREAM_LAYOUT_H
#define CLC_FORMAT_STREAM_LAYOUT_H

#include "base/arena.h"
#include "format/record/records.h"

#include <inttypes.h>
#include <stdio.h>

#define STREAM_PREFIX "process-"
#define STREAM_DIRECTORY STREAM_PREFIX "%u"
#define RECORDS_FILE "records.bin"
#define INDEX_FILE "index.bin"
#define LIVE_FILE "live.log"
#define PACK_FILE "chunks.pack"
#define TEXTS_DIRECTORY "programs"
/* Beside the streams, in place of those that could not be made. */
#define MISSED_FILE "missed-process"

enum {
    MAX_STREAMS = 100000,
    TEXT_NAME_SIZE = 40
};

/* A text is named by its hash alone, so no name in a capture is ever used as a path. */
static inline void layout_text_name(const struct clc_text *text, char name[TEXT_NAME_SIZE])
{
    snprintf(name, TEXT_NAME_SIZE, "%016" PRIx64 "%016" PRIx64 ".cl", text->hash.high,
             text->hash.low);
}

#endif
