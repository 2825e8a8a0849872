#include "capture/backends/cuda/plan.h"

#include <stdlib.h>

/* Those that can change a kernel's result, or tell that the device may change the node. */
static const CUlaunchAttributeID kept_attributes[] = {
    CU_LAUNCH_ATTRIBUTE_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
    CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION,
    CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE};

static void close_plan(struct plan *plan, const char *why)
{
    if (!plan->closed)
        plan->closed = why;
}

static void lose(struct plan *plan)
{
    plan->hidden = "nodes that capture could not read";
    close_plan(plan, "its graph has nodes that capture could not read");
}

static void free_node(struct node *node)
{
    if (node->described)
        launch_free(node->described);
    if (node->alone)
        cu.cuGraphExecDestroy(node->alone);
    clc_buffer_free(&node->own);
    free(node->attributes);
    object_drop(node->origin);
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan_count(plan); i++)
        free_node(plan_node(plan, i));
    clc_buffer_free(&plan->nodes);
    clc_buffer_free(&plan->needs);
    clc_dictionary_free(&plan->indexes);
}

static bool keep_packed(struct node *node)
{
    struct packed {
        void *extra[5];
        size_t size;
    } * packed;
    struct clc_bytes block = cuda_packed_block(node->is.kernel.extra);
    if (!(packed = (void *)clc_buffer_room(&node->own, sizeof *packed + block.size)))
        return false;
    *packed = (struct packed){{as_pointer(CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT), packed + 1,
                               as_pointer(CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT), &packed->size},
                              block.size};
    if (block.size)
        memcpy(packed + 1, block.data, block.size);
    node->is.kernel.extra = block.size ? packed->extra : NULL;
    return true;
}

static bool keep_each(struct node *node, const struct cuda_kernel *kernel)
{
    size_t count = kernel->parameter_count, size = count * sizeof(void *);
    for (size_t i = 0; i < count; i++)
        size += kernel->parameters[i].size;
    void **each = (void **)(void *)clc_buffer_room(&node->own, size);
    uint8_t *value = each ? (uint8_t *)(each + count) : NULL;
    for (size_t i = 0; each && i < count; value += kernel->parameters[i++].size)
        each[i] = memcpy(value, node->is.kernel.kernelParams[i], kernel->parameters[i].size);
    node->is.kernel.kernelParams = count ? each : NULL;
    return each;
}

static bool keep_kernel(struct node *node)
{
    CUDA_KERNEL_NODE_PARAMS_v3 *given = &node->is.kernel;
    struct cuda_kernel kernel;
    /* The driver tells both, of which the app may have seen only the second. */
    node->kernel = given->kern && !object_id_of(given->func) ? (void *)given->kern : given->func;
    if (!given->func)
        given->func = node->kernel;
    CUcontext popped;
    if (cu.cuCtxPushCurrent_v2(given->ctx) != CUDA_SUCCESS)
        return false;
    const struct cuda_context *context = cuda_current_context();
    bool is_known = context && cuda_kernel_of(node->kernel, context->device, &kernel);
    cu.cuCtxPopCurrent_v2(&popped);
    if (!is_known)
        return false;
    node->name = recorder_name(kernel.name, NULL);
    node->symbol = recorder_name(kernel.symbol, NULL);
    node->fingerprint = kernel.fingerprint;
    return node->name && node->symbol &&
           (given->kernelParams ? keep_each(node, &kernel) : keep_packed(node));
}

/* Copies what `is` points to. */
static void keep(struct plan *plan, struct node *node)
{
    CUgraphNodeParams *is = &node->is;
    bool kept = true;
    if (is->type == CU_GRAPH_NODE_TYPE_KERNEL) {
        kept = keep_kernel(node);
    } else if (is->type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP) {
        clc_buffer_append(&node->own, is->memOp.paramArray,
                          is->memOp.count * sizeof *is->memOp.paramArray);
        is->memOp.paramArray = (void *)node->own.data;
        kept = !node->own.failed;
    } else if (is->type == CU_GRAPH_NODE_TYPE_WAIT_EVENT ||
               is->type == CU_GRAPH_NODE_TYPE_EVENT_RECORD) {
        node->event = object_id_made(is->eventWait.event);
    }
    if (!kept) {
        is->type = CU_GRAPH_NODE_TYPE_EMPTY;
        lose(plan);
    }
}

