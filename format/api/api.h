/* The described APIs: their functions, types and constants. Any thread may call these functions.
 *
 * The generated header declares, for each OpenCL function, the constant CLC_API_<name>, which is
 * its number and below CLC_API_OPENCL_LIMIT, and `struct <name>_args`, which overlays the slots.
 * An older signature's name ends in the first version that had it: clCommandCopyBufferKHR_0_9_0.
 * `clc_opencl_functions[CLC_API_clFinish]` is a function's row. */
#ifndef CLC_FORMAT_API_API_H
#define CLC_FORMAT_API_API_H

#include "generated/opencl.h"

/* The newest signature with this name, in any API, or NULL. */
const struct clc_api_function *clc_api_find(const char *name);
/* The function with this id, or NULL. */
const struct clc_api_function *clc_api_function_of(uint64_t id);
/* The description that a capture's function record was made from. NULL: this version has none. */
const struct clc_api_function *clc_api_describe(const struct clc_function *record);
/* The signature that fits this version of `function->older->extension`. */
const struct clc_api_function *clc_api_variant(const struct clc_api_function *function,
                                               uint32_t version);

/* Each returns NULL for what it does not know. The `constants` of the types "cl_device_info" and
 * "cl_platform_info" list the queries. */
const struct clc_api_type *clc_api_find_type(const char *name);
const struct clc_api_constant *clc_api_find_constant(const struct clc_api_type *type,
                                                     int64_t value);
const char *clc_api_enum_name(const char *type, int64_t value);
/* Never NULL. The text of an unknown OpenCL code lasts until this thread's next call. */
const char *clc_api_error_name(int code);

/* Of a kernel's parameter: global and constant memory are both given as buffers. */
static inline uint32_t clc_api_passed_as(uint32_t address_space)
{
    return address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? CL_KERNEL_ARG_ADDRESS_GLOBAL
                                                           : address_space;
}

/* Appends a number as its type shows it: "CL_MEM_READ_ONLY|CL_MEM_COPY_HOST_PTR". */
void clc_api_format_number(const struct clc_api_type *type, uint64_t number,
                           struct clc_buffer *out);
/* Appends the bytes that a query returned as text. A string is not quoted. */
void clc_api_format_info(const struct clc_api_constant *query, const void *data, size_t size,
                         struct clc_buffer *out);

/* Walks a property list. Zero-initialise it, and give it each word in turn. */
struct clc_api_property_walk {
    const struct clc_api_constant *key;
    bool in_value, ended;
};
/* The type of this word: `list` itself for a key, NULL for an unknown key's value. */
const struct clc_api_type *clc_api_property_step(struct clc_api_property_walk *walk,
                                                 const struct clc_api_type *list, uint64_t word);

#endif
