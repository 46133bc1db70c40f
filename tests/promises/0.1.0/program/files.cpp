#include <unistd.h>

#include "check.hpp"
#include "sim/gltf/gltf.hpp"
#include "sim/io/image.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/obj.hpp"
#include "sim/io/output_file.hpp"
#include "sim/io/text.hpp"
#include "sim/mocap/acclaim.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/mocap/limb.hpp"
#include "sim/mocap/motion_clip.hpp"

namespace user {
namespace {

namespace fs = std::filesystem;
using Kind = MotionClip::Channel::Kind;

glm::dvec3 place_of(const Skeleton& skeleton, const Pose& pose, std::string_view joint) {
  std::vector<glm::dmat4> world;
  forward_kinematics(skeleton, pose, world);
  return position_of(world.at(skeleton.find(joint)));
}

void use_text() {
  CHECK(lower_case("Ab") == "ab" && equal_ignoring_case("Ab", "aB") && trimmed(" a\t") == "a");
  CHECK(split("a, b", ',') == std::vector<std::string_view>{"a", "b"} && in_quotes("a") == "'a'");
  CHECK(parse_number("+.5") == 0.5 && parse_integer("1e3") == 1000 && throws([] { parse_number("x"); }));
  CHECK(suggestion("rop", std::vector<std::string>{"cloth", "rope"}).find("rope") != std::string::npos);

  LineReader reader("\r\nv 1.5 2 ; three\r\n", "a.txt", ';');
  CHECK(reader.next_line() && reader.words().empty() && reader.next_words() && reader.line_number() == 2);
  CHECK(reader.line() == "v 1.5 2 ; three" && reader.words().size() == 3 && reader.file_name() == "a.txt");
  CHECK(reader.number(reader.words()[1]) == 1.5 && reader.integer("2") == 2 && reader.coordinate("3") == 3);
  CHECK(reader.located("why") == "a.txt:2: why" && throws([&] { reader.fail("why"); }));
  CHECK(throws([&] { reader.refuse_no_break_space("a\xC2\xA0z"); }) &&
        !LineReader("# a", "a.txt").next_words());
}

void use_disk(const fs::path& folder) {
  prepare_folder(folder);
  write_file(folder / "a.txt", "old");
  OutputFile replacement(folder / "a.txt"), renamed(folder / "b.txt");
  replacement.write("new");
  CHECK(read_file(folder / "a.txt") == "old" && fs::exists(replacement.working_path()));
  replacement.commit();
  renamed.commit_as(folder / "c.txt");
  CHECK(read_file(folder / "a.txt") == "new" && read_file(folder / "c.txt").empty());
  CHECK(throws([&] { read_file(folder / "b.txt"); }));

  Image image(2, 3, 4);
  image.bytes[image.offset(1, 2) + 3] = 200;
  const Image again = decode_image(encode_png(image), "a.png");
  CHECK(again.width == 2 && again.height == 3 && again.channels == 4 && again.bytes == image.bytes);
}

void use_meshes(const fs::path& folder) {
  const TriangleMesh mesh = read_obj("v 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\nf 1 2 3 4\n", "a.obj");
  CHECK(mesh.triangles.size() == 2 && near(mesh.positions[2], {0.5, 0.25, 0}));

  const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  write_file(folder / "a.bin", {reinterpret_cast<const char*>(corners), sizeof corners});
  const Character character = read_gltf(R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "sail", "mesh": 0, "translation": [0, 0, 5]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                   "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]})",
                                        folder / "a.gltf");
  const Character::Part& part = character.parts.at(0);
  CHECK(part.triangles.size() == 1 && near(part.positions[1], {1, 0, 0}) && part.uvs.empty() &&
        part.colors.empty());
  CHECK(part.material.color == glm::vec4(1, 0, 0, 1) && part.material.image == -1);
  CHECK(!part.material.is_blocky && part.material.cutout == 0 && character.images.empty() &&
        character.warnings.empty());
  CHECK(near(place_of(character.skeleton, character.skeleton.rest_pose(), "sail"), {0, 0, 5}));
}

void use_bvh() {
  MotionClip clip = read_bvh(R"(HIERARCHY
ROOT hips { OFFSET 0 0 0 CHANNELS 4 Xposition Yposition Zposition Yrotation
  JOINT shoulder { OFFSET 0 1 0 CHANNELS 1 Zrotation
    JOINT elbow { OFFSET 1 0 0 CHANNELS 1 Zrotation
      JOINT hand { OFFSET 1 0 0 CHANNELS 0 End Site { OFFSET 1 0 0 } } } } }
MOTION
Frames: 2
Frame Time: 0.04
0 0 0 0 0 90
2 0 0 0 90 90
)",
                             "arm.bvh");
  CHECK(clip.frames == 2 && near(clip.rate, 25) && clip.channels_replace_offsets && clip.warnings.empty());
  CHECK(clip.axes.size() == clip.skeleton.joints.size());
  const MotionClip::Channel& elbow = clip.channels.at(5);
  CHECK(elbow.joint == 2 && elbow.kind == Kind::rz && elbow.turns() && elbow.axis() == 2 &&
        elbow.name() == "rz");
  CHECK(near(clip.values[elbow.column], pi / 2) && MotionClip::Channel::names[int(Kind::length)] == "l");
  CHECK(near(place_of(clip.skeleton, clip.pose(0.5), "hand"), {1, 1 + std::sqrt(2), 0}));

