/* Again and again: fills a slot of the log, closes all descriptors as a daemon does, and opens
 * files of its own. It expects the lowest numbers, and that nobody else opens or closes one. */
#include "tests/apps/support/app.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    ROUNDS = 40,
    CALLS = 6000,
    FIRST = 3,
    OWN = 8,
    LIMIT = 1024
};

int main(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (cl_uint i = 0, count; i < CALLS; i++)
            CHECK(clGetPlatformIDs(0, NULL, &count));
        closefrom(FIRST);
        for (int i = 0; i < OWN; i++)
            EXPECT(open("/dev/null", O_RDONLY) == FIRST + i);
        usleep(2000);
        for (int file = FIRST; file < LIMIT; file++)
            EXPECT((fcntl(file, F_GETFD) >= 0) == (file < FIRST + OWN));
    }
    return 0;
}
