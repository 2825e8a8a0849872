/* The input is a CUDA module: a fatbin, a cubin or PTX. */
#include "capture/backends/cuda/image.h"
#include "tests/cuda/kernels.h"
#include "tests/cuda/samples.h"
#include "tests/fuzz/fuzz.h"

void fuzz_start(void)
{
    const char *const texts[] = {plain_ptx, cluster_ptx, variable_ptx, printing_ptx};
    struct cubin cubin = cubin_with("counter", GLOBAL_SECTION);
    fuzz_add_seed((struct clc_bytes){(const uint8_t *)&cubin, sizeof cubin});
    for (size_t i = 0; i < CLC_COUNT(texts); i++)
        fuzz_add_seed_text(texts[i]);
    for (enum clc_cuda_packing packing = 0; packing <= CLC_CUDA_ZSTD; packing++) {
        struct clc_buffer fatbin = {0};
        add_code(&fatbin, CLC_CUDA_CUBIN, 90, packing, &cubin, sizeof cubin);
        add_code(&fatbin, CLC_CUDA_PTX, 80, packing, variable_ptx, sizeof variable_ptx);
        fuzz_add_seed(clc_buffer_bytes(&fatbin));
        clc_buffer_free(&fatbin);
    }
}

void fuzz_one(struct clc_bytes input)
{
    for (unsigned architecture = 80; architecture <= 90; architecture += 10) {
        struct image_survey found = image_survey(input, architecture);
        clc_buffer_free(&found.variables);
    }
}
