#pragma once

#include <string_view>

// How a message tells the user to get what is missing.
namespace kinelab::platform::advice {

#if defined(_WIN32)
inline constexpr std::string_view ffmpeg = "install it with `winget install ffmpeg`";
inline constexpr std::string_view opengl = "update the graphics driver";
#elif defined(__APPLE__)
inline constexpr std::string_view ffmpeg = "install it with `brew install ffmpeg`";
inline constexpr std::string_view opengl = "update macOS";
#else
inline constexpr std::string_view ffmpeg = "install it with `sudo apt install ffmpeg`";
inline constexpr std::string_view opengl = "install libgl1-mesa-dri, or update the graphics driver";
#endif

}  // namespace kinelab::platform::advice
