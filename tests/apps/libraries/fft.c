/* clFFT transforms a cosine forward, which must give two peaks, and back again. */
#include "tests/apps/support/app.h"

#include <clFFT.h>
#include <math.h>

enum {
    N = 256,
    FREQUENCY = 5
};

static void transform(struct app *app, clfftPlanHandle plan, clfftDirection direction,
                      cl_mem buffer)
{
    CHECK(
        clfftEnqueueTransform(plan, direction, 1, &app->queue, 0, NULL, NULL, &buffer, NULL, NULL));
}

int main(void)
{
    cl_float2 signal[N], result[N];
    for (int i = 0; i < N; i++)
        signal[i] = (cl_float2){{(float)cos(2 * M_PI * FREQUENCY * i / N), 0}};
    struct app app = app_open();
    cl_mem buffer = app_buffer(&app, sizeof signal, signal);

    clfftSetupData setup = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    clfftPlanHandle plan;
    CHECK(clfftSetup(&setup));
    CHECK(clfftCreateDefaultPlan(&plan, app.context, CLFFT_1D, &(size_t){N}));

    transform(&app, plan, CLFFT_FORWARD, buffer);
    app_read(&app, buffer, sizeof result, result);
    for (int i = 0; i < N; i++)
        if (hypotf(result[i].s[0], result[i].s[1]) > 0.01F)
            printf("peak at %d: %.1f\n", i, result[i].s[0]);

    transform(&app, plan, CLFFT_BACKWARD, buffer);
    app_read(&app, buffer, sizeof result, result);
    for (int i = 0; i < N; i++)
        EXPECT(fabsf(result[i].s[0] - signal[i].s[0]) < 0.001F);
    CHECK(clfftDestroyPlan(&plan));
    CHECK(clfftTeardown());
    return 0;
}
