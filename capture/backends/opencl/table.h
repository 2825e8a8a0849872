/* The entries of OpenCL's table that have files of their own. See core/backend.h. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_TABLE_H
#define CLC_CAPTURE_BACKENDS_OPENCL_TABLE_H

#include "capture/backends/opencl/objects/objects.h"
#include "capture/memory/changes.h"
#include "capture/memory/ring.h"

hook hook_extension_address;
hook *track_hook_of(const struct clc_api_function *function, bool *makes);

void opencl_read(struct chain *chain, const struct view *view, void *to, bool whole_pages);
void *opencl_map(struct chain *chain, const struct allocation *buffer);
void opencl_unmap(struct chain *chain, const struct allocation *buffer, void *data);

struct digester *digester_new(const struct queue *queue);
int digester_run(struct digester *digester, struct queue *queue,
                 const struct allocation *allocation, uint64_t first, size_t count);
void digester_free(struct digester *digester);

struct sweeper *sweeper_new(struct queue *queue, size_t size);
bool sweeper_takes(const struct queue *queue, const struct allocation *allocation);
int sweeper_run(struct sweeper *sweeper, struct queue *queue, const struct sweep *sweep,
                struct allocation *const *parts);
void sweeper_settle(struct sweeper *sweeper);
void sweeper_free(struct sweeper *sweeper);

#endif
