/* Cuts work-groups off both ends of a specimen's range. */
#include "replay/reduce/reducer.h"

static clc_status try_cut(struct clc_reducer *reducer, uint32_t dimension, uint64_t items,
                          bool from_start, bool *kept)
{
    struct clc_launch *launch = &reducer->specimen.view->launch;
    uint64_t moved = from_start ? items : 0;
    launch->global[dimension] -= items;
    launch->offset[dimension] += moved;
    CLC_TRY(clc_reducer_try(reducer, kept));
    if (!*kept) {
        launch->global[dimension] += items;
        launch->offset[dimension] -= moved;
    }
    return clc_ok();
}

static clc_status narrow(struct clc_reducer *reducer, uint32_t dimension)
{
    const struct clc_launch *launch = &reducer->specimen.view->launch;
    uint64_t group = launch->local[dimension] ? launch->local[dimension] : 1;
    /* The greatest step first: a kernel that strides over its data may need just one group. */
    uint64_t groups = launch->global[dimension] / group, step = groups - 1;
    while (groups > 1 && step && clc_reducer_has_time(reducer)) {
        bool kept;
        CLC_TRY(try_cut(reducer, dimension, step * group, false, &kept));
        /* A CUDA grid has no offset. */
        if (!kept && launch->domain != CLC_DOMAIN_CUDA && clc_reducer_has_time(reducer))
            CLC_TRY(try_cut(reducer, dimension, step * group, true, &kept));
        groups -= kept ? step : 0;
        step = !kept ? step / 2 : step < groups / 2 ? step : groups / 2;
    }
    return clc_ok();
}

clc_status clc_narrow_range(struct clc_reducer *reducer)
{
    for (uint32_t i = reducer->specimen.view->launch.dimensions; i-- > 0;)
        CLC_TRY(narrow(reducer, i));
    return clc_ok();
}
