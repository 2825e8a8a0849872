# Compiles the chunk store's hot loops for each vector width; the code picks one at run time.
set(store ${PROJECT_SOURCE_DIR}/format/store)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(${store}/hash_avx2.c TARGET_DIRECTORY clc_format
    PROPERTIES COMPILE_OPTIONS "-O3;-mavx2")
  set_source_files_properties(${store}/hash_avx512.c TARGET_DIRECTORY clc_format
    PROPERTIES COMPILE_OPTIONS "-O3;-mavx512f")
endif()
set_source_files_properties(${store}/codec.c ${PROJECT_SOURCE_DIR}/format/stream/log.c
  ${PROJECT_SOURCE_DIR}/format/stream/block.c ${PROJECT_SOURCE_DIR}/format/api/encode.c
  TARGET_DIRECTORY clc_format
  PROPERTIES COMPILE_OPTIONS -O3)
