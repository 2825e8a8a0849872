# The capture engine, without its real backends, against one in memory.
add_executable(engine_test engine_test.c memory_backend.c)
target_link_libraries(engine_test PRIVATE clc_engine unit_support)
add_test(NAME unit.engine_test COMMAND engine_test)
set_tests_properties(unit.engine_test PROPERTIES LABELS "unit;sanitize;thread" TIMEOUT 120)
