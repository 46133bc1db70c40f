#pragma once

#include "sim/retarget/armature.hpp"
#include "sim/retarget/roles.hpp"

// Some rigs are held together by constraints, which no file keeps: Rigify's deforming bones hang from its
// controls, and a foot that was an IK target hangs from the root. These make one body of such a rig.
namespace kinelab::sim {

// Joins the trunk and the limbs, by their names and by the roles that the user has given.
void graft_by_names(Armature& armature, const Cast& given);

// Joins whatever else has skin on it, and lies in the body, to the nearest bone.
void graft_strays(Armature& armature, const Cast& cast);

}  // namespace kinelab::sim