static CUresult ask_kernel(struct plan *plan, struct node *node)
{
    CUlaunchAttribute found[CLC_COUNT(kept_attributes)] = {0}, *next = found;
    for (size_t i = 0; i < CLC_COUNT(kept_attributes); i++) {
        next->id = kept_attributes[i];
        /* Each begins with a number that is 0 where it is not set. */
        if (cu.cuGraphKernelNodeGetAttribute(node->handle, next->id, &next->value) !=
                CUDA_SUCCESS ||
            !next->value.cooperative)
            continue;
        if (next->id == CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE)
            close_plan(plan, "its graph has a node that kernels can change");
        else
            next++;
    }
    if (next > found && !(node->attributes = track_alloc(1, sizeof found)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    for (; found + node->attribute_count < next; node->attribute_count++)
        node->attributes[node->attribute_count] = found[node->attribute_count];
    node->origin = node_origin_take(node->handle);
    return cu.cuGraphKernelNodeGetParams_v2(node->handle, (void *)&node->is.kernel);
}

/* Where a struct has a later version, that only adds members at its end. */
static CUresult ask(struct plan *plan, struct node *node)
{
    CUgraphNodeParams *is = &node->is;
    CUgraphNode handle = node->handle;
    CUresult result = cu.cuGraphNodeGetType(handle, &is->type);
    if (result != CUDA_SUCCESS)
        return result;
    switch (is->type) {
    case CU_GRAPH_NODE_TYPE_EMPTY:
        return CUDA_SUCCESS;
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return ask_kernel(plan, node);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        return cu.cuGraphMemcpyNodeGetParams(handle, &is->memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_MEMSET:
        return cu.cuGraphMemsetNodeGetParams(handle, (void *)&is->memset);
    case CU_GRAPH_NODE_TYPE_HOST:
        return cu.cuGraphHostNodeGetParams(handle, (void *)&is->host);
    case CU_GRAPH_NODE_TYPE_GRAPH:
        return cu.cuGraphChildGraphNodeGetGraph(handle, &is->graph.graph);
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
        return cu.cuGraphEventWaitNodeGetEvent(handle, &is->eventWait.event);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
        return cu.cuGraphEventRecordNodeGetEvent(handle, &is->eventRecord.event);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
        plan->allocates = true;
        return cu.cuGraphMemAllocNodeGetParams(handle, (void *)&is->alloc);
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
        plan->allocates = true;
        return cu.cuGraphMemFreeNodeGetParams(handle, &is->free.dptr);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        return cu.cuGraphBatchMemOpNodeGetParams(handle, (void *)&is->memOp);
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT:
        close_plan(plan, "its graph uses another API's semaphores, so it runs whole");
        return CUDA_SUCCESS;
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
        plan->hidden = "a conditional node";
        close_plan(plan, "its graph has a conditional node, so it runs whole");
        return CUDA_SUCCESS;
    default:
        return CUDA_ERROR_NOT_SUPPORTED;
    }
}

/* It needs those that were added to `needs` since the node before it. */
static size_t append(struct plan *plan, struct node *node)
{
    size_t index = plan_count(plan);
    const struct node *before = index ? plan_node(plan, index - 1) : NULL;
    node->first_need = before ? before->first_need + before->need_count : 0;
    node->need_count = plan->needs.size / sizeof index - node->first_need;
    clc_buffer_append(&plan->nodes, node, sizeof *node);
    size_t *known = clc_dictionary_add(&plan->indexes, &node->handle, sizeof node->handle);
    if (known && node->handle)
        *known = index;
    if (plan->nodes.failed)
        free_node(node);
    return index;
}

static void add_need(struct plan *plan, size_t index)
{
    clc_buffer_append(&plan->needs, &index, sizeof index);
}

/* A node of the graph that is being read. */
struct vertex {
    CUgraphNode handle;
    CUgraphNode *needs;
    size_t need_count, visited;
    bool is_needed;
    size_t last_node;      /* or 0, until it has been added */
    struct vertex *waiter; /* the one that the walk came from */
};

struct reading {
    struct clc_dictionary vertices; /* in the order in which the app made them */
    struct clc_arena arena;
};

static struct vertex *vertex_of(struct reading *reading, CUgraphNode handle)
{
    return clc_dictionary_find(&reading->vertices, &handle, sizeof handle);
}

/* An edge that lets a kernel start early promises no overlap, so it may be taken as a plain one. */
static bool ask_needs(struct reading *reading, struct vertex *vertex)
{
    if (cu.cuGraphNodeGetDependencies_v2(vertex->handle, NULL, NULL, &vertex->need_count))
        return false;
    size_t count = vertex->need_count;
    CUgraphEdgeData *edges = clc_arena_array(&reading->arena, count, sizeof *edges);
    vertex->needs = clc_arena_array(&reading->arena, count, sizeof vertex->handle);
    if (count && (!edges || !vertex->needs ||
                  cu.cuGraphNodeGetDependencies_v2(vertex->handle, vertex->needs, edges, &count)))
        return false;
    for (size_t i = 0; i < count; i++)
        vertex_of(reading, vertex->needs[i])->is_needed = true;
    return true;
}

static bool ask_vertices(struct reading *reading, CUgraph graph)
{
    size_t count = 0;
    CUresult result = cu.cuGraphGetNodes(graph, NULL, &count);
    CUgraphNode *nodes = clc_arena_array(&reading->arena, count, sizeof(CUgraphNode));
    if (result != CUDA_SUCCESS || !nodes || (count && cu.cuGraphGetNodes(graph, nodes, &count)))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct vertex *vertex =
            clc_dictionary_add(&reading->vertices, &nodes[i], sizeof(CUgraphNode));
        if (!vertex)
            return false;
        vertex->handle = nodes[i];
    }
    for (size_t i = 0; i < count; i++)
        if (!ask_needs(reading, clc_dictionary_at(&reading->vertices, i)))
            return false;
    return true;
}

static size_t add_graph(struct plan *plan, struct node *first);

static void add_vertex(struct plan *plan, struct reading *reading, struct vertex *vertex,
                       size_t start)
{
    struct node node = {.handle = vertex->handle};
    for (size_t i = 0; i < vertex->need_count; i++)
        add_need(plan, vertex_of(reading, vertex->needs[i])->last_node);
    if (!vertex->need_count)
        add_need(plan, start);
    if (ask(plan, &node) != CUDA_SUCCESS) {
        node.is.type = CU_GRAPH_NODE_TYPE_EMPTY;
        lose(plan);
    }
    keep(plan, &node);
    vertex->last_node =
        node.is.type == CU_GRAPH_NODE_TYPE_GRAPH ? add_graph(plan, &node) : append(plan, &node);
}

/* Walks back from the last nodes along the edges, each in the order of its making. That is how the
 * driver pairs two graphs' nodes in an update, so paired nodes get the same place. */
static size_t add_graph(struct plan *plan, struct node *first)
{
    struct reading reading = {.vertices.value_size = sizeof(struct vertex)};
    size_t start = append(plan, first);
    bool known = ask_vertices(&reading, first->is.graph.graph);
    size_t count = known ? reading.vertices.count : 0;
    for (size_t i = 0; i < count; i++) {
        struct vertex *at = clc_dictionary_at(&reading.vertices, i);
        for (at = at->is_needed ? NULL : at; at;) {
            if (at->visited == at->need_count) {
                add_vertex(plan, &reading, at, start);
                at = at->waiter;
                continue;
            }
            struct vertex *need = vertex_of(&reading, at->needs[at->visited++]);
            if (!need->last_node) {
                need->waiter = at;
                at = need;
            }
        }
    }
    add_need(plan, start);
    for (size_t i = 0; i < count; i++) {
        const struct vertex *vertex = clc_dictionary_at(&reading.vertices, i);
        if (!vertex->is_needed)
            add_need(plan, vertex->last_node);
    }
    size_t end = append(plan, &(struct node){.is.type = CU_GRAPH_NODE_TYPE_EMPTY});
    if (!known || plan->nodes.failed || plan->needs.failed || plan->indexes.failed)
        lose(plan);
    else
        plan_node(plan, start)->inner = end - start;
    clc_dictionary_free(&reading.vertices);
    clc_arena_free(&reading.arena);
    return end;
}

void plan_read(struct plan *plan, CUgraph graph)
{
    plan->indexes.value_size = sizeof(size_t);
    add_graph(plan, &(struct node){.is = {.type = CU_GRAPH_NODE_TYPE_GRAPH, .graph.graph = graph}});
}

/* NULL for a node in the body of a conditional one, too. */
static struct node *node_of(struct plan *plan, CUgraphNode handle)
{
    const size_t *index = clc_dictionary_find(&plan->indexes, &handle, sizeof handle);
    if (index && *index < plan_count(plan))
        return plan_node(plan, *index);
    if (!plan->hidden)
        lose(plan);
    return NULL;
}

/* An update leaves a node its name, its place and whether it is enabled. Frees `newer`. */
static void take_over(struct node *node, struct node *newer)
{
    struct node older = *node;
    *node = *newer;
    node->handle = older.handle;
    node->disabled = older.disabled;
    node->inner = older.inner;
    node->first_need = older.first_need;
    node->need_count = older.need_count;
    free_node(&older);
    *newer = (struct node){0};
}

static void update_graph(struct plan *plan, struct node *first, CUgraph graph)
{
    struct plan newer = {0};
    plan_read(&newer, graph);
    bool is_paired = plan_count(&newer) == first->inner + 1;
    for (size_t i = 0; is_paired && i <= first->inner; i++)
        is_paired = first[i].is.type == plan_node(&newer, i)->is.type;
    for (size_t i = 0; is_paired && i <= first->inner; i++)
        take_over(&first[i], plan_node(&newer, i));
    close_plan(plan, newer.closed);
    if (!is_paired)
        lose(plan);
    plan_free(&newer);
}

void plan_update(struct plan *plan, CUgraphNode handle, const CUgraphNodeParams *is)
{
    struct node *node = node_of(plan, handle), newer = {.is = *is};
    if (!node)
        return;
    if (is->type == CU_GRAPH_NODE_TYPE_GRAPH) {
        update_graph(plan, node, is->graph.graph);
        return;
    }
    if (is->type == CU_GRAPH_NODE_TYPE_KERNEL && node->is.type == is->type)
        newer.is.kernel.ctx = node->is.kernel.ctx;
    newer.attributes = node->attributes;
    newer.attribute_count = node->attribute_count;
    node->attributes = NULL;
    keep(plan, &newer);
    take_over(node, &newer);
}

void plan_enable(struct plan *plan, CUgraphNode handle, bool enabled)
{
    struct node *node = node_of(plan, handle);
    if (node)
        node->disabled = !enabled;
}
