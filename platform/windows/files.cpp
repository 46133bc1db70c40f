#include "platform/files.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <cstdlib>

#include "platform/windows/last_error.hpp"

namespace kinelab::platform {

namespace fs = std::filesystem;

namespace {

// Gives INVALID_HANDLE_VALUE, with errno set, if it fails. A folder opens only with the flag for backups.
HANDLE open_handle(const fs::path& path, DWORD access, DWORD disposition = OPEN_EXISTING) {
  HANDLE handle = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, disposition, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle == INVALID_HANDLE_VALUE) errno = last_errno();
  return handle;
}

std::FILE* stream_of(HANDLE handle) {
  if (handle == INVALID_HANDLE_VALUE) return nullptr;
  return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_WRONLY | _O_NOINHERIT), "wb");
}

std::uint64_t joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

}  // namespace

std::optional<FileFacts> facts_of(const fs::path& path) {
  using enum FileFacts::Kind;
  HANDLE handle = open_handle(path, 0);
  if (handle == INVALID_HANDLE_VALUE) return {};
  const DWORD type = GetFileType(handle);
  BY_HANDLE_FILE_INFORMATION file{};
  if (type == FILE_TYPE_DISK) GetFileInformationByHandle(handle, &file);
  CloseHandle(handle);
  const auto kind = type != FILE_TYPE_DISK                                    ? device
                    : (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? folder
                                                                              : ordinary;
  const auto ticks =  // of 100 ns
      static_cast<std::int64_t>(
          joined(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime));
  return FileFacts{kind, file.dwVolumeSerialNumber, joined(file.nFileIndexHigh, file.nFileIndexLow),
                   ticks / 10'000'000, ticks % 10'000'000 * 100};
}

// Links are not followed: only an administrator or a developer can make one.
std::optional<Place> place_of(const fs::path& name) {
  if (name == "-") return Place{"|standard output", 1};  // which no file can be called
  const fs::path whole = fs::absolute(name);
  return Place{whole.has_filename() ? whole : whole.parent_path(), {}};
}

std::string plain_spelling(const fs::path& path) {
  std::wstring letters = path.native();
  CharUpperW(letters.data());
  return fs::path(letters).string();
}

bool is_read_only(const fs::path& path) {
  const DWORD attributes = GetFileAttributesW(path.c_str());  // a device has none
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0;
}

bool may_write_in(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    errno = ENOTDIR;
    return false;
  }
  // The root of a disk lets users add folders but not files.
  for (const DWORD right : {FILE_ADD_FILE, FILE_ADD_SUBDIRECTORY}) {
    if (HANDLE handle = open_handle(folder, right); handle != INVALID_HANDLE_VALUE)
      return CloseHandle(handle);
  }
  return false;
}

bool is_open_for_writing(int descriptor) { return _get_osfhandle(descriptor) >= 0; }

std::FILE* open_stream(int descriptor) {
  HANDLE self = GetCurrentProcess(), copy = INVALID_HANDLE_VALUE;
  if (DuplicateHandle(self, reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)), self, &copy, 0, FALSE,
                      DUPLICATE_SAME_ACCESS))
    return stream_of(copy);
  errno = last_errno();
  return nullptr;
}

std::FILE* open_device(const fs::path& path) { return stream_of(open_handle(path, GENERIC_WRITE)); }

// Here a file takes its permissions from its folder.
std::FILE* create_file(const fs::path& path, const fs::path& /*model*/) {
  return stream_of(open_handle(path, GENERIC_WRITE, CREATE_NEW));
}

bool sync(std::FILE* file) { return _commit(_fileno(file)) == 0; }

fs::path settings_folder() {
  const wchar_t* folder = _wgetenv(L"APPDATA");
  return folder != nullptr ? folder : L"";
}

}  // namespace kinelab::platform
