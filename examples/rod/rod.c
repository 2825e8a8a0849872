/* Heat spreading along a rod from a hot cell in its middle. An ordinary CUDA program, which knows
 * nothing of clcapture. It needs only NVIDIA's driver, so it builds with no toolkit.
 *
 *     rod [RATE]    the default is 0.25, and a rate above 0.5 is unstable
 */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CELLS = 65536,
    BLOCK = 256,
    STEPS = 100,
    EXIT_NO_GPU = 3
};

/* __global__ void diffuse(const float *now, float *next, float rate)
 * {
 *     int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
 *     next[i] = now[i] + rate * (now[i - 1] + now[i + 1] - 2 * now[i]);
 * }
 */
#define DIFFUSE "_Z7diffusePKfPff"
static const char ptx[] =
    ".version 7.0\n"
    ".target sm_52\n"
    ".address_size 64\n"
    ".visible .entry " DIFFUSE "(.param .u64 now, .param .u64 next, .param .f32 rate)\n"
    "{\n"
    "    .reg .u32 block, size, i;\n"
    "    .reg .u64 from, to;\n"
    "    .reg .f32 left, own, right, share, flow;\n"
    "    ld.param.u64 from, [now];\n"
    "    ld.param.u64 to, [next];\n"
    "    ld.param.f32 share, [rate];\n"
    "    mov.u32 block, %ctaid.x;\n"
    "    mov.u32 size, %ntid.x;\n"
    "    mov.u32 i, %tid.x;\n"
    "    mad.lo.u32 i, block, size, i;\n"
    "    mad.wide.u32 from, i, 4, from;\n"
    "    mad.wide.u32 to, i, 4, to;\n"
    "    ld.global.f32 left, [from];\n"
    "    ld.global.f32 own, [from+4];\n"
    "    ld.global.f32 right, [from+8];\n"
    "    add.f32 flow, left, right;\n"
    "    fma.rn.f32 flow, own, -2.0, flow;\n"
    "    fma.rn.f32 own, share, flow, own;\n"
    "    st.global.f32 [to+4], own;\n"
    "    ret;\n"
    "}\n";

static void *driver;

static void check(int error, const char *function)
{
    if (error) {
        fprintf(stderr, "rod: %s failed with CUDA error %d\n", function, error);
        exit(1);
    }
}

/* What cuda.h would declare is given as `types`. */
#define CALL(name, types, ...) ((int(*) types)dlsym(driver, #name))(__VA_ARGS__)
#define CHECK(name, types, ...) check(CALL(name, types, __VA_ARGS__), #name)

int main(int argc, char **argv)
{
    static float cells[CELLS + 2] = {[CELLS / 2] = 100}; /* the two ends stay cold */
    char *end = "";
    float rate = argc > 1 ? strtof(argv[1], &end) : 0.25f;
    if (argc > 2 || *end) {
        fputs("usage: rod [RATE]\n", stderr);
        return 2;
    }
    int device;
    driver = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!driver || CALL(cuInit, (unsigned), 0) || CALL(cuDeviceGet, (int *, int), &device, 0)) {
        fputs("rod: this machine has no NVIDIA GPU that works\n", stderr);
        return EXIT_NO_GPU;
    }

    void *context, *module, *kernel;
    uint64_t rods[2];
    CHECK(cuDevicePrimaryCtxRetain, (void **, int), &context, device);
    CHECK(cuCtxSetCurrent, (void *), context);
    CHECK(cuModuleLoadData, (void **, const void *), &module, ptx);
    CHECK(cuModuleGetFunction, (void **, void *, const char *), &kernel, module, DIFFUSE);
    for (int i = 0; i < 2; i++) {
        CHECK(cuMemAlloc_v2, (uint64_t *, size_t), &rods[i], sizeof cells);
        CHECK(cuMemcpyHtoD_v2, (uint64_t, const void *, size_t), rods[i], cells, sizeof cells);
    }
    for (int step = 0; step < STEPS; step++) {
        void *arguments[] = {&rods[step % 2], &rods[1 - step % 2], &rate};
        CHECK(cuLaunchKernel,
              (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,
               void **, void **),
              kernel, CELLS / BLOCK, 1, 1, BLOCK, 1, 1, 0, NULL, arguments, NULL);
    }
    CHECK(cuMemcpyDtoH_v2, (void *, uint64_t, size_t), cells, rods[STEPS % 2], sizeof cells);
    printf("the middle after %d steps: %.6f\n", STEPS, cells[CELLS / 2]);
    return 0;
}
