/* usage: cuda_fault_app SCENE
 * Launch 5 faults, hangs or is only slow. It says "ready" before it waits to be killed. */
#include "tests/cuda/scene.h"

#include <stdatomic.h>
#include <unistd.h>

// clang-format off
static const char faulty_ptx[] = PTX_START
    PTX_KERNEL("stray", ".param .u64 data, .param .u32 far",
               PTX_ITEM("data") "ld.param.u32 size, [far]; mul.wide.u32 at, size, 4194304; "
               "add.u64 p, p, at; " PTX_CHANGE("add.f32 x, x, 1.0"))
    PTX_KERNEL("spin", ".param .u64 flag",
               ".reg .pred down; ld.param.u64 p, [flag];\n"
               "again: ld.volatile.global.u32 size, [p]; setp.eq.u32 down, size, 0;\n"
               "@down bra again;");
// clang-format on

static unsigned far = 1 << 18;
static void *stray_arguments[] = {&data, &far};

/* Two streams take turns, so that one of them always has a launch that has not begun. */
static CUresult take_turn(unsigned id, const char *name, void **arguments)
{
    static CUstream streams[2];
    static CUevent event;
    static CUfunction odd;
    if (!id) {
        CHECK(cuModuleLoadData(&module, faulty_ptx));
        odd = function(module, name);
        CHECK(cuStreamCreate(&streams[0], 0));
        CHECK(cuStreamCreate(&streams[1], 0));
        CHECK(cuEventCreate(&event, 0));
    }
    stream = streams[id / 2 % 2];
    cuStreamWaitEvent(stream, event, 0);
    CUresult result = cuLaunchKernel(id == 5 ? odd : scale, SHAPE, 0, stream,
                                     id == 5 ? arguments : scale_arguments, NULL);
    cuEventRecord(event, stream);
    return result;
}

static void await_death(void)
{
    puts("ready");
    fflush(stdout);
    pause();
}

static void late(void)
{
    for (unsigned id = 0; take_turn(id, "stray", stray_arguments) == CUDA_SUCCESS; id++)
        usleep(id < 10 ? 0 : 10000);
    abort();
}

static void unaware(void)
{
    for (unsigned id = 0; id <= 5; id++)
        CHECK(take_turn(id, "stray", stray_arguments));
    await_death();
}

static void hang(void)
{
    CUdeviceptr never = new_ramp();
    for (unsigned id = 0; id < 10; id++)
        CHECK(take_turn(id, "spin", (void *[]){&never}));
    puts("ready");
    fflush(stdout);
    cuCtxSynchronize();
}

static void slow(void)
{
    atomic_uint *flag;
    CHECK(cuMemAllocHost_v2((void **)&flag, sizeof *flag));
    *flag = 0;
    for (unsigned id = 0; id < 10; id++)
        CHECK(take_turn(id, "spin", (void *[]){&flag}));
    puts("ready");
    fflush(stdout);
    getchar();
    *flag = 1;
    pause();
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {SCENE(late), SCENE(unaware), SCENE(hang), SCENE(slow)};
    return play(argc, argv, scenes, sizeof scenes / sizeof *scenes);
}
