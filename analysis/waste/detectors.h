/* The detectors that waste_scan() feeds with one process's records, in the order of its calls.
 * Zero-initialise each. */
#ifndef CLC_ANALYSIS_WASTE_DETECTORS_H
#define CLC_ANALYSIS_WASTE_DETECTORS_H

#include "analysis/history/moves.h"
#include "analysis/waste/waste.h"

/* Counts an occurrence, if its call passes the timeline's filters. */
void waste_report(struct waste *waste, struct finding occurrence);
/* Decodes a record of the current process into the scratch arena. False: there is none. */
bool waste_find(struct waste *waste, enum clc_kind kind, uint64_t id, void *record);

/* Call ids, from `first` up to `next`, that have no record of some kind. */
struct id_gap {
    uint64_t first, next;
};

/* Follows what each allocation is known to hold. */
struct transfers {
    struct holder *holders;
    struct departed *departed;
    uint64_t epoch; /* counts the launches that may have written anywhere */
    struct id_gap no_data, no_command;
    /* The device's side of the last command that crossed to or from the host, and its call plus 1.
     */
    struct clc_box box;
    uint64_t box_call;
    uint64_t written_call; /* likewise, of the last copy or fill whose bytes were followed */
};

/* A call follows its moves. */
void transfers_move(struct transfers *transfers, const struct clc_move *move);
void transfers_call(struct transfers *transfers, struct waste *waste, const struct clc_call *call);
/* A NULL view is a launch that cannot be read. */
void transfers_launch(struct transfers *transfers, const struct clc_launch_view *view);
void transfers_release(struct transfers *transfers, uint64_t allocation);
void transfers_free(struct transfers *transfers);

/* Finds launches that changed nothing. It keeps the `recipes` of those that reached memory which
 * the host never wrote. */
void launches_check(struct clc_dictionary *recipes, struct waste *waste,
                    const struct clc_launch_view *view);

/* Counts the app's references to its objects. */
struct leaks {
    struct held_object *objects;
};

void leaks_call(struct leaks *leaks, const struct clc_call *call);
void leaks_report(struct leaks *leaks, struct waste *waste);
void leaks_free(struct leaks *leaks);

#endif
