cmake_minimum_required(VERSION 3.16)
project(downstream C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(DAMAGE REQUIRED IMPORTED_TARGET damage>=0.1)

add_executable(program program.c)
target_link_libraries(program PRIVATE PkgConfig::DAMAGE)
