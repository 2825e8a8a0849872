/* The input is the text of --kernel. Skipping ahead must never pass a launch that matches. */
#include "base/text/selector.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

void fuzz_start(void)
{
    fuzz_add_seed_text("4,10-20, 100-,gemm*,[a-h]e?m#3,k#1-2");
}

void fuzz_one(struct clc_bytes input)
{
    struct clc_selector *selector;
    if (!clc_failed(clc_selector_parse(fuzz_text(input), &selector))) {
        for (uint64_t id = 0, next; id < 24; id++)
            if (clc_selector_matches(selector, id, "gemm", id / 2) &&
                !(clc_selector_next(selector, id, &next) && next == id))
                abort();
        clc_selector_free(selector);
    }
}
