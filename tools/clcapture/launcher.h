/* The steps of the launcher, which main.c takes in turn. Each has a file of its own. */
#ifndef CLC_TOOLS_CLCAPTURE_LAUNCHER_H
#define CLC_TOOLS_CLCAPTURE_LAUNCHER_H

#include "base/settings.h"
#include "format/directory.h"
#include "format/ring/rescue.h"
#include "tools/common/tool.h"

#include <limits.h>
#include <sys/types.h>

/* Turns the table of settings into options, and given options into their variables. */

/* One for each row of the table. */
struct option_values {
    union {
        bool flag;
        const char *text;
        struct clc_option_list list;
    } of[CLC_MAX_OPTIONS];
};

const struct clc_option_use *options_describe(void);
/* An option overrides its variable. `settings` is what the app's processes will read. */
CLC_CHECKED clc_status options_export(const struct option_values *values,
                                      struct clc_settings *settings);

/* What can be told about a command without running it. */
struct foresight {
    /* The default libOpenCL.so.1, or that of a program among the command's words, has functions
     * that the stand-in lacks. */
    bool newer_loader;
    bool may_not_start; /* an interpreter or a library seems to be missing */
};

/* Call it before the search path is changed. */
struct foresight foresee(char *const *command);

/* Sets the variables that make an app load the capture library, keeping what the user has set. */
CLC_CHECKED clc_status activate(const struct clc_settings *settings, bool newer_loader);

/* The app's process. It is forked before the capture is prepared, whose name may hold its pid. */
#define EXIT_OWN_FAILURE 125
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

/* The first word of a command may be a wrapper, with the app among this many. */
#define APP_MAX_WRAPPER_WORDS 16

struct app {
    pid_t pid;
    int channel;
};

/* Searches as execvp() would. Returns 0, or the errno that it would give. */
int app_find(const char *name, char path[PATH_MAX]);

/* The child waits until app_start(), and ends with this process. From here on, this process has
 * every signal blocked. */
CLC_CHECKED clc_status app_fork(char *const *command, struct app *app);
/* Runs the command in this process's present environment. Returns 0, or the errno of exec. */
int app_start(struct app *app);

/* Ends this process by the signal in a wait status, or else returns the exit code in it. */
int app_end_alike(int wait_status);

/* Tells whether a signal went to the launcher alone or to its whole process group, app included.
 * The signal itself does not say, so an idle process in the group is asked if it got one too. */
struct witness {
    pid_t pid; /* negative if it could not be started; then it has seen nothing */
    int channel;
};

/* Every signal must be blocked. */
struct witness witness_start(void);
bool witness_saw(const struct witness *witness, int signal);
void witness_stop(const struct witness *witness);

/* Waits for the app, passes on the signals that missed it, and ends it at the timeout. It
 * finishes the rings of the processes that die meanwhile, or with it. */
struct ending {
    int wait_status;
    bool timed_out;
};

/* Every signal must be blocked. A `timeout` of 0 sets no limit. */
struct ending supervise(pid_t app, const struct witness *witness, struct clc_rescuer *rescuer,
                        double timeout);

/* Explains a run in which no process made a call, from the settings and the app's files. */
void explain_unseen(const struct clc_settings *settings, const char *const *command);
/* For a capture that is not empty: warns if the app cannot give a source that --api names. */
void explain_unseen_source(const struct clc_settings *settings, const char *const *command);

struct clc_capture;
/* For a capture that ran out of room: says what it holds, and how to select. */
void explain_shortfall(struct clc_capture *capture, const struct clc_settings *settings);

/* Finishes the run's captures once the app has ended, and tells the user what they hold. */
void conclude(const struct clc_settings *settings, const char *path, struct clc_run run,
              struct ending ending);
/* Checks one KERNEL=FILE, and appends it as a line that holds in any working directory. */
CLC_CHECKED clc_status append_replacement(struct clc_buffer *lines, const char *words);
/* Says which of those did not run every time in the capture at `path`. False: there was one. */
bool all_were_replaced(const char *lines, const char *path, bool app_failed);

#endif
