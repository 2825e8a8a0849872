add_executable(public_reader_test reader_test.c)
target_link_libraries(public_reader_test PRIVATE clcapture::reader fuzz_sample unit_support)
add_test(NAME library.reader COMMAND public_reader_test)
set_tests_properties(library.reader PROPERTIES LABELS "unit;sanitize" TIMEOUT 120)
