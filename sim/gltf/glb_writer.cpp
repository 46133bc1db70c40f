#include "sim/gltf/glb_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/bytes.hpp"
#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/gltf/character_take.hpp"
#include "sim/gltf/mesh_take.hpp"

namespace kinelab::sim {

namespace {

void add_as_meshes(const PosedCharacter& posed, std::vector<MovingMesh>& meshes) {
  const Character& character = *posed.character;
  std::vector<glm::dmat4> world;
  forward_kinematics(character.skeleton, posed.pose.joints, world);
  for (glm::dmat4& matrix : world) matrix = posed.placement * matrix;
  for (const Character::Part& source : character.parts) {
    Character::Part part = source;
    part.positions = posed_vertices(character, source, posed.pose, world, posed.method);
    part.skin = -1;
    part.morphs.clear();
    if (is_mirrored(character, source, world)) {
      for (glm::uvec3& triangle : part.triangles) std::swap(triangle.y, triangle.z);
    }
    meshes.push_back({.name = character.skeleton.joints[source.joint].name,
                      .part = std::move(part),
                      .is_smooth = !source.normals.empty(),
                      .owner_of_images = posed.character});
  }
}

// Turns the characters that glTF cannot pose into meshes, and gives a warning for each.
std::vector<std::string> bake_where_needed(Subjects& frame) {
  std::vector<std::string> warnings;
  std::erase_if(frame.characters, [&](const PosedCharacter& posed) {
    const std::string obstacle = gltf::CharacterTake::obstacle(posed);
    if (obstacle.empty()) return false;
    add_as_meshes(posed, frame.meshes);
    warnings.push_back(fmt::format(
        "{}, so '{}' is written without its skin, as a morph target for each frame", obstacle, posed.name));
    return true;
  });
  return warnings;
}

double bytes_of_frame(const Subjects& frame) {
  double sum = 0;
  for (const MovingMesh& mesh : frame.meshes) sum += gltf::MeshTake::bytes_per_frame(mesh);
  for (const PosedCharacter& posed : frame.characters) sum += gltf::CharacterTake::bytes_per_frame(posed);
  return sum;
}

// Roughly, of what is written once however many frames there are: vertices, triangles and images.
double fixed_bytes(const Subjects& frame) {
  std::size_t sum = 0;
  const auto add_part = [&](const Character::Part& part) {
    sum += bytes_of(part.positions, part.normals, part.uvs, part.colors, part.triangles, part.influences);
    for (const Character::Morph& morph : part.morphs) sum += bytes_of(part.positions, morph.normals);
  };
  std::set<const Character*> owners_of_images;
  for (const MovingMesh& mesh : frame.meshes) {
    add_part(mesh.part);
    sum += bytes_of(mesh.part.positions, mesh.lines);  // the first are as many as the normals that it gets
    if (mesh.owner_of_images) owners_of_images.insert(mesh.owner_of_images.get());
  }
  for (const PosedCharacter& posed : frame.characters) {
    std::ranges::for_each(posed.character->parts, add_part);
    owners_of_images.insert(posed.character.get());
  }
  for (const Character* owner : owners_of_images) {
    for (const std::string& image : owner->image_files) sum += image.size();
  }
  return static_cast<double>(sum);
}

void require_size(std::int64_t frames, bool has_meshes, double bytes) {
  const std::int64_t most_frames = has_meshes ? limits::morph_frames : limits::gltf_frames;
  const std::string_view way_out = "write fewer frames, by a shorter time or a lower rate";
  if (frames > most_frames) {
    throw InputError(fmt::format("a glTF file {}can have {} frames, not {}; {}",
                                 has_meshes ? "with a morph target for each frame " : "", most_frames, frames,
                                 way_out));
  }
  if (bytes > limits::file_bytes) {
    throw InputError(fmt::format("a glTF file of {} frames would take {:.0f} MiB, and the limit is {}; {}",
                                 frames, std::ceil(bytes / (1 << 20)), limits::file_bytes >> 20, way_out));
  }
  limits::require_memory(bytes, "the glTF file");
}

}  // namespace

struct GlbWriter::Work {
  explicit Work(double fps) : channels(file, fps) {}

  // Each subject goes on with the take that it fits, or else starts one. The other takes have ended.
  template <class Take, class Subject, class GoOn>
  void hand_out(std::vector<Subject>& subjects, std::vector<Take>& takes, const GoOn& go_on) {
    std::vector<Take> next;
    for (Subject& subject : subjects) {
      const auto take = std::ranges::find_if(takes, [&](const Take& t) { return t.can_go_on_with(subject); });
      if (take == takes.end()) {
        next.emplace_back(std::move(subject), frames);
        continue;
      }
      go_on(*take, subject);
      next.push_back(std::move(*take));
      takes.erase(take);
    }
    for (Take& take : takes) take.finish(/*is_at_end=*/false, file, parts, channels);
    takes = std::move(next);
  }

  gltf::GlbFile file;
  gltf::PartWriter parts{file};
  gltf::Channels channels;
  std::vector<gltf::MeshTake> meshes;
  std::vector<gltf::CharacterTake> characters;
  std::int64_t frames = 0;
};

GlbWriter::GlbWriter(double fps) : work_(std::make_unique<Work>(fps)) {}
GlbWriter::~GlbWriter() = default;

void GlbWriter::require_room(Subjects frame, std::int64_t frames) {
  bake_where_needed(frame);
  require_size(frames, !frame.meshes.empty(),
               fixed_bytes(frame) + static_cast<double>(frames) * bytes_of_frame(frame));
}

void GlbWriter::add(Subjects frame) {
  for (std::string& warning : bake_where_needed(frame)) {
    if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(std::move(warning));
  }
  Work& work = *work_;
  double bytes = work.file.bytes() + fixed_bytes(frame) + bytes_of_frame(frame);
  for (const gltf::CharacterTake& take : work.characters) bytes += take.bytes();
  require_size(work.frames + 1, !frame.meshes.empty(), bytes);

  work.hand_out(frame.meshes, work.meshes, [&](auto& take, const auto& mesh) { take.add(mesh, work.file); });
  work.hand_out(frame.characters, work.characters, [](auto& take, const auto& posed) { take.add(posed); });
  ++work.frames;
}

void GlbWriter::write(OutputFile& output) {
  Work& work = *work_;
  for (auto& take : work.meshes) take.finish(/*is_at_end=*/true, work.file, work.parts, work.channels);
  for (auto& take : work.characters) take.finish(/*is_at_end=*/true, work.file, work.parts, work.channels);
  work.channels.finish();
  work.file.write(output);
}

}  // namespace kinelab::sim
