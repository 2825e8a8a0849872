/* What the parts of the reader share. */
#ifndef CLC_FORMAT_STREAM_READER_STATE_H
#define CLC_FORMAT_STREAM_READER_STATE_H

#include "format/record/schema.h"
#include "format/store/pack.h"
#include "format/stream/lookup.h"
#include "format/stream/reader.h"

struct clc_reader {
    struct catalog catalog;
    struct lookup lookup;
    struct pack_reader pack;
    struct clc_stream_info info;
    struct clc_process process;
    struct known_function *functions;
    struct clc_arena arena;
    bool met_unknown_field;
};

/* Turns an entry into a call. `returned` is its return, or NULL to have it looked up. The entry's
 * body may be one that lookup_find() gave. */
CLC_CHECKED clc_status reader_decode_call(struct clc_reader *reader, const struct frame *entry,
                                          const struct frame *returned, uint32_t thread,
                                          struct clc_arena *arena, struct clc_call *call);
CLC_CHECKED clc_status reader_decode(struct clc_reader *reader, const struct clc_schema *schema,
                                     struct clc_bytes body, struct clc_arena *arena, void *record);
void reader_forget_functions(struct clc_reader *reader);
clc_status reader_malformed(struct clc_reader *reader);

#endif
