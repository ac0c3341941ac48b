// The half of draco.h that runs in the worker.

#include <draco/compression/decode.h>

#include "base/process/message.h"
#include "estimator/import/model/gltf/draco.h"

namespace drawcost::inline importers {
namespace {

template <class Number>
void put_values(const draco::PointAttribute& attribute, std::uint32_t points, std::uint8_t width,
                MessageWriter& reply) {
    std::vector<Number> values(std::size_t{points} * width);
    for (std::uint32_t point = 0; point < points; ++point)
        attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(point)), static_cast<std::int8_t>(width),
                               &values[std::size_t{point} * width]);
    reply.put_list(values);
}

void put_attribute(const draco::PointAttribute& attribute, std::uint32_t points, VertexFormat format,
                   MessageWriter& reply) {
    switch (format.component) {
        case Component::int8: put_values<std::int8_t>(attribute, points, format.count, reply); break;
        case Component::uint8: put_values<std::uint8_t>(attribute, points, format.count, reply); break;
        case Component::int16: put_values<std::int16_t>(attribute, points, format.count, reply); break;
        case Component::uint16: put_values<std::uint16_t>(attribute, points, format.count, reply); break;
        case Component::uint32: put_values<std::uint32_t>(attribute, points, format.count, reply); break;
        default: put_values<float>(attribute, points, format.count, reply);
    }
}

std::string decode_in_worker(std::string_view request, const FileSource& /*files*/) {
    MessageReader message(request);
    const SourceLocation model{std::string(message.get_text())};
    const std::string_view packed = message.get_text();
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        throw InputError(model, "its Draco data cannot be decoded: " + decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();

    MessageWriter reply;
    reply.put(std::uint32_t{mesh.num_points()});
    std::vector<Triangle> triangles(mesh.num_faces());
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
        const draco::Mesh::Face& face = mesh.face(draco::FaceIndex(index));
        triangles[index] = {face[0].value(), face[1].value(), face[2].value()};
    }
    reply.put_list(triangles);
    for (const DracoAttribute& wanted : message.get_list<DracoAttribute>()) {
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(wanted.id);
        if (!attribute) throw InputError(model, "its Draco data has no attribute " + std::to_string(wanted.id));
        put_attribute(*attribute, mesh.num_points(), wanted.format, reply);
    }
    return reply.take();
}

}  // namespace

extern const WorkerService draco_service{&draco_job, decode_in_worker};

}  // namespace drawcost::inline importers
