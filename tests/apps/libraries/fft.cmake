find_library(CLC_CLFFT_LIBRARY clFFT)
if(CLC_CLFFT_LIBRARY)
  target_link_libraries(${app} PRIVATE ${CLC_CLFFT_LIBRARY})
else()
  # The rest still builds, and the test that needs this program fails.
  set_target_properties(${app} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
