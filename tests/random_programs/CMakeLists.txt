# Seeded random OpenCL programs; run.py puts the commands through them.
add_executable(random_program draw.c host.c main.c memory.c model.c play.c schedule.c transfers.c)
target_link_libraries(random_program PRIVATE apps_support)
set_target_properties(random_program PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/apps)
add_dependencies(apps random_program)
