clc_require(demangle libiberty/demangle.h libiberty-dev iberty)
target_link_libraries(clinspect PRIVATE clc::demangle)
