cmake_minimum_required(VERSION 3.20)
project(shaders NONE)

# An installed dxilc brings this file with find_package(dxilc).
set(DXILC_CMAKE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../../cmake" CACHE PATH "Where dxilc-shaders.cmake is")
include("${DXILC_CMAKE_DIR}/dxilc-shaders.cmake")

dxilc_add_shaders(shaders
  SOURCES shaders/lit.frag shaders/fog.ps.hlsl shaders/full_screen.vert
  INCLUDE_DIRECTORIES shaders/include
  DEFINES DENSITY=0.25
  OUTPUT_DIRECTORY dxil
  HEADERS)
