/* The input is a kernel's name, mangled or not. */
#include "analysis/timeline/names.h"
#include "base/text/kernel_name.h"
#include "capture/backends/cuda/symbol.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

void fuzz_start(void)
{
    fuzz_add_seed_text("_ZN2ns4gemmIfLi16EEEvPKT_P6float4N3c107complexIdEE");
    fuzz_add_seed_text("_ZN1a6kernelIZNS_3runEvENKUlvE_clEvEUlfE_JPfiEEEvT_DpT0_");
    fuzz_add_seed_text("_ZTSZ4mainEUlRN4sycl7handlerEE_");
    fuzz_add_seed_text("_ZN1AlsI1BIiS1_EEEvP6__halfRK1CIXplLi1ELi2EEE");
    fuzz_add_seed_text("at::native::elementwise_kernel<128, at::native::MulFunctor<float>, "
                       "(anonymous namespace)::run()::{lambda(int)#1}::operator()(int) const>");
}

static void shorten(const char *name)
{
    size_t size;
    const char *function = clc_kernel_function(name, &size);
    struct clc_human human = clc_human_kernel(name);
    if (strlen(function) < size || (*name && !*human.text))
        abort();
}

void fuzz_one(struct clc_bytes input)
{
    const char *symbol = fuzz_text(input);
    for (int short_form = 0; short_form < 2; short_form++) {
        struct names names = {.shorten = short_form};
        shorten(names_readable(&names, symbol));
        shorten(names_bare(&names, symbol));
        names_free(&names);
    }
    const struct clc_span places[] = {{0, 8}, {8, 8}, {16, 16}};
    struct clc_arena arena = {0};
    for (size_t count = 1; count <= CLC_COUNT(places); count++) {
        struct clc_kernel_parameter parameters[CLC_COUNT(places)] = {0};
        symbol_types(symbol, places, count, &arena, parameters);
    }
    clc_arena_free(&arena);
}
