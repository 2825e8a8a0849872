#include "base/process/environment.h"

#include "base/number.h"
#include "base/status.h"
#include "base/text/selector.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char *const rank_variables[] = {
    "OMPI_COMM_WORLD_RANK", "PMIX_RANK",   "PMI_RANK",       "MV2_COMM_WORLD_RANK",
    "PALS_RANKID",          "ALPS_APP_PE", "FLUX_TASK_RANK", "SLURM_PROCID",
};

/* A vendor's prefix alone is too wide: INTEL_LICENSE_FILE and NVIDIA_API_KEY are not ours. */
static const char kept[] =
    "@(OCL_*|OPENCL_*|CL_CONFIG_*|CL_CONTEXT_*|CL_LOG_ERRORS|POCL_*|OCLGRIND_*|RUSTICL_*|"
    "CLOVER_*|CLVK_*|PYOPENCL_*|AMD_OCL_*|GPU_MAX_*|GPU_FORCE_*|GPU_SINGLE_ALLOC_PERCENT|"
    "GPU_USE_SYNC_OBJECTS|GPU_DEVICE_ORDINAL|HSA_*|ROC_*|ROCR_VISIBLE_DEVICES|"
    "CUDA_VISIBLE_DEVICES|CUDA_DEVICE_ORDER|CUDA_CACHE_*|CUDA_MODULE_*|CUDA_LAUNCH_BLOCKING|IGC_*|"
    "NEO_CACHE_*|NEOReadDebugKeys|OverrideDefaultFP64Settings|ZE_*|ONEAPI_DEVICE_SELECTOR|OMP_*|"
    "LIBOMPTARGET_*)";

static const char secret[] =
    "@(*TOKEN*|*SECRET*|*PASS*|*KEY|*KEY_*|*AUTH*|*CRED*|*LICENS*|*COOKIE*)";

bool clc_environment_starts_ranks(void)
{
    static const char *const starters[] = {"mpirun",  "mpirun.*",        "mpiexec", "mpiexec.*",
                                           "orterun", "orted",           "prterun", "prte",
                                           "prted",   "hydra_pmi_proxy", NULL};
    return clc_globs_match(starters, program_invocation_short_name, 0);
}

bool clc_environment_matters(const char *entry)
{
    char name[128];
    size_t size = strcspn(entry, "=");
    if (size >= sizeof(name) || !entry[size])
        return false;
    memcpy(name, entry, size);
    name[size] = '\0';
    return fnmatch(kept, name, FNM_EXTMATCH) == 0 &&
           fnmatch(secret, name, FNM_EXTMATCH | FNM_CASEFOLD) != 0;
}

const char *clc_environment_first_set(const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *value = getenv(names[i]);
        if (value && *value)
            return names[i];
    }
    return NULL;
}

const char *clc_environment_rank_variable(void)
{
    return clc_environment_first_set(rank_variables, CLC_COUNT(rank_variables));
}

const char *clc_environment_rank(void)
{
    const char *name = clc_environment_rank_variable();
    const char *rank = name ? getenv(name) : NULL, *end = rank;
    uint64_t number;
    return rank && clc_take_decimal(&end, &number) && !*end && end - rank < 12 ? rank : NULL;
}
