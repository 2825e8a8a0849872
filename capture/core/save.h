/* Hashes and stores memory where it lies, on all idle cores. The caller works too and returns when
 * all is written, so nothing is queued and no copy is made. Any thread may call these. */
#ifndef CLC_CAPTURE_CORE_SAVE_H
#define CLC_CAPTURE_CORE_SAVE_H

#include "base/buffer.h"
#include "format/ring/specials.h"
#include "format/store/stock.h"

/* Storing on many cores takes format version 2, so only a ring that brings much asks for that.
 * This is for an API that needs that version anyway: its uploads then do too. */
void save_in_new_format(void);

/* Both return why they gave up, or NULL. Without `store` they only hash. */
const char *save_content(const void *data, uint64_t size, bool store, struct clc_content *content);
/* For a content that arrives in parts: names this part's chunks, for clc_writer_tree(). */
const char *save_chunks(const void *data, uint64_t size, bool store, struct clc_chunk *chunks);
/* The same for chunks that a device has brought, which lie apart and do not change. */
const char *save_pieces(const struct clc_bytes *pieces, size_t count, struct clc_chunk *chunks);
const char *save_tree(const struct clc_chunk *chunks, uint64_t size, bool store,
                      struct clc_content *content);
/* Names chunks by their digests, with their special_counts for a location. */
void save_digests(const void *data, uint64_t size, const struct specials *specials,
                  struct clc_chunk *chunks);

/* --keep-last drops what no recent record names. So store under a lease, which is zeroed first,
 * until the record is written or the content is held. Holding one sets `place`, and lets go of what
 * was there. */
void save_lease(struct clc_lease *lease);
void save_end_lease(struct clc_lease *lease);
void save_hold(struct clc_content *place, struct clc_content content);

#endif
