# Compiles shaders as part of a build, and a program that compiles one as it runs.
#
#     cmake -S examples/project -B out && cmake --build out
cmake_minimum_required(VERSION 3.20)
project(example C)
find_package(shc 0.1 REQUIRED)

shc_add_shaders(shaders
  SOURCES shaders/exposure.slang
  INCLUDE_DIRECTORIES shaders/library
  DEFINES STOPS=2
  REFLECTION)

add_executable(compile compile.c)
target_link_libraries(compile PRIVATE shc::shc)
