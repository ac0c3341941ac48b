#include "estimator/import/level/unity/renderers.h"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include "base/files/path.h"
#include "estimator/import/level/unity/made_shapes.h"

namespace drawcost::unity {
namespace {

struct Item {
    const Entity& entity;
    const Part& renderer;
    const Shape& shape;
    Placement placement;
};

class Placer {
public:
    explicit Placer(const Context& context)
        : context_(context),
          builder_(context.builder),
          lists_{builder_.add_scene(), builder_.add_scene()},
          quad_(context.assets.keep("quad", quad())) {
        for (const Entity& entity : context.entities) {
            if (const Part* group = entity.component("LODGroup")) add_levels(entity, *group);
            constexpr int directional = 1;
            constexpr int baked = 2;
            const Part* light = entity.component("Light");
            if (light != nullptr && (*light)["m_Type"].integer() != directional &&
                (*light)["m_Lightmapping"].integer() != baked)
                lamps_.emplace_back(glm::vec3(entity.world[3]), (*light)["m_Range"].real(10));
        }
    }

    ObjectLists run() {
        for (const Entity& entity : context_.entities) {
            if ((context_.layers >> ((*entity.object)["m_Layer"].integer() & 31) & 1U) == 0) continue;
            for (const auto& [id, part] : entity.components) {
                try {
                    add(entity, id, *part);
                } catch (const InputError& error) {
                    builder_.omit("these files cannot be read", error.what(), part->where);
                }
            }
        }
        return lists_;
    }

private:
    /// A level is drawn while the group fills so much of the view's height.
    void add_levels(const Entity& entity, const Part& group) {
        const float size =
            group["m_Size"].real(1) * largest_scale(entity.world) * context_.pipeline.quality["lodBias"].real(1);
        ViewRange range{.measure = ViewRange::Measure::view_height, .to = 0};
        range.bounds.add(
            glm::vec3(entity.world * glm::vec4(group["m_LocalReferencePoint"].vec3() * glm::vec3(-1, 1, 1), 1)));
        const auto first =
            static_cast<std::size_t>(std::max(context_.pipeline.quality["maximumLODLevel"].integer(), 0));
        for (std::size_t level = 0; level < group.levels.size(); ++level) {
            range.from = range.to;
            if (level >= std::min(first, group.levels.size() - 1))
                range.to = size / std::max(group["m_LODs"].item(level)["screenRelativeHeight"].real(), 1e-6F);
            for (const FileId renderer : group.levels[level])
                ranges_.try_emplace(renderer, range, level > 0).first->second.first.to = range.to;
        }
    }

    void add(const Entity& entity, FileId id, const Part& part) {
        Placement placement{.name = entity.path(), .world = entity.world};
        if (const auto range = ranges_.find(id); range != ranges_.end()) {
            placement.ranges = {range->second.first};
            placement.is_alternative = range->second.second;
        }
        if (part.type == "MeshRenderer" || part.type == "SkinnedMeshRenderer") {
            add_mesh(entity, part, std::move(placement));
        } else if (part.type == "SpriteRenderer") {
            add_sprite({entity, part, quad_, std::move(placement)});
        } else if (const Part* system = entity.component("ParticleSystem");
                   system != nullptr && part.type == "ParticleSystemRenderer") {
            const Shape* shape =
                part["m_RenderMode"].integer() == 4 ? context_.assets.shape(part["m_Mesh"], part.where) : nullptr;
            placement.instances =
                particles_of(*system, entity.world, builder_.frame.cameras.front(), shape ? shape->scale : 1);
            placement.world = glm::mat4(1);
            if (!placement.instances.empty()) add_parts({entity, part, shape ? *shape : quad_, std::move(placement)});
        } else if (part.type == "Terrain") {
            const Terrain terrain = terrain_of(part, context_.assets);
            if (terrain.has_plants)
                builder_.omit("the trees and details of these terrains are not priced", entity.name(), part.where);
            placement.world = glm::translate(glm::mat4(1), glm::vec3(entity.world[3]));
            add_parts({entity, part, context_.assets.keep("terrain", terrain.mesh), std::move(placement)});
        } else if (part.type == "VisualEffect" || part.type == "Projector" ||
                   (part.type.ends_with("Renderer") && part.type != "CanvasRenderer" && part.type != "TrailRenderer")) {
            builder_.omit(fmt::format("a {} is not priced", part.type), entity.path(), part.where);
        }
    }

    void add_mesh(const Entity& entity, const Part& part, Placement placement) {
        const bool is_skinned = part.type == "SkinnedMeshRenderer";
        const Part* holder = is_skinned ? &part : entity.component("MeshFilter");
        const Shape* shape = holder ? context_.assets.shape((*holder)["m_Mesh"], part.where) : nullptr;
        if (!shape) {
            const Value& own = holder ? (*holder)["m_Mesh"] : part["m_Mesh"];
            if (own["fileID"].flag() && !own["guid"])
                builder_.omit("meshes that a scene holds itself are not priced", entity.path(), part.where);
            return;
        }
        placement.world = glm::scale(placement.world, glm::vec3(shape->scale));
        for (const Primitive& primitive : shape->parts)
            lists_.skinned_vertices += is_skinned && !placement.is_alternative ? primitive.vertex_count : 0;
        add_parts({entity, part, *shape, std::move(placement)});
    }

