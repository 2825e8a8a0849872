/* Executable graphs. One with no wanted launch runs whole, and its kernels are listed. Any other is
 * opened: its nodes go into streams one by one, as ordinary commands. Any thread may call these. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_GRAPH_H
#define CLC_CAPTURE_BACKENDS_CUDA_GRAPH_H

#include "capture/backends/cuda/lanes.h"

#define OBJECT_EXECUTABLE CUDA_OBJECT(16)

struct executable {
    struct object object;
    uint64_t number;
    bool is_for_device;   /* kernels may launch it */
    pthread_mutex_t lock; /* for the rest; held while it is launched or updated */
    struct plan plan;
    CUgraph source; /* kept alive where the plan allocates, for its nodes' handles */
    bool owns_source;
    struct lanes *lanes;
    uint64_t runs;
    CUevent end; /* of its latest run */
    bool was_opened;
};

/* graph.c */
hook cuda_hook_instantiate, cuda_hook_update_graph, cuda_hook_update_node, cuda_hook_enable_node,
    cuda_hook_end_executable, cuda_hook_end_graph;
bool cuda_has_device_graphs(void);

/* user_object.c. No user object is destroyed until `stream` has come this far. */
void cuda_hold_user_objects(CUstream stream);
hook cuda_hook_user_object;

/* graph_run.c */
hook cuda_hook_launch_graph;

/* graph_node.c */
struct graph_run {
    struct api_call *call; /* the app's */
    struct executable *executable;
    struct stream *stream;
    bool whole;         /* the driver has run it, so nodes are only recorded */
    const char *reason; /* why its launches are not saved, or NULL */
};

/* Records a node, and unless the run is whole puts it into `lane`. */
CUresult graph_run_node(const struct graph_run *run, size_t index, CUstream lane);

/* graph_memory.c. Launches the executable without its work, which maps its memory. False: it could
 * not be taken out. Else the call has the launch's status. */
bool graph_allocate(const struct graph_run *run);
/* Bracket a call that may take memory from graphs. `opened` may be NULL. */
void graph_memory_lock(void);
void graph_memory_unlock(const struct graph_run *opened);
hook cuda_hook_graph_memory;

/* graph_copy.c. The first loads what the others need for a graph's memory, in this context. */
bool graph_copy_prepare(void);
/* `kept` starts as NULL, and may get an executable that is for the caller to destroy. */
CUresult graph_copy(const CUDA_MEMCPY3D *box, CUstream stream, CUgraphExec *kept);
CUresult graph_fill(const CUDA_MEMSET_NODE_PARAMS_v2 *fill, CUstream stream);
/* Whether that is an opened graph's memory, which the driver takes to be free. */
bool graph_borrows(uint64_t address);
CUresult cuda_read_graph_memory(void *to, CUdeviceptr from, size_t size, CUstream stream);

#define BOX_START(box, side)                                                                       \
    (((box)->side##MemoryType == CU_MEMORYTYPE_HOST ? as_slot((box)->side##Host)                   \
                                                    : (box)->side##Device) +                       \
     (box)->side##XInBytes +                                                                       \
     ((box)->side##Y + (box)->side##Z * (box)->side##Height) * (box)->side##Pitch)

#endif
