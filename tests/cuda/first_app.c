/* Launches a kernel for which the driver must first make room, and keeps it running for 0.2 s.
 * Prints the nanoseconds that the launch's call took, and those from its start to the kernel's end.
 */
#include "tests/bench/data.h"
#include "tests/cuda/scene.h"

#include <unistd.h>

// clang-format off
static const char deep_ptx[] = PTX_START
    PTX_KERNEL("spin", ".param .u64 flag",
               ".local .align 4 .b8 deep[8192]; .reg .pred down; ld.param.u64 p, [flag];\n"
               "again: ld.volatile.global.u32 size, [p]; setp.eq.u32 down, size, 0;\n"
               "@down bra again;\n"
               "mov.u64 at, deep; mad.wide.u32 at, size, 4, at; st.local.u32 [at], size;\n"
               "mov.u64 at, deep; mad.wide.u32 at, i, 4, at; ld.local.u32 thread, [at];\n"
               "st.global.u32 [p+4], thread;");
// clang-format on

static void first(void)
{
    _Atomic unsigned *flag;
    CHECK(cuMemAllocHost_v2((void **)&flag, 2 * sizeof *flag));
    *flag = 0;
    CHECK(cuModuleLoadData(&module, deep_ptx));
    CUfunction spin = function(module, "spin");
    double start = now_ns();
    launch(spin, (void *[]){&flag});
    double returned = now_ns();
    usleep(200000);
    *flag = 1;
    CHECK(cuCtxSynchronize());
    printf("%.0f %.0f\n", returned - start, now_ns() - start);
}

int main(int argc, char **argv)
{
    return play(argc, argv, &(struct scene)SCENE(first), 1);
}
