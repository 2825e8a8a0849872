/* Explains a run in which no process made a call, from the settings and the app's files. */
#ifndef CLC_TOOLS_CLCAPTURE_UNSEEN_H
#define CLC_TOOLS_CLCAPTURE_UNSEEN_H

#include "base/settings.h"

void explain_unseen(const struct clc_settings *settings, const char *const *command);
/* For a capture that is not empty: warns if the app cannot give a source that --api names. */
void explain_unseen_source(const struct clc_settings *settings, const char *const *command);

#endif
