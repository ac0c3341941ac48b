#include "estimator/frame/compose/record_commands.h"

#include <fmt/core.h>

#include <cassert>
#include <cmath>
#include <tuple>

#include "estimator/frame/compose/built_in_shaders.h"
#include "estimator/frame/compose/guesses.h"
#include "estimator/frame/compose/load_store.h"
#include "estimator/frame/compose/pipeline_settings.h"
#include "estimator/frame/compose/texture_binding.h"
#include "estimator/frame/compose/values/draw_arguments.h"
#include "estimator/frame/draw_list/needed_store.h"
#include "estimator/texels/texel_source.h"
#include "estimator/texels/transfer.h"

namespace drawcost::inline frame_model {
namespace {

/// Of a mesh with seams, in a good order.
constexpr double usual_vertices_per_triangle = 0.75;
/// Three rows of a matrix.
constexpr Bytes instance_bytes{48};
/// A position and a normal.
constexpr Bytes morph_target_bytes{24};

GpuImage render_target(const FramePlan& plan, const Attachment& attachment, Resolution resolution) {
    const Resolution size = attachment.size_at(resolution);
    TextureLayout layout{attachment.format, static_cast<std::uint32_t>(size.width),
                         static_cast<std::uint32_t>(size.height)};
    layout.levels = std::min(attachment.levels, layout.full_levels());
    const bool is_srgb = attachment.name == screen_attachment ? plan.has_srgb_screen : attachment.srgb.value_or(false);
    return {.name = attachment.name,
            .where = attachment.where,
            .layout = layout,
            .is_render_target = true,
            .samples = attachment.samples,
            .compression = attachment.compression,
            .kept = attachment.kept,
            .unchanged = attachment.unchanged,
            .numeric = is_srgb ? texels::Numeric::srgb : texels::Numeric::unorm};
}

/// It follows the alpha of the material's base colour.
std::optional<AlphaTestState> alpha_test_of(const Shading& shading, const ShaderTraits& traits) {
    const std::optional<double>& cutoff = shading.settings.alpha_test;
    const TextureSlot* slot = shading.material ? shading.material->find(TextureRole::base_color) : nullptr;
    if (!cutoff || !traits.discards || !slot || !shading.mesh.has_uv_set(slot->uv_set)) return std::nullopt;
    const AlphaMap* map = shading.scene->alpha[slot->image].get();
    if (!map && !shading.scene->scene.images[slot->image].info.has_alpha) return std::nullopt;

    AlphaTestState test{map, static_cast<float>(255 * *cutoff / std::max(shading.material->base_color.a, 1e-6F)),
                        slot->sampler, slot->uv_set, slot->transform};
    if (map) {
        const bool mips = shading.settings.mips.value_or(shading.scene->shipped[slot->image].levels > 1 &&
                                                         slot->sampler.mip != MipFilter::none);
        test.sampler.mip = mips ? MipFilter::nearest : MipFilter::none;
        test.is_whole_discard = is_built_in(*shading.shader(Stage::fragment).module);
    }
    return test;
}

SyntheticDraw synthetic_draw(const NumbersDraw& numbers, const Shading& shading) {
    const double usual_vertices = std::round(static_cast<double>(numbers.triangles) * usual_vertices_per_triangle) + 2;
    return {.area = {numbers.coverage, numbers.layers, shading.draw->order},
            .calls = numbers.calls,
            .triangles = numbers.triangles,
            .vertices = numbers.vertices.value_or(static_cast<std::uint64_t>(usual_vertices)),
            .facing_share = numbers.visible.value_or(shading.settings.cull == CullMode::none ? 1 : 0.5),
            .vertex_size = numbers.vertex_size};
}

DispatchDraw::Extent workgroups(const DispatchDraw& dispatch, const ShaderTraits& traits, Resolution size) {
    if (dispatch.groups) return *dispatch.groups;
    DispatchDraw::Extent sides{};
    std::ranges::transform(traits.workgroup_size, sides.begin(),
                           [](int side) { return static_cast<std::uint64_t>(std::max(side, 1)); });
    DispatchDraw::Extent groups = dispatch.threads.value_or(
        DispatchDraw::Extent{static_cast<std::uint64_t>(size.width), static_cast<std::uint64_t>(size.height), 1});
    // One number counts threads, whatever the shape of their groups.
    if (dispatch.threads && groups[1] * groups[2] == 1) sides = {sides[0] * sides[1] * sides[2], 1, 1};
    for (std::size_t axis = 0; axis < groups.size(); ++axis)
        groups.at(axis) = (groups.at(axis) + sides.at(axis) - 1) / sides.at(axis);
    return groups;
}

/// "node", or "node/2" for one of several primitives.
std::string name_of(const Batch& batch, const Scene& scene) {
    const Placement& placement = *batch.placement;
    const Mesh& mesh = scene.meshes[placement.mesh];
    std::string name = placement.name.empty() ? mesh.name : placement.name;
    if (name.empty()) name = fmt::format("mesh {}", placement.mesh);
    if (mesh.primitives.size() > 1) name += fmt::format("/{}", batch.primitive);
    return name;
}

std::shared_ptr<const texels::TexelSource> plain_image(const std::array<float, 4>& color, const TextureLayout& layout) {
    const texels::ImageExtent extent = texels::extent_of(layout);
    return std::make_shared<const texels::TexelSource>(texels::rgba32f_format, extent, [=] {
        texels::Image image(texels::rgba32f_format, extent);
        for (std::uint32_t level = 0; level < extent.levels; ++level)
            texels::clear(image, {level}, texels::real_texel(color));
        return image;
    });
}

PassType type_of(PassKind kind) {
    if (kind == PassKind::compute) return PassType::compute;
    return kind == PassKind::resolve ? PassType::resolve : PassType::graphics;
}

class CommandRecorder {
public:
    CommandRecorder(const FramePlan& plan, std::span<const ShaderTraits> traits, Resolution resolution)
        : plan_(plan),
          frame_(*plan.frame),
          traits_(traits),
          commands_{.file = frame_.file,
                    .api = frame_.api,
                    .resolution = resolution,
                    .eyes = frame_.stereo == Stereo::off ? 1 : 2,
                    .passes_overlap = frame_.overlap,
                    .astc_decode_mode = frame_.astc_decode_mode,
                    .meshes = plan.meshes,
                    .assumptions = plan.assumptions,
                    .conventions = plan.conventions} {}

