/* Inside the replay library: what a resident holds, in terms of a capture's contents.
 * `relocation` translates the pointers in it, and may be NULL. */
#ifndef CLC_REPLAY_ENGINE_CONTENTS_H
#define CLC_REPLAY_ENGINE_CONTENTS_H

#include "replay/engine/relocation.h"
#include "replay/engine/resident.h"

/* Brings `resident->chunks` up to date. */
CLC_CHECKED clc_status clc_contents_scan(struct clc_resident *resident,
                                         struct clc_relocation *relocation);
CLC_CHECKED clc_status clc_contents_hash(struct clc_resident *resident,
                                         struct clc_relocation *relocation,
                                         struct clc_content *content);
/* Uploads the chunks that differ from a stored content's. Sets `*relocated` if it moved a pointer.
 */
CLC_CHECKED clc_status clc_contents_put(struct clc_resident *resident,
                                        const struct clc_content *content,
                                        struct clc_relocation *relocation, bool *relocated);
/* Whether it has just the bytes that putting the content there would give it. */
CLC_CHECKED clc_status clc_contents_hold(struct clc_resident *resident,
                                         const struct clc_content *content,
                                         struct clc_relocation *relocation, bool *holds,
                                         bool *relocated);
/* Reads with pointers mapped back. `data` must not be the session's window. */
CLC_CHECKED clc_status clc_contents_read(struct clc_resident *resident,
                                         struct clc_relocation *relocation, uint64_t offset,
                                         uint64_t size, void *data);

#endif
