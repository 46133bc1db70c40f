#include "platform/process.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <filesystem>

#include "platform/windows/last_error.hpp"

namespace kinelab::platform {

namespace {

// A program gets one line, which its C library cuts into words. There, backslashes escape only before a
// quote.
std::wstring command_line(const std::vector<std::string>& command) {
  std::string line;
  for (const std::string& word : command) {
    line += '"';
    std::size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, '\\') += "\" ";
  }
  return std::filesystem::path(line).wstring();  // from UTF-8
}

HANDLE inheritable(int descriptor) {
  const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
  SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return handle;
}

}  // namespace

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

double usable_memory() {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  GlobalMemoryStatusEx(&memory);
  return static_cast<double>(memory.ullTotalPhys);
}

void after_fork(void (* /*action*/)()) {}  // Windows has no fork()

Child start_child(std::vector<std::string> command, std::FILE* errors) {
  int ends[2];
  if (_pipe(ends, 1 << 16, _O_BINARY | _O_NOINHERIT) != 0)
    throw std::system_error(errno, std::generic_category());
  STARTUPINFOW streams{.cb = sizeof streams,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = inheritable(ends[0]),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = inheritable(_fileno(errors))};
  PROCESS_INFORMATION child{};
  const bool has_started = CreateProcessW(nullptr, command_line(command).data(), nullptr, nullptr, TRUE,
                                          CREATE_NEW_PROCESS_GROUP, nullptr, nullptr, &streams, &child);
  const int error = last_errno();
  _close(ends[0]);
  if (!has_started) {
    _close(ends[1]);
    throw std::system_error(error, std::generic_category());
  }
  CloseHandle(child.hThread);
  return {reinterpret_cast<std::intptr_t>(child.hProcess), _fdopen(ends[1], "wb")};
}

Ending wait_for_child(std::intptr_t id) {
  const auto process = reinterpret_cast<HANDLE>(id);
  DWORD status = 1;
  WaitForSingleObject(process, INFINITE);
  GetExitCodeProcess(process, &status);
  CloseHandle(process);
  return {status == 0, ""};
}

void kill_child(std::intptr_t id) {
  TerminateProcess(reinterpret_cast<HANDLE>(id), 1);
  wait_for_child(id);
}

}  // namespace kinelab::platform