    CommandBuffer record() && {
        for (const Attachment& attachment : frame_.attachments)
            commands_.images.push_back(render_target(plan_, attachment, commands_.resolution));
        for (const FrameBuffer& buffer : frame_.buffers)
            commands_.buffers.push_back({buffer.name, buffer.size, buffer.contents});
        for (std::size_t i = 0; i < plan_.programs.size(); ++i)
            commands_.programs.emplace_back(shader_program(plan_.programs[i], traits_[i])).runnable =
                plan_.runnables[i];
        commands_.states.reserve(plan_.shadings.size());
        for (const Shading& shading : plan_.shadings) add_state(shading);
        note_unread_textures(plan_, traits_, commands_.assumptions);
        for (std::size_t i = 0; i < frame_.passes.size(); ++i)
            commands_.passes.push_back(pass_of(frame_.passes[i], plan_.passes[i]));
        // What a pass must store depends on the passes after it.
        for (std::size_t i = 0; i < frame_.passes.size(); ++i)
            for (PassAttachment& attachment : commands_.passes[i].attachments)
                if (attachment.store_is_implied) attachment.store = needed_store(commands_, i, attachment.image);
        for (const Pass& pass : frame_.passes)
            for (const PassTarget& target : pass.targets)
                if (frame_.attachments[target.attachment].name == screen_attachment)
                    commands_.presented = target.attachment;
        return std::move(commands_);
    }

private:
    [[nodiscard]] Resolution size_of(const Pass& pass) const {
        if (pass.targets.empty()) return commands_.resolution;
        return commands_.images[pass.targets.front().attachment].size(level_of(pass));
    }

    /// A small screen leaves an attachment fewer levels than it asks for.
    [[nodiscard]] std::uint32_t level_of(const Pass& pass) const {
        if (!pass.blit) return 0;
        return std::min(pass.blit->level, commands_.images[pass.targets.front().attachment].layout.levels - 1);
    }

    std::shared_ptr<const texels::TexelSource> contents_of(const BoundTexture& texture) {
        if (!texture.color) return texture.texels && *texture.texels ? (*texture.texels)(texture.upload) : nullptr;
        const TextureLayout& layout = texture.upload.layout;
        std::shared_ptr<const texels::TexelSource>& source =
            plain_images_[{*texture.color, layout.width, layout.height, layout.levels}];
        if (!source) source = plain_image(*texture.color, layout);
        return source;
    }

