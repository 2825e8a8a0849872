/* Presents, by kernel, how each later device differs from the first. For the main thread. */
#ifndef CLC_TOOLS_CLREPLAY_WORKBENCH_DEVICE_TABLE_H
#define CLC_TOOLS_CLREPLAY_WORKBENCH_DEVICE_TABLE_H

#include "tools/clreplay/workbench/device_contrast.h"

/* As members of the open top object or, where `json` is NULL, as tables. */
CLC_CHECKED clc_status device_table_print(struct lane *lanes, size_t count, struct clc_json *json);

#endif
