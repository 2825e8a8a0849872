/* cuda_wide_app numbered: an allocation whose chunks fill several files of a pack, and compress. */
#include "tests/cuda/scene.h"

enum {
    CHUNK_ITEMS = 16 << 10,
    CHUNKS = 272
};

static void numbered(void)
{
    static float items[CHUNKS][CHUNK_ITEMS];
    for (size_t i = 0; i < CHUNKS; i++)
        items[i][0] = (float)i + 1;
    CHECK(cuMemAlloc_v2(&data, sizeof items));
    CHECK(cuMemcpyHtoD_v2(data, items, sizeof items));
    scale_and_read();
}

int main(int argc, char **argv)
{
    return play(argc, argv, &(struct scene)SCENE(numbered), 1);
}
