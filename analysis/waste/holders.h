/* What each live allocation is known to hold, in bounded memory. A table starts as NULL. */
#ifndef CLC_ANALYSIS_WASTE_HOLDERS_H
#define CLC_ANALYSIS_WASTE_HOLDERS_H

#include "analysis/history/moves.h"

#include <uthash.h>

#define PIECES 6

/* Bytes that crossed to or from an allocation. */
struct piece {
    struct clc_box box;
    struct clc_content content; /* size 0: an empty slot */
    bool read_back;
    uint64_t epoch;  /* the allocation still holds it if this is the current one */
    uint64_t device; /* 0 where the call names none */
};

struct holder {
    uint64_t allocation;
    struct piece pieces[PIECES];
    size_t next_piece;
    struct clc_content whole; /* after the last launch, where nothing has written since */
    uint64_t whole_epoch;
    struct clc_span unwritten; /* covers all bytes of `whole` that may be there by chance */
    UT_hash_handle hh;
};

/* Both may return NULL: the second, where the table is full. */
struct holder *holders_find(struct holder **holders, uint64_t allocation);
struct holder *holders_add(struct holder **holders, uint64_t allocation);
void holders_remove(struct holder **holders, struct holder *holder);
void holders_free(struct holder **holders);

/* The piece with the same place and bytes, or NULL. */
struct piece *holder_find_piece(struct holder *holder, const struct piece *wanted);
bool holder_whole_holds(const struct holder *holder, const struct clc_reader *reader,
                        const struct piece *piece);
void holder_overwrite(struct holder *holder, const struct clc_box *box);
void holder_remember(struct holder *holder, const struct piece *piece, bool changes_it);
/* Something wrote to the allocation for certain, or only perhaps. */
void holder_lose_track(struct holder *holder, bool for_certain);

#endif