    /// Textures with the same name, layout and texels are the same memory.
    std::size_t image_of(const BoundTexture& texture) {
        if (texture.attachment) return *texture.attachment;
        std::shared_ptr<const texels::TexelSource> contents = contents_of(texture);
        GpuImage wanted{.name = texture.name,
                        .layout = texture.upload.layout,
                        .contents = std::move(contents),
                        .layout_is_guessed = texture.layout_is_guessed};
        std::vector<std::size_t>& namesakes = textures_[texture.name];
        for (const std::size_t image : namesakes)
            if (commands_.images[image].layout == wanted.layout && commands_.images[image].contents == wanted.contents)
                return image;
        commands_.images.push_back(std::move(wanted));
        return namesakes.emplace_back(commands_.images.size() - 1);
    }

    ImageArgument argument_of(const BoundSlot& slot) {
        ImageArgument argument{.bindings = slot.bindings};
        if (!slot.texture) return argument;
        const std::optional<std::size_t>& attachment = slot.texture->attachment;
        argument.image = image_of(*slot.texture);
        argument.sampler = slot.texture->state;
        argument.follows_view = attachment && commands_.eyes > 1 && !is_shadow_map(frame_, *attachment);
        return argument;
    }

    void add_state(const Shading& shading) {
        const ShaderTraits& traits = traits_[shading.program];
        const Resolution size = size_of(*shading.pass);
        PipelineState& state = commands_.states.emplace_back(fixed_state(plan_, shading, size));
        state.alpha_test = alpha_test_of(shading, traits);
        const BoundTextures textures = bind_textures(plan_, shading, traits, size, commands_.assumptions);
        for (const BoundTexture& texture : textures.bindings)
            state.bindings.emplace_back(texture).image = image_of(texture);
        note_draw_guesses(shading, traits, commands_.assumptions);

        DrawArguments arguments;
        for (std::size_t stage = 0; stage < stage_names.size(); ++stage)
            for (const BoundSlot& slot : textures.slots.at(stage))
                arguments.stages.at(stage).images.push_back(argument_of(slot));
        binding::add_values(plan_, shading, commands_, size, arguments);
        arguments_.push_back(std::make_shared<const DrawArguments>(std::move(arguments)));
    }

    [[nodiscard]] PassAttachment attachment_of(const Pass& pass, const PassTarget& target) const {
        PassAttachment attachment{.image = target.attachment,
                                  .load = load_of(frame_, pass, target),
                                  .store = target.store.value_or(StoreOp::store),
                                  .needs_contents = needs_load(frame_, pass, target),
                                  .store_is_implied = !target.store,
                                  .clear_stencil = target.clear_stencil,
                                  .level = level_of(pass)};
        if (target.clear && frame_.attachments[target.attachment].is_depth())
            attachment.clear_depth = static_cast<float>(target.clear->front());
        else if (target.clear)
            attachment.clear_color = *target.clear;
        return attachment;
    }

    [[nodiscard]] Blit blit_of(const Pass& pass) const {
        const auto all_of = [&](std::size_t image, std::uint32_t level) {
            return ImageRegion{image, level, 0, {.size = commands_.images[image].size(level)}};
        };
        const std::uint32_t level = level_of(pass);
        return {all_of(pass.reads.front(), std::max(level, 1U) - 1), all_of(pass.targets.front().attachment, level),
                pass.blit->filter == FilterMode::nearest ? Filter::nearest : Filter::linear};
    }

    [[nodiscard]] RenderPass pass_of(const Pass& pass, std::span<const Batch> batches) const {
        RenderPass recorded{
            .name = pass.name,
            .where = pass.where,
            .purpose = pass.kind,
            .type = type_of(pass.kind),
            .is_subpass = pass.merge,
            .size = size_of(pass),
            .samples = pass.targets.empty() ? 1 : commands_.images[pass.targets.front().attachment].samples,
            .views = view_count(frame_, pass),
            .multiview = frame_.stereo == Stereo::multiview && pass.kind != PassKind::shadow,
            .has_views_apart =
                !pass.cascade_ends.empty() && frame_.engine == Engine::godot && frame_.api == Api::vulkan,
            .reads = pass.reads};
        for (const PassTarget& target : pass.targets) recorded.attachments.push_back(attachment_of(pass, target));
        if (pass.blit) recorded.blit = blit_of(pass);
        recorded.draws.reserve(batches.size());
        for (const Batch& batch : batches) recorded.draws.push_back(call_of(batch, recorded.size));
        drop_hidden_clears(pass, recorded);
        return recorded;
    }

