/* Prints every number of CUDA's description. It is built twice, on our header and on NVIDIA's, and
 * both must print the same. On NVIDIA's, each signature must also be the header's. */
#include "generated/cuda.c" /* NOLINT(bugprone-suspicious-include): the tables are the subject */

#include <inttypes.h>
#include <stdio.h>

#ifdef CLC_VENDOR_HEADERS
#undef cuGetProcAddress_v2
CUresult cuProfilerStart(void), cuProfilerStop(void); /* in a header of another package */
#define EXPORTED(name, type, give, parameters, ...)                                                \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), type parameters), #name);
#include "generated/cuda_entries.h"
#endif

int main(void)
{
    for (const struct clc_api_type *type = types; type < types + CLC_COUNT(types); type++) {
        printf("%s: %zu bytes\n", type->name, type->size);
        for (size_t i = 0; i < type->constant_count; i++)
            printf("%s = %" PRId64 "\n", type->constants[i].name, type->constants[i].value);
        for (size_t i = 0; i < type->member_count; i++)
            printf("%s.%s: %zu bytes at %zu\n", type->name, type->members[i].name,
                   type->members[i].size, type->members[i].offset);
    }
    printf("streams: %p %p\n", (void *)CU_STREAM_LEGACY, (void *)CU_STREAM_PER_THREAD);
    return 0;
}
