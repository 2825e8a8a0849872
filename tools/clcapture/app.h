/* The app's process. It is forked before the capture is prepared, whose name may hold its pid. */
#ifndef CLC_TOOLS_CLCAPTURE_APP_H
#define CLC_TOOLS_CLCAPTURE_APP_H

#include "base/status.h"

#include <limits.h>
#include <sys/types.h>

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

#endif
