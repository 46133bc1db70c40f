#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "sim/io/output_file.hpp"

namespace kinelab::sim::gltf {

// A .glb file as it is put together: its JSON, and the bytes that this refers to. Each `add` gives the new
// item's index.
class GlbFile {
 public:
  // What a buffer view holds, by OpenGL's numbers.
  enum Use { other = 0, vertices = 34962, indices = 34963 };

  // `list` is such as "nodes".
  int add(const std::string& list, nlohmann::json item);
  // The same, unless this function has added an equal item already.
  int add_once(const std::string& list, const nlohmann::json& item);
  nlohmann::json& node(int index) { return root_["nodes"][index]; }
  // A parent of -1 is the scene.
  void attach(int child, int parent);
  void use_extension(const std::string& name) { extensions_.insert(name); }

  int add_view(std::string bytes, Use use);
  // These add accessors. `width` is the number of components. A float that is not finite throws Diverged.
  int add_floats(std::span<const float> numbers, int width, Use use, bool with_bounds = false);
  template <class Vector>
  int add_attribute(const std::vector<Vector>& vectors, bool with_bounds = false) {
    return add_floats({&vectors.front().x, vectors.size() * Vector::length()}, Vector::length(), vertices,
                      with_bounds);
  }
  int add_indices(std::span<const std::uint32_t> numbers);
  int add_joints(std::span<const std::uint16_t> four_for_each_vertex);
  // The numbers of an identity matrix, row after row. Only its ones take room.
  int add_identity(std::uint32_t rows);

  // Of the binary data so far, and roughly of the JSON.
  double bytes() const;
  // Roughly, in the JSON, for an accessor and its buffer view.
  static constexpr double bytes_per_accessor = 300;

  // Throws InputError if it is over the limit of a file, before it writes anything.
  void write(OutputFile& output);

 private:
  int add_accessor(std::string bytes, Use use, int component_type, int width, std::size_t components);

  nlohmann::json root_;
  std::vector<int> scene_nodes_;
  std::set<std::string> extensions_;
  std::map<std::string, int> added_once_;  // by list and text
  std::vector<std::string> views_;         // each padded to four bytes
  std::size_t binary_bytes_ = 0;
};

}  // namespace kinelab::sim::gltf
