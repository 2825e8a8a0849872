/* What labels mean: their element types, where their elements lie, and how they read.
 * Any thread may call these functions. */
#ifndef CLC_FORMAT_RECORD_LABEL_H
#define CLC_FORMAT_RECORD_LABEL_H

#include "format/record/records.h"

struct clc_label_type {
    const char *name;                     /* as NumPy and PyTorch have it */
    const char *scalar;                   /* of one lane, as a kernel's parameter would have it */
    uint8_t size, lanes;                  /* a complex number has two lanes */
    uint8_t exponent_bits, mantissa_bits; /* of one lane; 0 unless it is floating */
    bool finite; /* it has no Inf, and is NaN only where all those bits are set */
};

/* NULL for a name that this version does not know. */
const struct clc_label_type *clc_label_type(const char *name);

/* The bytes that elements of `item_size` span, and how many of them lie before element [0,0,...].
 * False: there is no element, or the sums overflow. */
bool clc_axes_span(const struct clc_label_axis *axes, size_t rank, uint64_t item_size,
                   uint64_t *size, uint64_t *before);
/* The offset of element [0,0,...] in its allocation. */
uint64_t clc_label_origin(const struct clc_label *label);

/* The label that an argument points into, or the pointer at `position` of its value; or NULL. */
const struct clc_label *clc_label_find(const struct clc_launch *launch, size_t argument,
                                       uint64_t position);

/* Of the element that holds this byte of the allocation. False: none does. */
bool clc_label_coordinates(const struct clc_label *label, uint64_t offset,
                           uint64_t at[CLC_MAX_RANK]);

/* Appends "bfloat16[64,512]". */
void clc_label_print(const struct clc_label *label, struct clc_buffer *out);
/* Appends "aten::sqrt at model.py:88", or the part that is known. False: neither is. */
bool clc_launch_print_origin(const struct clc_launch *launch, struct clc_buffer *out);
/* The same for a message, with the kernel's name where no operator is known. Accepts a NULL launch.
 * It lasts until this thread's next clc_message(). */
const char *clc_launch_caption(const struct clc_launch *launch, const char *kernel);

#endif
