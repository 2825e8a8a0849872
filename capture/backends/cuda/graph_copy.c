/* The copies and fills of an opened graph. A stream's own copy would take or give pageable memory
 * at the call, and not in its turn, so each is a graph of one node. Where the driver takes a
 * graph's memory to be free, it refuses or crashes on any copy, so a kernel of ours does that. */
#include "capture/backends/cuda/graph.h"

#include <sys/param.h>

enum {
    THREADS = 256,
    MAX_BLOCKS = 4096
};

struct rows {
    uint64_t start, row_pitch, slice_pitch;
};

/* The kernel's argument. A fill has no source, and repeats four bytes. */
struct move {
    struct rows target, source;
    uint64_t width, height, size, pattern;
};

// clang-format off
#define PTX_PLACE(p, rows) \
    "ld.param.u64 " p ", [move+" rows "]; add.u64 " p ", " p ", x;\n" \
    "ld.param.u64 t, [move+" rows "+8]; mad.lo.u64 " p ", t, y, " p ";\n" \
    "ld.param.u64 t, [move+" rows "+16]; mad.lo.u64 " p ", t, z, " p ";\n"
static const char move_ptx[] = ".version 7.0\n.target sm_52\n.address_size 64\n"
    ".visible .entry clcapture_move(.param .align 8 .b8 move[80]) {\n"
    ".reg .u32 a, b, c; .reg .u64 i, stride, x, y, z, t, to, from; .reg .pred p;\n"
    "mov.u32 a, %ctaid.x; mov.u32 b, %ntid.x; mov.u32 c, %tid.x; mad.lo.u32 c, a, b, c;\n"
    "cvt.u64.u32 i, c; mov.u32 a, %nctaid.x; mul.wide.u32 stride, a, b;\n"
    "next: ld.param.u64 t, [move+64]; setp.ge.u64 p, i, t; @p ret;\n"
    "ld.param.u64 t, [move+48]; rem.u64 x, i, t; div.u64 z, i, t;\n"
    "ld.param.u64 t, [move+56]; rem.u64 y, z, t; div.u64 z, z, t;\n"
    PTX_PLACE("to", "0") PTX_PLACE("from", "24")
    "cvt.u32.u64 a, x; and.b32 a, a, 3; shl.b32 a, a, 3;\n"
    "ld.param.u32 b, [move+72]; shr.u32 b, b, a;\n"
    "ld.param.u64 t, [move+24]; setp.ne.u64 p, t, 0; @p ld.global.u8 b, [from];\n"
    "st.global.u8 [to], b; add.u64 i, i, stride; bra next;\n}\n";
// clang-format on

static CUkernel kernel;

static void load(void)
{
    CUlibrary library;
    if (cu.cuLibraryLoadData(&library, move_ptx, NULL, NULL, 0, NULL, NULL, 0) == CUDA_SUCCESS)
        cu.cuLibraryGetKernel(&kernel, library, "clcapture_move");
}

bool graph_copy_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    CUfunction function;
    pthread_once(&once, load);
    return kernel && cu.cuKernelGetFunction(&function, kernel) == CUDA_SUCCESS;
}

static CUresult run_kernel(struct move move, CUstream stream)
{
    unsigned blocks = (unsigned)MIN(move.size / THREADS + 1, MAX_BLOCKS);
    return cu.cuLaunchKernel((CUfunction)kernel, blocks, 1, 1, THREADS, 1, 1, 0, stream,
                             (void *[]){&move}, NULL);
}

bool graph_borrows(uint64_t address)
{
    struct allocation *allocation = kernel ? pointers_take(cuda_space(), address) : NULL;
    bool borrows = allocation && allocation->record.kind == CLC_ALLOCATION_USM_DEVICE &&
                   !cuda_is_device_address(address);
    object_drop(allocation);
    return borrows;
}

