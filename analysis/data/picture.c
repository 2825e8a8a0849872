#include "analysis/data/picture.h"

#include <inttypes.h>
#include <png.h>
#include <stdlib.h>

clc_status clc_picture_create(uint64_t width, uint64_t height, struct clc_picture *picture)
{
    *picture = (struct clc_picture){0};
    if (width == 0 || height == 0 || width > CLC_MAX_PICTURE_SIDE || height > CLC_MAX_PICTURE_SIDE)
        return clc_fail(CLC_UNSUPPORTED,
                        "a picture's sides must be from 1 to %" PRIu64 " pixels, not %" PRIu64
                        " x %" PRIu64,
                        CLC_MAX_PICTURE_SIDE, width, height);
    struct clc_color *pixels = calloc(width * height, sizeof *pixels);
    if (!pixels)
        return clc_no_memory();
    *picture = (struct clc_picture){width, height, pixels};
    return clc_ok();
}

void clc_picture_free(struct clc_picture *picture)
{
    free(picture->pixels);
    *picture = (struct clc_picture){0};
}

clc_status clc_picture_encode(const struct clc_picture *picture, struct clc_buffer *png)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)picture->width,
        .height = (png_uint_32)picture->height,
        .format = PNG_FORMAT_RGBA,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *room = clc_buffer_room(png, size);
    if (!room)
        return clc_no_memory();
    if (!png_image_write_to_memory(&image, room, &size, 0, picture->pixels, 0, NULL))
        return clc_fail(CLC_UNSUPPORTED, "cannot encode a PNG: %s", image.message);
    png->size += size;
    return clc_ok();
}