    void add_sprite(Item item) {
        const Value& sprite = item.renderer["m_Sprite"];
        const std::string path = context_.assets.path_of(sprite, item.renderer.where);
        if (!sprite["guid"]) return;
        const auto [known, is_new] = sprites_.try_emplace(path);
        if (is_new)
            known->second =
                context_.materials.plain(fmt::format("sprite {}", last_part(path)), sprite, item.renderer.where);
        const TextureLayout& picture = known->second.passes.front().textures.at("base_map").layout;
        const glm::vec2 size =
            item.renderer["m_DrawMode"].flag() || path.empty()
                ? item.renderer["m_Size"].vec2({1, 1})
                : sprite_size(context_.assets.importer(path), sprite, {picture.width, picture.height});
        item.placement.world = glm::scale(item.placement.world, {size, 1});
        item.placement.bounds = moved(quad_.bounds, item.placement.world);
        place(lists_.seen, item, quad_.parts.front(), known->second, known->second.passes.front(), true);
    }

    [[nodiscard]] Lighting lighting_of(const Item& item) const {
        const Box& box = item.placement.bounds;
        const auto reaches = [&](const glm::vec4& lamp) {
            return glm::distance(glm::clamp(glm::vec3(lamp), box.min, box.max), glm::vec3(lamp)) < lamp.w;
        };
        return {.has_shadows = context_.materials.shadow_map && item.renderer["m_ReceiveShadows"].flag(true),
                .has_lightmap = context_.has_lightmaps && ((*item.entity.object)["m_StaticEditorFlags"].number() > 0),
                .lamps = std::min(static_cast<int>(std::ranges::count_if(lamps_, reaches)),
                                  context_.pipeline.pixel_lights())};
    }

    void add_parts(Item item) {
        if (item.shape.parts.empty()) return;
        for (std::size_t copy = 0; copy < item.placement.copies(); ++copy)
            item.placement.bounds.add(moved(item.shape.bounds, item.placement.transform(copy)));
        const Lighting lighting = lighting_of(item);
        const std::vector<Value> only{item.renderer["m_MaterialTemplate"]};
        const std::vector<Value>& materials =
            item.renderer.type == "Terrain" ? only : item.renderer["m_Materials"].items;
        constexpr int shadows_only = 3;
        const int casting = item.renderer.fields->either("m_CastShadows", "m_ShadowCastingMode").integer(1);
        const bool is_particles = !item.placement.instances.empty();
        // Materials past the last part draw that part again.
        for (std::size_t i = 0; i < std::min(materials.size(), is_particles ? 1 : materials.size()); ++i) {
            const Primitive& primitive = item.shape.parts[std::min(i, item.shape.parts.size() - 1)];
            if (is_particles && is_built_in(materials[i]) && !sprites_.contains("particle"))
                sprites_["particle"] = context_.materials.plain("default particle", {}, item.renderer.where);
            const Look& look = is_particles && is_built_in(materials[i])
                                   ? sprites_["particle"]
                                   : context_.materials.look(materials[i], lighting, item.renderer.where);
            const bool is_batched = look.allows_instancing || (*item.entity.object)["m_StaticEditorFlags"].number() > 0;
            for (const DrawSettings& pass : look.passes)
                if (casting != shadows_only) place(lists_.seen, item, primitive, look, pass, is_batched);
            if (look.shadow && casting != 0 && context_.materials.shadow_map)
                place(lists_.casters, item, primitive, look, *look.shadow, is_batched);
        }
    }

    /// Copies of a mesh that Unity batches or instances are one draw, and each is still culled by itself.
    void place(std::size_t list, const Item& item, const Primitive& primitive, const Look& look,
               const DrawSettings& settings, bool is_batched) {
        const auto [material, is_new] = materials_.try_emplace(&settings);
        if (is_new && list == lists_.casters)
            material->second =
                builder_.add_material(list, look.name + " (shadow)", settings, look.where, {shadow_pass_name});
        else if (is_new)
            material->second = builder_.add_material(list, look.name, settings, look.where);
        std::vector<Placement>& placed = builder_.frame.scenes[list].scene.placements;
        Placement placement = item.placement;
        if (is_batched && placement.ranges.empty() && placement.instances.empty() && primitive.element_count() > 0) {
            const auto [batch, is_first] =
                batches_.try_emplace({&primitive, &settings, glm::determinant(placement.world) < 0}, placed.size());
            if (!is_first) {
                placed[batch->second].instances.push_back(placement.world);
                return;
            }
            placement = {.name = placement.name, .instances = {placement.world}};
        }
        builder_.place(list, primitive, item.shape.name, material->second, std::move(placement));
    }

    const Context& context_;
    FrameBuilder& builder_;
    ObjectLists lists_;
    const Shape& quad_;
    std::vector<glm::vec4> lamps_;                         ///< Each with its range.
    std::map<FileId, std::pair<ViewRange, bool>> ranges_;  ///< With whether the level is a coarser one.
    std::map<std::string, Look> sprites_;
    std::map<const DrawSettings*, std::uint32_t> materials_;
    std::map<std::tuple<const Primitive*, const DrawSettings*, bool>, std::size_t> batches_;
};

}  // namespace

ObjectLists place_renderers(const Context& context) { return Placer(context).run(); }

}  // namespace drawcost::unity
