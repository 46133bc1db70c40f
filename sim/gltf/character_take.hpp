#pragma once

#include "sim/gltf/channels.hpp"
#include "sim/gltf/part_writer.hpp"
#include "sim/gltf/subjects.hpp"

namespace kinelab::sim::gltf {

// A character over the frames in which it is there: its joints as nodes under one for its placement, its
// parts and skins, and a channel for each thing that the frames move.
class CharacterTake {
 public:
  CharacterTake(const PosedCharacter& first, std::int64_t first_frame);

  // Why glTF's nodes and skins cannot show the character as it is posed, or nothing if they can.
  static std::string obstacle(const PosedCharacter& posed);
  // What a frame adds to the file, at most.
  static double bytes_per_frame(const PosedCharacter& posed);

  bool can_go_on_with(const PosedCharacter& posed) const;
  // For each frame after the first.
  void add(const PosedCharacter& posed);
  // Of the keys that wait for finish().
  double bytes() const { return bytes_; }
  void finish(bool is_at_end, GlbFile& file, PartWriter& parts, Channels& channels);

 private:
  // The values of one property of a node, a frame after a frame.
  struct Keys {
    std::vector<float> rest, values;
  };
  struct NodeKeys {
    Keys translation, rotation, scale, weights;
  };
  // Parts that follow each other, and have one joint and one skin.
  struct Mesh {
    std::span<const Character::Part> parts;
    int node = -1;
  };

  std::vector<Mesh> add_nodes(GlbFile& file, std::vector<int>& nodes) const;
  int add_mesh(const Mesh& mesh, GlbFile& file, PartWriter& parts) const;
  int add_skin(const Character::Skin& skin, std::span<const int> nodes, GlbFile& file) const;
  void animate_node(int node, const char* path, const Keys& keys, GlbFile& file, Channels& channels) const;

  std::string name_;
  std::shared_ptr<const Character> character_;
  FrameSpan frames_;
  std::vector<NodeKeys> keys_;  // for each joint, and then for the placement
  double bytes_ = 0;
};

}  // namespace kinelab::sim::gltf
