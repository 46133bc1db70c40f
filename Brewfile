# For `brew bundle`. What Homebrew lacks comes from scripts/fetch-sources; see docs/systems.md.
brew "cmake"
brew "ninja"
brew "pkgconf"
brew "python"

brew "cli11"
brew "draco"
brew "eigen"
brew "fast_float"
brew "fmt"
brew "glfw"
brew "glm"
brew "highway"
brew "libdeflate"
brew "nlohmann-json"
brew "tbb"
brew "tomlplusplus"
brew "webp"

# For --video.
brew "ffmpeg"
