#include "estimator/import/shader/glslang.h"

#include "base/process/message.h"

namespace drawcost::inline shader_import {

GlslangResult run_glslang(const GlslangRequest& request, const std::string& file) {
    MessageWriter message;
    message.put(request.front_end);
    message.put(request.stage);
    message.put_text(request.entry_point);
    message.put_text(request.text);
    const std::string bytes = glslang_job.run(file, message.take(), FileSource());
    MessageReader reply(bytes);
    return {reply.get_list<std::uint32_t>(), std::string(reply.get_text())};
}

}  // namespace drawcost::inline shader_import
