# For Windows on x86-64, from Debian 13. Wine runs what is built.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32ucrt-gcc)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32ucrt-g++)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32ucrt-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
# pkg-config must not offer Linux's libraries. It still looks under CMAKE_PREFIX_PATH.
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_BINARY_DIR})
