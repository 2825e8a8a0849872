/* The engine restores and checks a module's variable like any memory, at its recorded address. The
 * module's own variable lies elsewhere, so it gets a copy for each run, and pointers follow it. */
#ifndef CLC_REPLAY_BACKENDS_CUDA_VARIABLES_H
#define CLC_REPLAY_BACKENDS_CUDA_VARIABLES_H

#include "replay/backends/cuda/module.h"
#include "replay/engine/relocation.h"

/* For pointers to variables. Reading a whole pool takes far longer than its launch. */
struct cuda_search {
    bool is_whole, has_skipped;
};

/* Fills `moved`, which is empty, with where pointers must lead during the run. */
CLC_CHECKED clc_status clc_cuda_lend_variables(struct cuda_module *module,
                                               const struct clc_bind_request *request,
                                               struct cuda_search *search,
                                               struct clc_relocation *moved);
CLC_CHECKED clc_status clc_cuda_return_variables(const struct cuda_module *module,
                                                 const struct clc_bind_request *request,
                                                 struct cuda_search *search,
                                                 const struct clc_relocation *moved);

#endif
