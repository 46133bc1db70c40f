#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace kinelab::sim {

// Makes the folder if need be and checks that files can be made in it. Throws std::runtime_error.
void prepare_folder(const std::filesystem::path& folder);

// A file that has its name only once it is whole. Until commit() the bytes go to a hidden file beside it,
// which is removed if the object dies first, so a failure leaves any earlier file as it was. A device or
// pipe, such as /dev/stdout, is written directly. Every member throws std::runtime_error with the cause.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();
  // Under another name in the same folder.
  void commit_as(std::filesystem::path path) {
    path_ = std::move(path);
    commit();
  }

  // Where the bytes go meanwhile, for another program to write to.
  const std::filesystem::path& working_path() const { return working_path_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path working_path_;
  std::FILE* file_ = nullptr;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace kinelab::sim
