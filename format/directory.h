/* Decides which capture directory a process writes to. The processes of one run (an app and its
 * children, or the ranks of an MPI job) share one, and two runs never do. A directory is held as
 * in use until the process ends or calls exec, with no open descriptor. One thread at a time. */
#ifndef CLC_FORMAT_DIRECTORY_H
#define CLC_FORMAT_DIRECTORY_H

#include "base/settings.h"
#include "format/capture.h"

#include <limits.h>

/* For the capture library, on a process's first call, also in a forked child. Gives the absolute
 * path of the capture to add a stream to, and prepares it if this run has not yet. `launched`
 * says that a launcher waits, and will call clc_capture_finish(). */
CLC_CHECKED clc_status clc_directory_enter(const struct clc_settings *settings, char path[PATH_MAX],
                                           bool *launched);
/* For a process that entered and then could make no stream. It needs no memory or disk space. */
void clc_directory_mark_missed(const char *path);
/* Whether a launcher still waits, which a daemon must ask again at exit. */
bool clc_directory_launched(const char *path);

/* For the launcher: starts a run, or joins the one of its MPI job, on behalf of process `app`.
 * Sets the variables by which the app's processes find the same run. `diverted` says that another
 * run is still writing where the user asked, so `path` has a number added. */
CLC_CHECKED clc_status clc_directory_launch(const struct clc_settings *settings,
                                            const struct clc_run *run, int app, char path[PATH_MAX],
                                            bool *diverted);
/* Whether a process has entered, even if it could write nothing. Ask before leaving. */
bool clc_directory_visited(const char *path);
/* The launcher stops waiting. True: no other launcher of the run still does. */
bool clc_directory_leave(const char *path);
/* Visits the run's captures other than `path`, which exist where %p, %h or %r differed. */
void clc_directory_visit_others(const char *path, void (*visit)(const char *path, void *context),
                                void *context);
/* Removes a capture that has no process and that nobody else uses. */
void clc_directory_discard_empty(const char *path);

#endif
