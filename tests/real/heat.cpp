// usage: heat RATE
// Heat spreads along a rod, in SYCL: with buffers, with USM and local memory, and with reductions.
#include <cstdio>
#include <cstdlib>
#include <sycl/sycl.hpp>
#include <vector>

constexpr size_t CELLS = 4096, GROUP = 64;

int main(int, char **argv)
{
    const float rate = std::atof(argv[1]);
    sycl::queue queue{sycl::cpu_selector_v};
    std::vector<float> rod(CELLS);
    {
        sycl::buffer now{rod};
        sycl::buffer<float> next{CELLS};
        queue.submit([&](sycl::handler &handler) {
            sycl::accessor cells{now, handler, sycl::write_only};
            handler.parallel_for<class ignite>(CELLS, [=](size_t i) { cells[i] = i % 97; });
        });
        for (int step = 0; step < 4; step++)
            queue.submit([&](sycl::handler &handler) {
                sycl::accessor from{step % 2 ? next : now, handler, sycl::read_only};
                sycl::accessor to{step % 2 ? now : next, handler, sycl::write_only, sycl::no_init};
                handler.parallel_for<class diffuse>(CELLS, [=](size_t i) {
                    to[i] = from[i] + rate * (from[(i + 1) % CELLS] - from[i]);
                });
            });
    }

    float *cells = sycl::malloc_device<float>(CELLS, queue);
    float *sums = sycl::malloc_host<float>(CELLS / GROUP, queue);
    float *peak = sycl::malloc_shared<float>(1, queue);
    *peak = 0;
    sycl::event copied = queue.copy(rod.data(), cells, CELLS);
    queue.submit([&](sycl::handler &handler) {
        sycl::local_accessor<float> tile{GROUP, handler};
        handler.depends_on(copied);
        handler.parallel_for<class gather>(
            sycl::nd_range<1>{CELLS, GROUP}, [=](sycl::nd_item<1> item) {
                size_t i = item.get_local_id(0);
                tile[i] = cells[item.get_global_id(0)];
                sycl::group_barrier(item.get_group());
                sums[item.get_group(0)] = sycl::reduce_over_group(
                    item.get_group(), tile[i] * tile[GROUP - 1 - i], sycl::plus<>());
            });
    });
    queue.parallel_for<class hottest>(sycl::range{CELLS}, copied,
                                      sycl::reduction(peak, sycl::maximum<>()),
                                      [=](size_t i, auto &most) { most.combine(cells[i]); });
    queue.wait_and_throw();
    std::printf("result %.9g %.9g %.9g\n", rod[95], sums[1], *peak);
    for (float *memory : {cells, sums, peak})
        sycl::free(memory, queue);
}
