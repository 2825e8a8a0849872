/* Presents what was measured and found for one launch. Text goes to stdout as indented lines, and
 * JSON into the object that is open. */
#ifndef CLC_TOOLS_CLREPLAY_WORKBENCH_PROFILE_H
#define CLC_TOOLS_CLREPLAY_WORKBENCH_PROFILE_H

#include "base/text/human.h"
#include "tools/clreplay/workbench/state.h"

void profile_as_text(const struct workbench *workbench, const struct clc_launch_view *view,
                     const struct examination *facts);
void profile_as_json(const struct workbench *workbench, const struct clc_launch_view *view,
                     const struct examined *examined, struct clc_json *json);
void findings_as_text(const struct clc_launch_view *view, const struct examined *examined);
void findings_as_json(const struct clc_launch_view *view, const struct examined *examined,
                      struct clc_json *json);

/* Pieces of these. */
struct clc_human human_ns(double ns);
void times_as_text(const char *label, const struct clc_summary *times);
void speedup_as_text(const struct clc_summary *speedup);
void times_as_json(const struct clc_summary *times, struct clc_json *json);
void speedup_as_json(const struct clc_summary *speedup, struct clc_json *json);

#endif
