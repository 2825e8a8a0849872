/* Decides what a command may replace, and who may read what it writes. It knows the files on the
 * command line from the option tables, so a command need not say which are its inputs. Every
 * function of output.h asks it. For the main thread. */
#ifndef CLC_TOOLS_COMMON_GUARD_H
#define CLC_TOOLS_COMMON_GUARD_H

#include "tools/common/tool.h"

#include <sys/types.h>

/* Notes the paths that the user gave, and narrows the umask to the captures among them. The
 * invocation must last until this is called with NULL. */
void clc_guard_command(const struct clc_invocation *invocation);
/* The permission bits that those captures deny. */
mode_t clc_guard_private_bits(void);

/* Refuses a path that is part of a capture, or that the command line gives for something else too.
 * Unless a command wrote the file and it is unchanged since, also refuses a file that the user did
 * not name, and rules and sources even if the user did. */
CLC_CHECKED clc_status clc_guard_check(const char *path);
/* Refuses a directory that is one of the command's operands. */
CLC_CHECKED clc_status clc_guard_check_operands(const char *path);
/* Marks a finished file as written by a command. Any later write removes the mark. */
void clc_guard_mark(int file);

#endif
