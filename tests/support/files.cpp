#include "tests/support/files.hpp"

#include <algorithm>
#include <cstdlib>

#include "sim/io/input_file.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::test {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "kinelab-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view bytes) const {
  sim::write_file(path_ / name, bytes);
  return path_ / name;
}

std::vector<std::string> file_names(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

std::string source_path(const std::string& relative) { return fs::path(KINELAB_SOURCE_DIR) / relative; }

std::string sample_text(const std::string& name) { return sim::read_file(sample_path(name)); }

std::string reference_path(const std::string& relative) {
  const char* folder = std::getenv("KINELAB_REFERENCE");
  return fs::path(folder != nullptr ? folder : source_path("../shared/reference")) / relative;
}

}  // namespace kinelab::test
