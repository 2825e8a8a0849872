target_sources(clc_capture PRIVATE image.c)
