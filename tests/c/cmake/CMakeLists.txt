# A project of its own, which knows the library only through its installed package.
cmake_minimum_required(VERSION 3.16)
project(threads CXX)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_EXTENSIONS OFF)
# Or the compiler would keep quiet about ivboc.hpp.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wshadow -Werror -pedantic)

find_package(ivboc REQUIRED)
find_package(Threads REQUIRED)

add_library(code OBJECT threads.cpp)
target_include_directories(code PRIVATE $<TARGET_PROPERTY:ivboc::ivboc,INTERFACE_INCLUDE_DIRECTORIES>)

add_executable(with-shared)
target_link_libraries(with-shared PRIVATE code ivboc::ivboc Threads::Threads)
add_executable(with-static)
target_link_libraries(with-static PRIVATE code ivboc::static Threads::Threads)
