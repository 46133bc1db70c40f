#include "tests/support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>

#include "sim/io/input_file.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::test {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  do {
    path_ = fs::temp_directory_path() / ("kinelab-test-" + std::to_string(std::random_device()()));
  } while (!fs::create_directory(path_));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view bytes) const {
  sim::write_file(path_ / name, bytes);
  return *this / name;
}

std::vector<std::string> file_names(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent))
    names.push_back(entry.path().filename().string());
  std::sort(names.begin(), names.end());
  return names;
}

std::string source_path(const std::string& relative) {
  return (fs::path(KINELAB_SOURCE_DIR) / relative).string();
}

std::string sample_text(const std::string& name) { return sim::read_file(sample_path(name)); }

std::string reference_path(const std::string& relative) {
  const char* folder = std::getenv("KINELAB_REFERENCE");
  return (fs::path(folder != nullptr ? folder : source_path("../shared/reference")) / relative).string();
}

}  // namespace kinelab::test
