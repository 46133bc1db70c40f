#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kinelab::sim {

// A whole file's bytes. Throws InputError if it cannot be read or is over limits::file_bytes.
std::string read_file(const std::filesystem::path& path);

// While it lives, it notes each file that read_file() reads on this thread. That finds the files which a
// reader opens by itself, such as an AMC's skeleton or a glTF's buffers.
class ReadLog {
 public:
  ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;
  ~ReadLog();

  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  friend std::string read_file(const std::filesystem::path& path);

  std::vector<std::filesystem::path> files_;
};

}  // namespace kinelab::sim
