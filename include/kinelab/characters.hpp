// Skinned characters.
//
// A Character is read from glTF, with its meshes, materials, skins and animations. Its vertices follow the
// joints by blended matrices or by dual quaternions.
#pragma once

#include <kinelab/errors.hpp>

#include "sim/gltf/gltf.hpp"
#include "sim/skin/character.hpp"
#include "sim/skin/skinning.hpp"
