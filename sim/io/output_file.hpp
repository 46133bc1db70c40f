#pragma once

#include <cstdio>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string_view>

// Every failure here is a std::runtime_error that names the path and the cause.
namespace kinelab::sim {

// Where the bytes that are written to a path end up.
struct Destination {
  // Follows every link, also one to a file that is yet to be made.
  explicit Destination(const std::filesystem::path& name);

  std::filesystem::path path;     // absolute
  std::optional<int> descriptor;  // of a stream that is open already: 1 for "-", /dev/stdout and /dev/fd/1
};

// Throws if the file is read-only or a folder, or if its folder cannot be made or written in. It writes
// nothing.
void require_writable(const std::filesystem::path& path);

// Makes the folder if need be and checks that files can be made in it.
void prepare_folder(const std::filesystem::path& folder);

// A file that has its name only once it is whole. Until commit() the bytes go to a hidden file beside it,
// which is removed if the object dies first, so a failure leaves any earlier file as it was. The earlier
// file's permissions are kept. A device, a pipe or an open stream, such as "-", is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  // Waits until all that was written is on the disk, where a loss of power does not reach it.
  void sync();
  // After either of these, the file can be neither written nor committed.
  void commit();
  // Under another name. What was written directly cannot be given one.
  void commit_as(std::filesystem::path path);

  // Where the bytes go meanwhile, for another program to write to.
  const std::filesystem::path& working_path() const { return working_path_; }

 private:
  void open_hidden_file();
  void require_open() const;
  void close();
  void remove_hidden_file();

  std::filesystem::path path_;
  std::filesystem::path working_path_;
  std::filesystem::path final_path_;  // empty unless there is a hidden file
  std::FILE* file_ = nullptr;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

// Removes the hidden file of every OutputFile, for a program that is about to end without unwinding.
// Other threads can neither start nor commit one while the lock is held.
[[nodiscard]] std::unique_lock<std::mutex> discard_unfinished_files();

}  // namespace kinelab::sim
