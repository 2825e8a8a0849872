/* One kernel fills a pipe, and two later launches each take half. */
#include "tests/apps/support/oracle.h"

static const char source[] = "kernel void produce(global int *in, write_only pipe int packets)\n"
                             "{\n"
                             "    for (int i = 0; i < 4; i++)\n"
                             "        write_pipe(packets, &in[i]);\n"
                             "}\n"
                             "kernel void consume(global int *out, read_only pipe int packets)\n"
                             "{\n"
                             "    for (int i = 0; i < 2; i++)\n"
                             "        read_pipe(packets, &out[i]);\n"
                             "}\n";

static void run(const struct app *app, cl_kernel kernel, cl_mem buffer, cl_mem packets)
{
    ARG(kernel, 0, buffer);
    ARG(kernel, 1, packets);
    app_launch(app, kernel, 1);
}

int main(void)
{
    struct app app = app_open();
    cl_program program = app_program(&app, source, "-cl-std=CL2.0");
    cl_kernel consume = CREATE(clCreateKernel, program, "consume");
    cl_mem packets = CREATE(clCreatePipe, app.context, 0, sizeof(cl_int), 16, NULL);
    cl_mem out = app_ramp(&app, 2, 0, 0);
    run(&app, CREATE(clCreateKernel, program, "produce"), app_ramp(&app, 4, 5, 1), packets);
    run(&app, consume, out, packets);
    ORACLE_INTS(&app, 0, out, 5, 6);
    run(&app, consume, out, packets);
    ORACLE_INTS(&app, 0, out, 7, 8);
    return 0;
}
