# A project of its own: copy this folder anywhere. It uses an installed clcapture, or fetches one
# if CLCAPTURE_REPOSITORY names a git URL.
cmake_minimum_required(VERSION 3.18)
project(reader LANGUAGES C)

if(CLCAPTURE_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(clcapture GIT_REPOSITORY ${CLCAPTURE_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(clcapture)
elseif(NOT TARGET clcapture::reader)
  find_package(clcapture 0.1 REQUIRED)
endif()

add_executable(reader reader.c)
target_link_libraries(reader PRIVATE clcapture::reader)
