/* What must hold inside one decoded record, so that no user of it has to check again. */
#ifndef CLC_FORMAT_RECORD_VALID_H
#define CLC_FORMAT_RECORD_VALID_H

#include "format/record/records.h"

bool function_is_valid(const void *record);
bool build_is_valid(const void *record);
bool allocation_is_valid(const void *record);
bool argument_is_valid(const void *record);
bool label_is_valid(const void *record);
bool launch_is_valid(const void *record);
bool version_is_valid(const void *record);
bool result_is_valid(const void *record);

#endif
