/* Moves contents into another capture's store. It remembers recent ones, so that what many launches
 * share is read once. One thread at a time. */
#ifndef CLC_FORMAT_COPY_STORE_H
#define CLC_FORMAT_COPY_STORE_H

#include "format/live.h"
#include "format/stream/reader.h"
#include "format/stream/writer.h"

/* Set the reader and the writer, and zero the rest. */
struct clc_store_copy {
    struct clc_reader *reader;
    struct clc_writer *writer;
    struct clc_copied *copied;
    struct clc_arena arena;
    struct clc_buffer names, bytes;
};

/* Gives `content` its location in the writer's store. One that is only a hash stays so. */
CLC_CHECKED clc_status clc_copy_content(struct clc_store_copy *copy, struct clc_content *content);
CLC_CHECKED clc_status clc_copy_live(struct clc_store_copy *copy, const struct clc_live *live,
                                     const struct clc_allocation *allocation,
                                     struct clc_content *content);
void clc_store_copy_free(struct clc_store_copy *copy);

#endif
