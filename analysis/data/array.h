/* A launch's memory argument as an array of items, read from the capture in bounded memory.
 * One thread at a time, as for the reader. */
#ifndef CLC_ANALYSIS_DATA_ARRAY_H
#define CLC_ANALYSIS_DATA_ARRAY_H

#include "analysis/data/operand.h"
#include "analysis/types/element.h"
#include "format/launch.h"

#include <stdio.h>

struct clc_array {
    const struct clc_reader *reader;
    const struct clc_content *content;
    uint64_t offset, size;         /* the argument's view, in bytes */
    const struct clc_image *image; /* NULL for a buffer or a pointer */
    const struct clc_type *type;
    struct clc_shape shape; /* in items: flat unless the operand has one */
    uint64_t count;
    const uint8_t *gathered; /* the items, where they do not lie in order */
};

/* The view and the type must outlive the array. The error says why there is no such data. */
CLC_CHECKED clc_status clc_array_open(const struct clc_reader *reader,
                                      const struct clc_launch_view *view, size_t index, bool after,
                                      const struct clc_type *type, struct clc_array *array);
/* Keeps the items in its first `size` bytes. */
void clc_array_cut(struct clc_array *array, uint64_t size);
/* Leaves out the items at its end that belong to other arrays of a pool. */
void clc_array_keep_own(struct clc_array *array, const struct clc_launch_view *view, size_t index);
/* Gives a transposed or sliced array its label's shape and order. The arena then holds its items.
 */
CLC_CHECKED clc_status clc_array_gather(struct clc_array *array,
                                        const struct clc_launch_operand *operand,
                                        struct clc_arena *arena);
/* Reads items, leaving out an image's padding. */
CLC_CHECKED clc_status clc_array_read(const struct clc_array *array, uint64_t first, size_t count,
                                      void *items);

/* Hands all the items to `visit`, some at a time. */
typedef clc_status (*clc_array_visitor)(const uint8_t *items, uint64_t first, size_t count,
                                        void *context);
CLC_CHECKED clc_status clc_array_visit(const struct clc_array *array, clc_array_visitor visit,
                                       void *context);
CLC_CHECKED clc_status clc_array_write(const struct clc_array *array, FILE *file);

#endif
