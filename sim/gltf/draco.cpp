#include "sim/gltf/draco.hpp"

#include <draco/compression/decode.h>

#include "sim/core/error.hpp"

namespace kinelab::sim::gltf {

namespace {

ComponentType component_type(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8:
      return ComponentType::int8;
    case draco::DT_UINT8:
      return ComponentType::uint8;
    case draco::DT_INT16:
      return ComponentType::int16;
    case draco::DT_UINT16:
      return ComponentType::uint16;
    case draco::DT_INT32:  // glTF has none, but some encoders use it for joints
    case draco::DT_UINT32:
      return ComponentType::uint32;
    case draco::DT_FLOAT32:
      return ComponentType::float32;
    default:
      throw InputError("its Draco data has numbers of a type that glTF lacks");
  }
}

// Draco stores a value once for all the vertices that share it.
DracoMesh::Attribute unpacked(const draco::PointAttribute& source, std::uint32_t vertices) {
  DracoMesh::Attribute attribute{{}, {component_type(source.data_type()), source.num_components(), vertices}};
  const std::size_t size = attribute.layout.components * draco::DataTypeLength(source.data_type());
  for (draco::PointIndex vertex(0); vertex < vertices; ++vertex) {
    const draco::AttributeValueIndex value = source.mapped_index(vertex);
    if (value.value() >= source.size()) throw InputError("its Draco data is damaged");
    attribute.bytes.append(reinterpret_cast<const char*>(source.GetAddress(value)), size);
  }
  return attribute;
}

}  // namespace

DracoMesh decode_draco(std::string_view compressed) {
  draco::DecoderBuffer buffer;
  buffer.Init(compressed.data(), compressed.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok())
    throw InputError("its Draco data cannot be decoded: " + decoded.status().error_msg_string());
  const draco::Mesh& source = *decoded.value();

  DracoMesh mesh;
  for (int i = 0; i < source.num_attributes(); ++i)
    mesh.attributes[source.attribute(i)->unique_id()] = unpacked(*source.attribute(i), source.num_points());
  for (draco::FaceIndex face(0); face < source.num_faces(); ++face) {
    for (const draco::PointIndex& corner : source.face(face)) mesh.indices.push_back(corner.value());
  }
  return mesh;
}

}  // namespace kinelab::sim::gltf
