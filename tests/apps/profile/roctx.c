/* Marks two launches with ROCTx, and prints the depths that it returns. */
#include "tests/apps/profile/roctx.h"
#include "tests/apps/support/app.h"

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    app_scale_add_args(kernel, app_ramp(&app, 64, 0, 0), app_ramp(&app, 64, 0, 1), 1);

    roctxMarkA("mark");
    printf("%d ", roctxRangePushA("outer"));
    printf("%d ", roctxRangePushA("inner"));
    app_launch(&app, kernel, 64);
    for (int i = 0; i < 3; i++)
        printf("%d ", roctxRangePop());
    uint64_t range = roctxRangeStartA("span");
    app_launch(&app, kernel, 64);
    roctxRangeStop(range);
    CHECK(clFinish(app.queue));
    return 0;
}
