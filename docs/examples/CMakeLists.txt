cmake_minimum_required(VERSION 3.18)
project(ltcfit_examples C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(ltcfit REQUIRED IMPORTED_TARGET ltcfit)
add_executable(fit_table fit_table.c)
target_link_libraries(fit_table PRIVATE PkgConfig::ltcfit)

# The command as a build step. Its only input is the command itself.
find_program(LTCFIT ltcfit REQUIRED)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/ggx)
set(table ltc.h ltc.glsl ltc.json ltc_1.dds ltc_2.dds)
list(TRANSFORM table PREPEND ${folder}/)
add_custom_command(OUTPUT ${table} COMMAND ${LTCFIT} fit --force -o ${folder} DEPENDS ${LTCFIT} VERBATIM)
add_executable(use_table use_table.c ${table})
target_include_directories(use_table PRIVATE ${folder})
target_link_libraries(use_table PRIVATE $<$<BOOL:${UNIX}>:m>)
