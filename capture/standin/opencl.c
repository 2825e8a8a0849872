/* Stands in for libOpenCL.so.1, for loaders that ignore layers. It holds no state of the capture.
 */
#include "capture/intercept/dispatch.h"

#include <stdatomic.h>

static const cl_icd_dispatch *_Atomic chosen;

static const cl_icd_dispatch *choose_table(void)
{
    bool final;
    const cl_icd_dispatch *table = clcapture_stand_in_table((const void *)&chosen, &final);
    if (final)
        atomic_store(&chosen, table);
    return table;
}

static inline const cl_icd_dispatch *table(void)
{
    const cl_icd_dispatch *known = atomic_load(&chosen);
    return known ? known : choose_table();
}

#define UNEXPORTED(...)
#define EXPORTED(name, type, give, parameters, names, ...)                                         \
    type name parameters                                                                           \
    {                                                                                              \
        give table()->name names;                                                                  \
    }
#include "generated/opencl_entries.h"
