/* A launch's operator, line and labels, for scripts. */
#ifndef CLC_TOOLS_COMMON_ORIGIN_H
#define CLC_TOOLS_COMMON_ORIGIN_H

#include "base/text/json.h"
#include "format/record/label.h"

/* Adds the keys "operator" and "place", where the launch has them. Accepts NULL. */
void clc_json_origin(struct clc_json *json, const struct clc_launch *launch);
/* Adds the key "label". Accepts NULL. */
void clc_json_label(struct clc_json *json, const struct clc_label *label);

#endif
