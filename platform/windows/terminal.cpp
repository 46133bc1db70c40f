#include "platform/terminal.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace kinelab::platform {

void prepare_standard_streams() {
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // The console outlives us, so it gets its code page back.
  static const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(code_page); });
  HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  if (DWORD mode = 0; GetConsoleMode(errors, &mode))
    SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool errors_go_to_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void on_interrupt(void (*handler)()) {
  static void (*chosen)();
  chosen = handler;
  SetConsoleCtrlHandler(
      [](DWORD event) -> BOOL {
        chosen();
        // When the console is closed, Windows ends the process as soon as this returns, or after five
        // seconds.
        if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);
        return TRUE;
      },
      TRUE);
}

}  // namespace kinelab::platform
