/* Readers skip what they do not know. A record that an older one would thereby misread needs a
 * higher format version, which that reader refuses. Any thread. */
#ifndef CLC_FORMAT_RECORD_VERSION_H
#define CLC_FORMAT_RECORD_VERSION_H

#include "format/record/records.h"

/* The highest that this release reads. */
#define CLC_FORMAT_VERSION 2

/* The least version whose readers get this record right. */
unsigned clc_version_needed(enum clc_kind kind, const void *record);
/* Refuses a version above ours. `name` is the file that has it. */
CLC_CHECKED clc_status clc_version_check(const char *name, uint64_t version);

#endif
