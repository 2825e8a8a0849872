/* Checks a process's stream: every checksum, and every reference from one record to another, to a
 * text or to stored bytes. One thread at a time, as for the reader. */
#ifndef CLC_FORMAT_VERIFY_H
#define CLC_FORMAT_VERIFY_H

#include "format/stream/reader.h"

struct clc_verification {
    /* Both may be NULL. `progress` gets further bytes of the pack that were checked. */
    void (*problem)(const char *message, void *context);
    void (*progress)(uint64_t bytes, void *context);
    void *context;
    /* Each call of clc_verify() adds to these. */
    uint64_t records, texts, chunks, bytes, problems;
};

/* Damage is counted and reported, and is no failure. */
CLC_CHECKED clc_status clc_verify(struct clc_reader *reader, struct clc_verification *verification);

#endif
