/* Hashes and stores memory where it lies, on all idle cores. The caller works too and returns when
 * all is written, so nothing is queued and no copy is made. Any thread may call these. */
#ifndef CLC_CAPTURE_CORE_SAVE_H
#define CLC_CAPTURE_CORE_SAVE_H

#include "base/buffer.h"
#include "format/store/content.h"

/* Both return why they gave up, or NULL. Without `store` they only hash. */
const char *save_content(const void *data, uint64_t size, bool store, struct clc_content *content);
/* For a content that arrives in parts: names this part's chunks, for clc_writer_tree(). */
const char *save_chunks(const void *data, uint64_t size, bool store, struct clc_chunk *chunks);
/* The same for chunks that lie apart. */
const char *save_pieces(const struct clc_bytes *pieces, size_t count, struct clc_chunk *chunks);
const char *save_tree(const struct clc_chunk *chunks, uint64_t size, bool store,
                      struct clc_content *content);

#endif
