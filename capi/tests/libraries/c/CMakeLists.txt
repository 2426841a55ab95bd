cmake_minimum_required(VERSION 3.20)
project(native C)

find_package(dxilc 0.1 REQUIRED)
foreach(kind shared static)
  add_executable(${kind} native.c)
  target_link_libraries(${kind} dxilc::${kind})
endforeach()
