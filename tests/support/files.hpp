#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace kinelab::test {

// A folder that is removed with all in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string path() const { return path_.string(); }
  std::string operator/(const std::string& name) const { return (path_ / name).string(); }
  // Writes a file here and gives its path.
  std::string write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

// The sorted names in a folder, hidden ones too; none if it does not exist.
std::vector<std::string> file_names(const std::string& folder);

// A path in the project, such as "assets/bones".
std::string source_path(const std::string& relative);
inline std::string sample_path(const std::string& name) { return source_path("tests/samples/" + name); }
std::string sample_text(const std::string& name);

// A path among other people's real files, such as "mocap/cmu_02.asf". They are not part of the project:
// their folder is $KINELAB_REFERENCE, or else shared/reference beside the checkout.
std::string reference_path(const std::string& relative);

}  // namespace kinelab::test

#define SKIP_WITHOUT_REFERENCE_FILES()                             \
  if (!std::filesystem::exists(kinelab::test::reference_path(""))) \
  GTEST_SKIP() << "the reference files are absent; set KINELAB_REFERENCE to their folder"
