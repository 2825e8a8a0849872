/* The benchmark's CUDA programs, for a GPU: cuda_bench_app NAME COUNT [floor|-] [MIB].
 * It prints the nanoseconds that each launch takes once the run is under way. "floor" gives each
 * launch two events and a progress word, and follows it with a kernel that only reads what it can
 * reach, and writes its output to the host. */
#include "tests/bench/data.h"
#include "tests/cuda/scene.h"

#define MIB ((size_t)1 << 20)
#define PARAMETERS ".param .u64 out, .param .u64 in, .param .u32 step, .param .u32 mask"
#define PTX_MIX                                                                                    \
    "mul.lo.u32 v, v, 0x9e3779b1; shr.u32 t, v, 15; xor.b32 v, v, t; "                             \
    "mul.lo.u32 v, v, 0x85ebca6b; shr.u32 t, v, 13; xor.b32 v, v, t; "
#define PTX_BEGIN                                                                                  \
    ".reg .u32 v, t, s, m; .reg .u64 q; ld.param.u32 s, [step]; ld.param.u32 m, [mask]; "
#define PTX_AT(index) "and.b32 t, " index ", m; ld.param.u64 q, [in]; mad.wide.u32 q, t, 4, q; "
#define PTX_NEIGHBOUR(by)                                                                          \
    "add.s32 v, i, " by "; " PTX_AT("v") "ld.global.f32 y, [q]; add.f32 x, x, y; "

// clang-format off
static const char bench_ptx[] = PTX_START
    PTX_KERNEL("lookup", PARAMETERS, PTX_BEGIN "mad.lo.u32 v, s, 0x1000193, i; " PTX_MIX PTX_AT("v")
               "ld.global.u32 v, [q]; " PTX_ITEM("out") "st.global.u32 [p], v;")
    PTX_KERNEL("stencil", PARAMETERS, PTX_BEGIN "mov.f32 x, 0.0; " PTX_NEIGHBOUR("-1")
               PTX_NEIGHBOUR("1") PTX_NEIGHBOUR("-4096") PTX_NEIGHBOUR("4096")
               "fma.rn.f32 x, x, 0.25, 0.001; " PTX_ITEM("out") "st.global.f32 [p], x;");
static const char floor_ptx[] = PTX_START
    PTX_KERNEL("floor", ".param .u64 out, .param .u64 in, .param .u64 host, .param .u64 written, "
               ".param .u64 read",
               ".reg .u64 a, b, sum, end, stride; .reg .pred q; mov.u64 sum, 0; shl.b64 at, at, 2;\n"
               "mov.u32 thread, %nctaid.x; mul.wide.u32 stride, thread, 4096; ld.param.u64 end, [read];\n"
               "READ: setp.ge.u64 q, at, end; @q bra NEXT; " PTX_ITEM("in")
               "ld.global.v2.u64 {a, b}, [p]; add.u64 sum, sum, a; xor.b64 sum, sum, b;\n"
               "add.u64 at, at, stride; bra READ;\n"
               "NEXT: mul.wide.u32 at, i, 16; ld.param.u64 end, [written];\n"
               "setp.eq.u64 q, sum, 1; ld.param.u64 p, [host]; @q st.global.u64 [p], sum;\n"
               "COPY: setp.ge.u64 q, at, end; @q ret; " PTX_ITEM("out") "ld.global.v2.u64 {a, b}, [p];\n"
               PTX_ITEM("host") "st.global.v2.u64 [p], {a, b}; add.u64 at, at, stride; bra COPY;");
// clang-format on

static struct work {
    CUfunction kernel, floor;
    CUdeviceptr out, in;
    void *host, *word;
    CUevent start, end;
    size_t written, read;
    bool swaps;
} work;

static CUdeviceptr filled(size_t size, bool smooth)
{
    size_t piece = size < 64 * MIB ? size : 64 * MIB;
    uint32_t *words = make_words(piece, smooth);
    CUdeviceptr made;
    CHECK(cuMemAlloc_v2(&made, size));
    CHECK(cuMemcpyHtoD_v2(made, words, piece));
    for (size_t at = piece; at < size; at += piece)
        CHECK(cuMemcpyDtoD_v2(made + at, made, piece));
    free(words);
    return made;
}

static void run(uint32_t first, uint32_t count)
{
    uint32_t mask = (uint32_t)(work.read / 4 - 1);
    unsigned floor_blocks = work.read < 8 * MIB ? (unsigned)(work.read / 4096) : 2048;
    for (uint32_t step = first; step < first + count; step++) {
        if (work.floor)
            CHECK(cuEventRecord(work.start, NULL));
        CHECK(cuLaunchKernel(work.kernel, (unsigned)(work.written / 1024), 1, 1, 256, 1, 1, 0, NULL,
                             (void *[]){&work.out, &work.in, &step, &mask}, NULL));
        if (work.floor) {
            CHECK(cuEventRecord(work.end, NULL));
            CHECK(cuStreamWriteValue64_v2(NULL, (uintptr_t)work.word, step, 0));
            CHECK(cuLaunchKernel(
                work.floor, floor_blocks, 1, 1, 256, 1, 1, 0, NULL,
                (void *[]){&work.out, &work.in, &work.host, &work.written, &work.read}, NULL));
        }
        CUdeviceptr out = work.out;
        work.out = work.swaps ? work.in : out;
        work.in = work.swaps ? out : work.in;
    }
    CHECK(cuCtxSynchronize());
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    uint32_t count = (uint32_t)strtoul(argv[2], NULL, 10), warm = count / 10 + 2;
    bool is_small = strcmp(argv[1], "small") == 0;
    work.swaps = strcmp(argv[1], "stencil") == 0;
    work.read = is_small ? 4096
                         : (argc > 4     ? strtoul(argv[4], NULL, 10)
                            : work.swaps ? 32
                                         : 64) *
                               MIB;
    work.written = is_small || work.swaps ? work.read : MIB;
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuModuleLoadData(&module, bench_ptx));
    work.kernel = function(module, work.swaps ? "stencil" : "lookup");
    if (argc > 3 && strcmp(argv[3], "floor") == 0) {
        CHECK(cuModuleLoadData(&module, floor_ptx));
        CHECK(cuMemAllocHost_v2(&work.host, work.written));
        CHECK(cuMemAllocHost_v2(&work.word, sizeof(uint64_t)));
        CHECK(cuEventCreate(&work.start, 0));
        CHECK(cuEventCreate(&work.end, 0));
        work.floor = function(module, "floor");
    }
    work.out = filled(work.written, work.swaps);
    work.in = filled(work.read, work.swaps);
    run(0, warm);
    double start = now_ns();
    run(warm, count);
    printf("%.0f\n", (now_ns() - start) / count);
    return 0;
}
