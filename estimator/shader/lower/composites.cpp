// Instructions that only rearrange scalars, which costs nothing in a scalar graph.
#include <algorithm>

#include "estimator/shader/lower/instructions.h"

namespace drawcost::lower {
namespace {

TypeInfo::Member locate(const TypeInfo& type, std::span<const std::uint32_t> indices) {
    TypeInfo::Member place{&type};
    for (const std::uint32_t index : indices) {
        const TypeInfo::Member part = place.type->part(index);
        place = {part.type, place.offset + part.offset};
    }
    return place;
}

Value construct(Context& context, const Instruction& instruction) {
    Value result;
    for (const Id part : instruction.from(2)) {
        context.spend(context.value(part).size() / 4);
        result = joined(std::move(result), context.value(part));
    }
    return result;
}

Value extract(const Context& context, const Instruction& instruction) {
    const TypeInfo::Member place = locate(context.type_of(instruction[2]), instruction.from(3));
    return slice(context.peek(instruction[2]), place.offset, place.type->scalars);
}

Value insert(const Context& context, const Instruction& instruction) {
    Value result = context.value(instruction[3]);
    std::size_t at = locate(context.type_of(instruction[3]), instruction.from(4)).offset;
    for (const NodeId scalar : context.value(instruction[2])) result.at(at++) = scalar;
    return result;
}

Value shuffle(Context& context, const Instruction& instruction) {
    const Value both = joined(context.value(instruction[2]), context.value(instruction[3]));
    Value result;
    for (const std::uint32_t lane : instruction.from(4))
        result.push_back(lane == ir::none ? context.builder.undefined(context.result_type(instruction))
                                          : both.at(lane));
    return result;
}

Value is_lane(Context& context, Id index, std::size_t lane) {
    Math integers(context, Type::i32);
    return integers.compare(Op::ieq, context.value(index), integers.number(static_cast<double>(lane)));
}

Value extract_dynamic(Context& context, const Instruction& instruction) {
    Math math(context, context.result_type(instruction));
    const Value& vector = context.value(instruction[2]);
    Value result{vector.at(0)};
    for (std::size_t lane = 1; lane < vector.size(); ++lane)
        result = math.select(is_lane(context, instruction[3], lane), {vector[lane]}, result);
    return result;
}

Value insert_dynamic(Context& context, const Instruction& instruction) {
    Math math(context, context.result_type(instruction));
    Value result = context.value(instruction[2]);
    for (std::size_t lane = 0; lane < result.size(); ++lane)
        result[lane] =
            math.select(is_lane(context, instruction[4], lane), context.value(instruction[3]), {result[lane]})[0];
    return result;
}

}  // namespace

bool lower_composite(Context& context, const Instruction& instruction) {
    using spv::Op;
    Value result;
    switch (instruction.op) {
        case Op::OpConstantComposite:
        case Op::OpSpecConstantComposite:
        case Op::OpCompositeConstruct: result = construct(context, instruction); break;
        case Op::OpCompositeExtract: result = extract(context, instruction); break;
        case Op::OpCompositeInsert: result = insert(context, instruction); break;
        case Op::OpVectorShuffle: result = shuffle(context, instruction); break;
        case Op::OpVectorExtractDynamic: result = extract_dynamic(context, instruction); break;
        case Op::OpVectorInsertDynamic: result = insert_dynamic(context, instruction); break;
        case Op::OpCopyObject:
        case Op::OpCopyLogical: result = context.value(instruction[2]); break;
        case Op::OpUndef: result = context.filled(context.types[instruction.type()], false); break;
        default: return false;
    }
    context.bind(instruction, std::move(result));
    return true;
}

}  // namespace drawcost::lower
