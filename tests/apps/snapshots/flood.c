/* Each launch fills 4 MiB with new noise. The app writes the last to stdout, and dies at once. */
#include "tests/apps/support/app.h"

#include <signal.h>

enum {
    N = 1 << 20,
    LAUNCHES = 7
};

int main(void)
{
    static cl_uint words[N];
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app,
                                  "kernel void stir(global uint *data) {\n"
                                  "    uint x = data[get_global_id(0)] * 0x9e3779b1u;\n"
                                  "    data[get_global_id(0)] = (x ^ x >> 15) + get_global_id(0);\n"
                                  "}\n",
                                  "stir");
    cl_mem data = app_buffer(&app, sizeof words, words);
    ARG(kernel, 0, data);
    for (int i = 0; i < LAUNCHES; i++)
        app_launch(&app, kernel, N);
    app_read(&app, data, sizeof words, words);
    EXPECT(fwrite(words, sizeof words, 1, stdout) == 1 && fflush(stdout) == 0);
    raise(SIGKILL);
    return 1;
}
