/* NumPy's .npy files. Any thread may call these functions. */
#ifndef CLC_ANALYSIS_DATA_NPY_H
#define CLC_ANALYSIS_DATA_NPY_H

#include "analysis/data/array.h"

#define CLC_NPY_MAGIC "\x93NUMPY"

/* Appends the `descr` of a file's header, as a Python literal. */
void clc_npy_describe(const struct clc_type *type, struct clc_buffer *out);
/* Appends all that precedes the data of an array of items. A struct becomes a structured dtype. For
 * any other type the dtype is its scalar's, so a vector's lanes belong in `shape`. */
void clc_npy_header(const struct clc_type *type, const struct clc_shape *shape,
                    struct clc_buffer *out);
/* Writes the data that follows that header. Scalars that NumPy lacks become floats. */
CLC_CHECKED clc_status clc_npy_write(const struct clc_array *array, FILE *file);
/* The same conversion for items in memory. */
void clc_npy_append(const struct clc_type *type, const uint8_t *items, size_t count,
                    struct clc_buffer *out);
/* How many of the dtype's elements make one item of this type. */
uint32_t clc_npy_lanes(const struct clc_type *type);

bool clc_is_npy(struct clc_bytes file);
/* How many bytes of such items a file fills; 0 if it is malformed. */
uint64_t clc_npy_size(struct clc_bytes file, const struct clc_type *type);
/* It has no sizes if the file is malformed. */
struct clc_shape clc_npy_shape(struct clc_bytes file);
/* Fills `size` bytes of items from a file in either byte order and array order. The fields of a
 * struct go by name, and padding is left alone. A scalar that NumPy lacks is given as a float, or
 * as its bits. The error says what does not fit. */
CLC_CHECKED clc_status clc_npy_read(struct clc_bytes file, const struct clc_type *type, void *items,
                                    size_t size);

/* Reads a type as clc_type_read() does, or says which there are. */
CLC_CHECKED clc_status clc_npy_parse_type(const char *name, struct clc_type *type);
/* Such as "float32". The text lasts as a status message does. */
const char *clc_npy_type_name(char kind, size_t item_size);

#endif
