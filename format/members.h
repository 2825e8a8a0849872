/* Tells a capture's own files from those that a user keeps beside them. Any thread. */
#ifndef CLC_FORMAT_MEMBERS_H
#define CLC_FORMAT_MEMBERS_H

#include "base/status.h"

#include <sys/types.h>

/* A golden's summary for people. */
#define CLC_RESULTS_FILE "results.txt"
#define CLC_RESULTS_HEADING "# clcapture golden"

/* Whether the entry `name` of a capture's directory is, or would be, the capture's own. */
bool clc_capture_owns(const char *capture, const char *name);
/* Whether an absolute path without links is such an entry of any capture, or lies inside one. */
bool clc_is_member_of_capture(const char *path);
/* The group's permission bits if the group cannot read this capture, and likewise the others'. */
mode_t clc_capture_private_bits(const char *capture);
/* Removes the own entries that the directory `kept` lacks or, if that is NULL, all but the roster.
 */
CLC_CHECKED clc_status clc_capture_clear(const char *capture, const char *kept);

#endif