    /// A clear that nobody asked for is not made under an opaque layer. An immediate-mode GPU would pay for it.
    void drop_hidden_clears(const Pass& pass, RenderPass& recorded) const {
        if (recorded.type != PassType::graphics || pass.kind == PassKind::shadow || recorded.draws.empty() ||
            !commands_.bound(recorded.draws.front()).is_opaque())
            return;
        for (std::size_t i = 0; i < pass.targets.size(); ++i) {
            const PassTarget& target = pass.targets[i];
            if (!target.load && !target.clear && overwrites(pass, frame_.attachments[target.attachment]))
                recorded.attachments[i].load = LoadOp::discard;
        }
    }

    [[nodiscard]] DrawCall call_of(const Batch& batch, Resolution size) const {
        const Shading& shading = plan_.shadings[batch.shading];
        const Draw& draw = *batch.draw;
        if (batch.placement)
            return {name_of(batch, shading.scene->scene),
                    shading.material->name,
                    draw.where,
                    batch.shading,
                    mesh_draw(batch.mesh, shading.mesh),
                    binding::with_custom_attributes(arguments_[batch.shading], shading,
                                                    *(*plan_.meshes)[batch.mesh].primitive)};
        DrawCall call{
            .name = draw.name, .where = draw.where, .state = batch.shading, .arguments = arguments_[batch.shading]};
        if (const auto* screen = std::get_if<ScreenDraw>(&draw.content))
            call.work = FullscreenDraw{{screen->coverage, screen->layers, draw.order}, is_rasterized(shading)};
        if (const auto* numbers = std::get_if<NumbersDraw>(&draw.content))
            call.work = synthetic_draw(*numbers, shading);
        if (const auto* dispatch = std::get_if<DispatchDraw>(&draw.content))
            call.work = Dispatch{workgroups(*dispatch, traits_[shading.program], size), dispatch->buffer_reads,
                                 dispatch->buffer_writes};
        return call;
    }

    const FramePlan& plan_;
    const Frame& frame_;
    std::span<const ShaderTraits> traits_;
    CommandBuffer commands_;
    std::map<std::string, std::vector<std::size_t>> textures_;  ///< Images, by name.
    std::map<std::tuple<std::array<float, 4>, std::uint32_t, std::uint32_t, std::uint32_t>,
             std::shared_ptr<const texels::TexelSource>>
        plain_images_;
    std::vector<std::shared_ptr<const DrawArguments>> arguments_;  ///< By shading.
};

}  // namespace

std::shared_ptr<const CommandBuffer> record_commands(const FramePlan& plan, std::span<const ShaderTraits> traits,
                                                     Resolution resolution) {
    assert(traits.size() == plan.programs.size());
    return std::make_shared<const CommandBuffer>(CommandRecorder(plan, traits, resolution).record());
}

bool records_the_same(const ShaderTraits& a, const ShaderTraits& b) {
    const auto behavior = [](const ShaderTraits& t) {
        return std::tie(t.discards, t.writes_depth, t.writes_coverage, t.has_side_effects, t.reads_color_buffer,
                        t.forces_early_tests, t.discard_at, t.workgroup_size);
    };
    const auto read = [](const TextureRead& r) {
        return std::tie(r.name, r.samples, r.source, r.filtered, r.implicit_level, r.depth_compare, r.where);
    };
    return behavior(a) == behavior(b) && std::ranges::equal(a.textures, b.textures, {}, read, read);
}

ShaderProgram shader_program(const StageShaders& stages, const ShaderTraits& traits) {
    ShaderProgram program{stages, traits};
    program.has_generic_vertex_stage = program.has(Stage::vertex) && is_built_in(*program.module(Stage::vertex));
    return program;
}

MeshDraw mesh_draw(std::size_t mesh, const MeshFeatures& features) {
    return {mesh, features.instanced ? instance_bytes : Bytes{}, morph_target_bytes * features.morph_targets};
}

}  // namespace drawcost::inline frame_model
