/* Fills the bytes of an argument from a user's numbers or file. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_SLOT_H
#define CLC_REPLAY_WORKBENCH_SLOT_H

#include "analysis/data/strided.h"

/* What an argument takes. */
struct slot {
    struct clc_type type;
    uint64_t size;
    uint8_t *data;
    struct clc_arena *arena;
    bool resizable;             /* a file may have any size */
    struct clc_shape shape;     /* of its items, where that is known */
    const char *declared;       /* the parameter's type, or "" */
    bool open;                  /* where its array ends is not known, so a file may be shorter */
    struct clc_strided strided; /* numbers and a .npy file go by it; raw bytes do not */
};

/* `text` is @FILE, or numbers whose plain form is `plain`. The data lies in the slot's arena. */
CLC_CHECKED clc_status slot_fill(const char *text, const char *plain, struct slot *slot);
/* Whether the text is meant as TYPE[COUNT]. The second gives so many zeros. */
bool slot_is_array(const char *text);
CLC_CHECKED clc_status slot_fill_array(const char *text, struct slot *slot);

#endif