CUresult graph_fill(const CUDA_MEMSET_NODE_PARAMS_v2 *fill, CUstream stream)
{
    uint64_t width = fill->width * fill->elementSize, height = MAX(fill->height, 1);
    uint32_t pattern = fill->elementSize == 1   ? (uint8_t)fill->value * 0x01010101U
                       : fill->elementSize == 2 ? (uint16_t)fill->value * 0x00010001U
                                                : fill->value;
    return run_kernel(
        (struct move){{fill->dst, fill->pitch, 0}, {0}, width, height, width * height, pattern},
        stream);
}

static CUresult run_node(const CUDA_MEMCPY3D *box, CUstream stream, CUgraphExec *kept)
{
    CUgraph graph = NULL;
    CUgraphNode node;
    CUcontext context = NULL;
    CUresult result = *kept ? CUDA_SUCCESS : cu.cuGraphCreate(&graph, 0);
    if (graph) {
        cu.cuCtxGetCurrent(&context);
        result = cu.cuGraphAddMemcpyNode(&node, graph, NULL, 0, box, context);
        if (result == CUDA_SUCCESS)
            result = cu.cuGraphInstantiateWithFlags(kept, graph, 0);
        cu.cuGraphDestroy(graph);
    }
    return result ? result : cu.cuGraphLaunch(*kept, stream);
}

#define ROWS(box, side)                                                                            \
    ((struct rows){BOX_START(box, side), (box)->side##Pitch,                                       \
                   (box)->side##Pitch * (box)->side##Height})
#define SET_PACKED(box, side, address)                                                             \
    ((box)->side##MemoryType = CU_MEMORYTYPE_DEVICE, (box)->side##Device = (address),              \
     (box)->side##XInBytes = (box)->side##Y = (box)->side##Z = 0,                                  \
     (box)->side##Pitch = (box)->WidthInBytes, (box)->side##Height = (box)->Height)

/* The other end may be out of a kernel's reach, so the bytes go by way of a buffer. */
static CUresult copy_by_buffer(CUDA_MEMCPY3D box, struct move move, bool from_graph,
                               CUstream stream)
{
    CUdeviceptr buffer;
    CUgraphExec copy = NULL;
    CUresult result = cu.cuMemAllocAsync(&buffer, move.size, stream);
    if (result != CUDA_SUCCESS)
        return result;
    if (from_graph) {
        SET_PACKED(&box, src, buffer);
        move.target = ROWS(&box, src);
        result = run_kernel(move, stream);
    } else {
        SET_PACKED(&box, dst, buffer);
        move.source = ROWS(&box, dst);
    }
    if (result == CUDA_SUCCESS)
        result = run_node(&box, stream, &copy);
    if (result == CUDA_SUCCESS && !from_graph)
        result = run_kernel(move, stream);
    if (copy)
        cu.cuGraphExecDestroy(copy);
    cu.cuMemFreeAsync(buffer, stream);
    return result;
}

CUresult graph_copy(const CUDA_MEMCPY3D *box, CUstream stream, CUgraphExec *kept)
{
    struct move move = {ROWS(box, dst), ROWS(box, src), box->WidthInBytes, box->Height,
                        .size = box->WidthInBytes * box->Height * box->Depth};
    bool to_graph = box->dstMemoryType != CU_MEMORYTYPE_ARRAY && graph_borrows(move.target.start);
    bool from_graph = box->srcMemoryType != CU_MEMORYTYPE_ARRAY && graph_borrows(move.source.start);
    if (to_graph != from_graph)
        return copy_by_buffer(*box, move, from_graph, stream);
    return to_graph ? run_kernel(move, stream) : run_node(box, stream, kept);
}

CUresult cuda_read_graph_memory(void *to, CUdeviceptr from, size_t size, CUstream stream)
{
    CUDA_MEMCPY3D box = {.dstMemoryType = CU_MEMORYTYPE_HOST,
                         .dstHost = to,
                         .WidthInBytes = size,
                         .Height = 1,
                         .Depth = 1};
    return copy_by_buffer(box, (struct move){{0}, {from, 0, 0}, size, 1, size, 0}, true, stream);
}
