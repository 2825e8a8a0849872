target_compile_options(${app} PRIVATE -g)
set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-O2;-fomit-frame-pointer")
