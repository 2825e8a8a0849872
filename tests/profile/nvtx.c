/* Marks two launches with NVIDIA's own NVTX headers, and prints the depths that they return. */
#include "tests/apps/support/app.h"

#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtOpenCL.h>

int main(void)
{
    nvtxMarkW(L"wide \u00e9\u20ac\U0001F600");
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_mem out = app_ramp(&app, 64, 0, 0);
    nvtxNameClMemObjectA(out, "totals");
    app_scale_add_args(kernel, out, app_ramp(&app, 64, 0, 1), 1);

    nvtxDomainHandle_t domain = nvtxDomainCreateA("library");
    nvtxEventAttributes_t event = {.version = NVTX_VERSION,
                                   .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                   .messageType = NVTX_MESSAGE_TYPE_REGISTERED,
                                   .message.registered =
                                       nvtxDomainRegisterStringA(domain, "registered")};
    printf("%d ", nvtxRangePushA("outer"));
    printf("%d ", nvtxDomainRangePushEx(domain, &event));
    printf("%d ", nvtxRangePushW(L"inner"));
    app_launch(&app, kernel, 64);
    for (int i = 0; i < 3; i++)
        printf("%d ", nvtxRangePop());

    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = "span";
    nvtxRangeId_t range = nvtxRangeStartEx(&event);
    app_launch(&app, kernel, 64);
    nvtxRangeEnd(range);
    printf("%d ", nvtxDomainRangePop(nvtxDomainCreateW(L"library")));
    CHECK(clFinish(app.queue));
    return 0;
}
