#pragma once

#include <cstdint>
#include <string_view>

// The largest inputs that kinelab takes. docs/limits.md lists them for users.
namespace kinelab::sim::limits {

inline constexpr std::int64_t file_bytes = std::int64_t{1} << 30;
inline constexpr std::int64_t image_side = 16384;
inline constexpr std::int64_t image_pixels = std::int64_t{8192} * 8192;
inline constexpr std::int64_t grid_cells = std::int64_t{4096} * 4096;
inline constexpr std::int64_t spring_particles = std::int64_t{2048} * 2048;
inline constexpr std::int64_t free_particles = 20'000'000;
inline constexpr std::int64_t frames = 10'000'000;
inline constexpr std::int64_t gltf_frames = 1'000'000;  // whose times, as floats, are still well apart
inline constexpr std::int64_t morph_frames = 8192;      // a glTF file has a weight for each pair of them
inline constexpr std::int64_t nesting_depth = 1000;
inline constexpr std::int64_t joints = 20'000;
inline constexpr double coordinate = 1e12;  // any number in a clip or a character
inline constexpr std::int64_t subsamples = 1'000'000;
inline constexpr std::int64_t sweep_runs = 1024;

// Throws InputError if count is over the limit. `what` is a plural, such as "grid cells". The count is a
// double so that a product of sizes cannot overflow on its way here.
void require_within(double count, std::int64_t limit, std::string_view what);

// Throws InputError, naming `what`, if this many bytes are more than the machine or the process's own
// limit allows. Call it before allocating, so that the refusal is immediate.
void require_memory(double bytes, std::string_view what);

// Throws InputError unless an image of this size can be made.
void require_image_size(double width, double height);

}  // namespace kinelab::sim::limits
