/* The driver keeps a graph's user objects alive while the graph runs. It does not know that an
 * opened one is running, so their destructors wait here. */
#include "capture/backends/cuda/fault.h"
#include "capture/backends/cuda/graph.h"
#include "capture/core/moments.h"

#include <stdlib.h>
#include <utlist.h>

struct destructor {
    CUhostFn run;
    void *data;
    struct destructor *prev, *next;
};

static PER_PROCESS atomic_uint alive;
/* Locked. */
static PER_PROCESS unsigned holds;
static PER_PROCESS struct destructor *due;

static void run_due(struct destructor *newly_due, unsigned ended_holds)
{
    state_lock();
    if (newly_due)
        DL_APPEND(due, newly_due);
    struct destructor *list = (holds -= ended_holds) ? NULL : due, *each, *next;
    if (list)
        due = NULL;
    state_unlock();
    DL_FOREACH_SAFE (list, each, next) {
        each->run(each->data);
        free(each);
        alive--;
    }
}

static void destroy(void *destructor)
{
    run_due(destructor, 0);
}

static void let_go(void *unused)
{
    (void)unused;
    run_due(NULL, 1);
}

void cuda_hook_user_object(struct api_call *call)
{
    struct cuUserObjectCreate_args *given = ARGS(call, cuUserObjectCreate);
    struct destructor *destructor = given->destroy ? track_alloc(1, sizeof *destructor) : NULL;
    if (destructor) {
        *destructor = (struct destructor){.run = given->destroy, .data = given->ptr};
        given->destroy = destroy;
        given->ptr = destructor;
    }
    call_forward(call);
    if (call->status == CUDA_SUCCESS)
        alive += destructor != NULL;
    else
        free(destructor);
}

void cuda_hold_user_objects(CUstream stream)
{
    if (!alive)
        return;
    state_lock();
    holds++;
    state_unlock();
    if (cu.cuLaunchHostFunc(stream, let_go, NULL) != CUDA_SUCCESS)
        let_go(NULL);
    cuda_note_hold_up();
}