  Pose pose;
  clip.find_pose(0, std::vector<double>{0, 0, 7, 0, 0, 0}, pose);
  CHECK(near(place_of(clip.skeleton, pose, "hand"), {1, 2, 7}));
  displace(clip.skeleton, 3, limb_of(clip, 3), {0.1, -0.2, 0}, pose);
  CHECK(near(place_of(clip.skeleton, pose, "hand"), {1.1, 1.8, 7}, 1e-5));

  const MotionClip saved =
      read_bvh(write_bvh(clip.skeleton, 2, 25, [&](int i) { return clip.pose(i); }), "b.bvh");
  CHECK(near(place_of(saved.skeleton, saved.pose(1), "hand"), {1, 2, 0}, 1e-5));
  clip.add_rest_frame();
  CHECK(near(place_of(clip.skeleton, clip.pose(2), "hand"), {2, 1, 0}));

  const TimeWarp warp("10:20", 31);
  CHECK(warp.changes_anything() && near(warp.source(10), 5) && near(warp.source(25), 20));
}

void use_acclaim(const fs::path& folder) {
  write_file(folder / "leg.asf", R"(:units
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
:bonedata
  begin
    name thigh
    direction 0 -1 0
    length 2
    axis 0 0 0 XYZ
    dof rz
  end
:hierarchy
  begin
    root thigh
  end
)");
  const AcclaimSkeleton leg = read_asf(read_file(find_asf(folder / "leg_01.amc")), "leg.asf");
  const AcclaimSkeleton::Freedoms& root = leg.freedoms.at(0);
  CHECK(root.kinds == std::vector{Kind::tx, Kind::ty, Kind::tz, Kind::rx, Kind::ry, Kind::rz});
  CHECK(root.axes.w == 1 && root.axis_order == EulerOrder{0, 1, 2} && near(leg.radians_per_unit, pi / 180));
  CHECK(near(place_of(leg.skeleton, rest_clip(leg).pose(0), "thigh"), {0, -2, 0}));
  const MotionClip kick = read_amc("1\nroot 0 3 0 0 0 0\nthigh 90\n", "leg_01.amc", leg);
  CHECK(near(place_of(kick.skeleton, kick.pose(0), "thigh"), {2, 3, 0}));
}

}  // namespace

void use_files() {
  const fs::path folder = fs::temp_directory_path() / ("kinelab-user-" + std::to_string(getpid()));
  use_text();
  use_disk(folder);
  use_meshes(folder);
  use_bvh();
  use_acclaim(folder);
  fs::remove_all(folder);
}

}  // namespace user
